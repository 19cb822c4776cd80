// Package testenv points this repository's tests at the tools that scripts/tools.sh installed,
// so that a plain `go test` behaves like `make test`.
package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// The environment is set once, before any test runs, because parallel tests cannot change it.
func init() {
	_ = os.Setenv("PATH", Path(".tools", "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	// terratest asks Terraform for its version as it loads, in our own environment.
	_ = os.Setenv("CHECKPOINT_DISABLE", "1")
	// Benchmarks get the providers as users have them, and tests the quickest way to start them.
	if slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "-test.bench=") || arg == "-test.bench" }) {
		_ = os.Setenv("TF_CLI_CONFIG_FILE", Path(".tools", "terraformrc"))
		return
	}
	_ = os.Setenv("TF_CLI_CONFIG_FILE", Path(".tools", "tests.tfrc"))
	_ = os.Setenv("TF_DISABLE_PLUGIN_TLS", "1")
	_ = os.Setenv("PATH", Path("internal", "testkit", "testenv", "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// Path returns the absolute path of a file in the repository.
func Path(elements ...string) string {
	_, source, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(source), "..", "..", ".."}, elements...)...)
}

// Fixture returns the path of a file or folder in test/testdata, which holds what several packages' tests read.
func Fixture(elements ...string) string {
	return Path("test", "testdata", filepath.Join(elements...))
}

// Tool returns the path of a program that scripts/tools.sh installs for the tests. Without
// conda some of them cannot be installed; the test is then skipped, except in CI.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path := Path(".tools", "bin", name)
	if _, err := os.Stat(path); err != nil {
		if name == "terraform" || os.Getenv("CI") != "" {
			t.Fatalf("%s is not installed: run make tools", name)
		}
		t.Skipf("%s is not installed: run make tools", name)
	}
	return path
}

// Slow marks a test that runs the azurerm provider or takes seconds, which `make test-short`
// leaves out.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow: make test runs it")
	}
	Tool(t, "terraform")
}
