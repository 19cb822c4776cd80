// Package demo_test runs the holdfast program as users do: in the demo, and under Ctrl-C.
package demo_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/engine"
)

var buildDir string

func TestMain(m *testing.M) {
	m.Run()
	os.RemoveAll(buildDir)
}

var build = sync.OnceValue(func() (err error) {
	if buildDir, err = os.MkdirTemp("", "holdfast-build-"); err != nil {
		return err
	}
	output, err := exec.Command("go", "build", "-o", buildDir, testenv.Path("cmd", "holdfast")).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
})

// holdfast returns the path of the program, which is built once.
func holdfast(t *testing.T) string {
	t.Helper()
	testenv.Slow(t)
	require.NoError(t, build())
	return filepath.Join(buildDir, "holdfast")
}

// command runs a program outside the checkout, with temp as its TMPDIR.
func command(t *testing.T, temp, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = t.TempDir(), engine.List(engine.Env(map[string]string{"TMPDIR": temp}))
	return cmd
}

// shortTempDir has a path that leaves room for the sockets of providers.
func shortTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "t")
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}
