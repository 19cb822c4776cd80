// Package engine finds Terraform or OpenTofu, and builds the environment to run it in.
package engine

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the absolute path of "terraform" (also for ""), "tofu", or a path to either.
// It looks past the wrapper of a GitHub action.
func Find(name string) (string, error) {
	name = cmp.Or(name, "terraform")
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("cannot find the program %q: install Terraform 1.9+ or OpenTofu 1.11+ on PATH, "+
			"or choose another with --engine", name)
	}
	return filepath.Abs(unwrapped(path))
}

// unwrapped returns the program that setup-terraform or setup-opentofu has renamed to make room
// for its wrapper. That wrapper turns exit code 2 into 0, and copies all that the engine prints,
// a plan's secrets included, into the outputs of the workflow's step.
func unwrapped(path string) string {
	for _, variable := range []string{"TERRAFORM_CLI_PATH", "TOFU_CLI_PATH"} {
		if dir := os.Getenv(variable); dir != "" && filepath.Clean(dir) == filepath.Dir(path) {
			if program, err := exec.LookPath(path + wrappedSuffix); err == nil {
				return program
			}
		}
	}
	return path
}

const wrappedSuffix = "-bin"

// Name returns what the user calls the program that Find returned.
func Name(path string) string { return strings.TrimSuffix(filepath.Base(path), wrappedSuffix) }

// inherited is all that a child process gets from ours: where programs, scratch space and
// providers are, and what to trade for speed. No entry holds a credential or names a cloud.
var inherited = []string{
	"PATH", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "LANG", "GOGC",
	"TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR", PlainPluginsVariable, PreviewVariable,
}

// PlainPluginsVariable makes the engine talk to its providers without TLS when it is not empty. They
// then need not each make a key, which is a sixth of the time of a small plan.
const PlainPluginsVariable = "TF_DISABLE_PLUGIN_TLS"

// PreviewVariable makes the late releases of azurerm 4 behave much like 5 when it is "true". It is
// the one setting of azurerm that Env passes on.
const PreviewVariable = "ARM_FIVEPOINTZERO_BETA"

// Env returns an allow-listed environment, with each overlay laid over it in turn. HOME is left
// out, because tools look there for cloud credentials.
func Env(overlays ...map[string]string) map[string]string {
	env := map[string]string{
		"CHECKPOINT_DISABLE": "1",
		// Providers otherwise write trace logs, which the engine parses and then discards.
		"TF_LOG_SDK": "off", "TF_LOG_SDK_PROTO": "off", "TF_LOG_SDK_FRAMEWORK": "off",
	}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			env[name] = value
		}
	}
	for _, overlay := range overlays {
		maps.Copy(env, overlay)
	}
	return env
}

// List spells an environment as exec.Cmd takes it, in a stable order.
func List(env map[string]string) []string {
	list := make([]string, 0, len(env))
	for _, name := range slices.Sorted(maps.Keys(env)) {
		list = append(list, name+"="+env[name])
	}
	return list
}
