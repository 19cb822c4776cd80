// Package journeys_test follows the README as a new user would: it runs the README's own code
// blocks, with the packaged CLI, in folders outside the checkout.
package journeys_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/engine"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/suite"
)

// The suite's folder holds what a user has downloaded: clone/, dist/, and the archive unpacked in unpacked/.
func TestMain(m *testing.M) { suite.Main(m, nil) }

// download builds the release from a copy of the working tree, and then moves that copy away, so
// that a path compiled into the CLI leads nowhere.
var download = sync.OnceValue(func() error {
	command := exec.Command("bash", "-euo", "pipefail", "-c", `
		mkdir build unpacked
		git -C "$1" ls-files -z --cached --others --exclude-standard | tar -C "$1" --null --ignore-failed-read -T - -cf - | tar -C build -xf -
		git -C build init --quiet
		git -C build add --all
		git -C build -c user.name=Test -c user.email=test@example.test -c maintenance.auto=false commit --quiet --message=Test
		build/scripts/dist.sh "$PWD/dist" "$2"
		mv build clone
		(cd dist && sha256sum --check holdfast_*_SHA256SUMS)
		tar -C unpacked -xzf dist/holdfast_"$(cat clone/VERSION)_$2".tar.gz`,
		"bash", testenv.Path(), runtime.GOOS+"_"+runtime.GOARCH)
	command.Dir, command.Env = suite.Dir, engine.List(engine.Env(goEnv()))
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
})

// goEnv lets go use this machine's caches, and no network.
var goEnv = sync.OnceValue(func() map[string]string {
	env := map[string]string{"GOPROXY": "off", "GOSUMDB": "off", "GOTOOLCHAIN": "local"}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			panic(err)
		}
		env[name] = strings.TrimSpace(string(value))
	}
	return env
})

// newcomer is a user in a folder of their own, whose Azure is the one that azureEnv names.
type newcomer struct {
	t   *testing.T
	dir string
	env map[string]string
}

func arrive(t *testing.T, dir string, azureEnv map[string]string) newcomer {
	t.Helper()
	require.NoError(t, download())
	return newcomer{t, dir, engine.Env(goEnv(), azureEnv, map[string]string{
		"HOME":     t.TempDir(),
		"HOLDFAST": filepath.Join(suite.Dir, "clone"),
		"PATH":     filepath.Join(suite.Dir, "unpacked") + string(os.PathListSeparator) + os.Getenv("PATH"),
	})}
}

// try runs a script, answering "yes" to a prompt. Unlike bash -e, it stops at a failing a && b too.
func (n newcomer) try(script string) (output string, code int) {
	n.t.Helper()
	var strict strings.Builder
	for line := range strings.Lines(script) {
		fmt.Fprintf(&strict, "{ %s\n} || exit\n", strings.TrimSpace(line))
	}
	command := exec.Command("bash", "-c", strict.String())
	command.Dir, command.Env, command.Stdin = n.dir, engine.List(n.env), strings.NewReader("yes\n")
	printed, err := command.CombinedOutput()
	require.NotNil(n.t, command.ProcessState, err)
	return string(printed), command.ProcessState.ExitCode()
}

func (n newcomer) run(script string) string {
	n.t.Helper()
	output, code := n.try(script)
	require.Zero(n.t, code, output)
	return output
}

// readme returns the code block that follows the comment <!-- journey: name -->.
func readme(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(testenv.Path("README.md"))
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)<!-- journey: " + name + " -->\n```\\w+\n(.*?)```").FindSubmatch(text)
	require.NotNil(t, block, "the README has no journey %q", name)
	return string(block[1])
}
