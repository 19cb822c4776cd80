package walk

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/runner"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/engine"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

// Pools mostly wait for their operations.
const parallelism = "-parallelism=30"

// A root is the root module in which every run takes place. It is written anew for each, with
// only the stacks that take part.
type root struct {
	runner.Runner
	t     *testing.T
	azure *armsim.Server
}

func newRoot(t *testing.T, width int) *root {
	azure, err := armsim.Start(armsim.Options{SubscriptionID: subscription})
	require.NoError(t, err)
	t.Cleanup(func() { azure.Close() })
	space := armsim.Object{"addressSpace": armsim.Object{"addressPrefixes": []string{"10.16.0.0/13"}}}
	require.NoError(t, azure.Put(network, armsim.Object{"location": "westeurope", "properties": space}))
	for id, properties := range map[string]armsim.Object{"first": {"addressPrefix": "10.16.0.0/14"}, "second": {"addressPrefix": "10.20.0.0/14"}} {
		require.NoError(t, azure.Put(subnet(id)["id"], armsim.Object{"properties": properties}))
	}

	dir := t.TempDir()
	r := &root{t: t, azure: azure, Runner: runner.Runner{Engine: testenv.Tool(t, "terraform"), Dir: dir, Azure: azure.Env(), Mark: dir}}
	t.Cleanup(func() { runner.End(r.Mark) })
	require.NoError(t, os.Symlink(cmp.Or(*module, testenv.Path()), r.path("module")))
	// init installs every call that a run may use.
	var calls string
	for number := range sharedCalls + width {
		calls += moduleBlock(callName(number), false)
	}
	require.NoError(t, os.WriteFile(r.path("main.tf"), []byte(calls), 0o600))
	_, err = r.Run(t.Context(), "init")
	require.NoError(t, err)
	r.keepProviderRunning()
	return r
}

func (r *root) path(name string) string { return filepath.Join(r.Dir, name) }

// keepProviderRunning starts azurerm once for all runs. Terraform would start it six times for each.
func (r *root) keepProviderRunning() {
	programs, err := filepath.Glob(r.path(".terraform/providers/*/hashicorp/azurerm/*/" + runtime.GOOS + "_*/terraform-provider-azurerm*"))
	require.NoError(r.t, err)
	require.Len(r.t, programs, 1)
	provider := exec.CommandContext(r.t.Context(), programs[0], "-debuggable")
	provider.Env = engine.List(engine.Env(r.Environment("plan"), map[string]string{"TF_LOG": "OFF"}))
	provider.Cancel = func() error { return provider.Process.Signal(os.Interrupt) }
	printed, err := provider.StdoutPipe()
	require.NoError(r.t, err)
	require.NoError(r.t, provider.Start())
	r.t.Cleanup(func() { _ = provider.Wait() })

	for lines := bufio.NewScanner(printed); r.Env == nil; {
		require.True(r.t, lines.Scan(), "azurerm did not say where it listens")
		if name, value, found := strings.Cut(strings.TrimSpace(lines.Text()), "="); found && name == "TF_REATTACH_PROVIDERS" {
			r.Env = map[string]string{name: strings.Trim(value, "'"), "GOGC": "800"}
		}
	}
}

// Stacks share a module call where they can, which costs half of what a call for each does. An
// error halts every instance of its call, so those share one that should fail at the same place.
const (
	plainCall = iota
	failingClustersCall
	failingPoolsCall
	sharedCalls
)

func (r *root) write(jobs []*job) {
	source := "provider \"azurerm\" {\n  features {}\n  resource_provider_registrations = \"none\"\n}\n"
	source += "resource \"terraform_data\" \"dependency\" {}\n"
	calls, pending, apart := map[string]map[string]map[string]any{}, map[string]bool{}, 0
	var state []json.RawMessage
	for _, j := range jobs {
		number := plainCall
		switch {
		case j.mayStop || j.mayFail || j.target != "" || j.pending:
			number = sharedCalls + apart
			apart++
		case slices.ContainsFunc(j.faults, func(f armsim.Fault) bool { return f.Within == "" || strings.Contains(f.Within, system) }):
			number = failingClustersCall
		case j.faults != nil:
			number = failingPoolsCall
		}
		j.call = callName(number)
		if calls[j.call] == nil {
			calls[j.call] = map[string]map[string]any{}
		}
		pending[j.call] = j.pending
		calls[j.call][j.stack.name] = j.inputs.arguments(j.stack.name)
		source += j.inCall(strings.Join(j.blocks, "\n")) + "\n"
		for _, resource := range j.stack.state {
			state = append(state, json.RawMessage(j.inCall(string(resource))))
		}
	}
	for name := range calls {
		source += moduleBlock(name, pending[name])
	}
	require.NoError(r.t, os.WriteFile(r.path("main.tf"), []byte(source), 0o600))
	require.NoError(r.t, writeJSON(r.path("calls.json"), calls))
	require.NoError(r.t, writeJSON(r.path(stateName), stateFile{Version: 4, Resources: state}))
}

func callName(number int) string { return fmt.Sprintf("module.call%03d", number) }

// moduleBlock writes a call. No state keeps terraform_data.dependency, so it has a change in every plan.
func moduleBlock(name string, pending bool) string {
	block := fmt.Sprintf("module %q {\n  source = \"./module\"\n  for_each = jsondecode(file(\"calls.json\"))[%q]\n", strings.TrimPrefix(name, "module."), name)
	for _, argument := range slices.Sorted(maps.Keys(starts()["plain"].arguments(""))) {
		block += fmt.Sprintf("  %s = each.value.%[1]s\n", argument)
	}
	if pending {
		block += "  depends_on = [terraform_data.dependency]\n"
	}
	return block + "}\n"
}

// readStates gives each stack its part of the state back, and returns the checks that the apply failed.
func (r *root) readStates(jobs []*job) (failed []failedCheck) {
	state, err := readState(r.Dir)
	require.NoError(r.t, err)
	for _, j := range jobs {
		j.stack.state = nil
	}
	for _, text := range state.Resources {
		var resource struct{ Module string }
		require.NoError(r.t, json.Unmarshal(text, &resource))
		if resource.Module == "" {
			continue
		}
		j := jobs[slices.IndexFunc(jobs, func(j *job) bool { return strings.Contains(resource.Module, j.stack.name) })]
		j.stack.state = append(j.stack.state, json.RawMessage(j.outOfCall(string(text))))
	}
	for _, check := range state.Checks {
		for _, object := range check.Objects {
			for _, message := range object.Messages {
				failed = append(failed, failedCheck{object.Address, message})
			}
		}
	}
	return failed
}
