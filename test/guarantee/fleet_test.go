package guarantee

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/major"
)

// A fleet is one stack in which every starting point of a table is deployed.
type fleet struct {
	stack  *holdfasttest.Stack
	groups map[history]string // the resource group of each starting point, which is also its key
	state  map[string]any
	azure  armsim.Snapshot
}

type history struct{ from, then string }

func deploy(t *testing.T, edits []edit) *fleet {
	azure := startAzure(t)
	f := &fleet{groups: map[history]string{}}
	first, second := map[string]string{}, map[string]string{}
	for _, e := range edits {
		if h := e.history(); f.groups[h] == "" {
			group := fmt.Sprintf("rg-base%03d", len(f.groups))
			f.groups[h], first[group], second[group] = group, h.from, join(h.from, h.then)
			put(t, azure, azure.GroupID(group), armsim.Object{})
		}
	}
	f.stack = holdfasttest.NewStack(t, azure, "", holdfasttest.Options{Env: major.Chosen(t).Env, Files: map[string]string{"main.tf": fleetSource(t, first)}})
	f.stack.Apply("-parallelism=50")
	if !maps.Equal(first, second) {
		args := []string{"-parallelism=50"}
		for group := range first {
			if first[group] != second[group] {
				args = append(args, "-target="+instance(group))
			}
		}
		f.stack.WriteFile("main.tf", fleetSource(t, second))
		f.stack.Apply(args...)
	}
	require.NoError(t, json.Unmarshal(f.stack.State(), &f.state))
	f.azure = azure.Snapshot()
	return f
}

func instance(group string) string { return fmt.Sprintf("module.aks[%q]", group) }

func editGroup(i int) string { return fmt.Sprintf("rg-edit%03d", i) }

// plan gives each edit a copy of its starting point, and plans them all at once.
func (f *fleet) plan(t *testing.T, edits []edit) []result {
	stack := f.stack.Fork(t)
	inputs, state := map[string]string{}, maps.Clone(f.state)
	var resources []any
	for i, e := range edits {
		base, group := f.groups[e.history()], editGroup(i)
		inputs[group] = e.inputs()
		resources = append(resources, copyRenamed(t, f.stateOf(base), base, group)...)
		require.NoError(t, stack.Azure.Load(armsim.Snapshot{Resources: copyRenamed(t, f.azure.Resources, base, group)}))
		if e.drift != nil {
			require.NoError(t, e.drift(stack.Azure.Server, clusterID(stack.Azure, group)), e.title())
		}
	}
	state["resources"], state["check_results"] = resources, nil
	text, err := json.Marshal(state)
	require.NoError(t, err)
	stack.WriteFile("terraform.tfstate", string(text))
	stack.WriteFile("main.tf", fleetSource(t, inputs)+laterSource)

	plan := stack.Plan()
	var parsed tfjson.Plan
	require.NoError(t, json.Unmarshal(plan.JSON(), &parsed))
	rotations := plan.Report().ByRule(plancheck.RuleRotation, plancheck.RuleRotationWillFail)
	results := make([]result, len(edits))
	for i := range edits {
		results[i] = resultOf(instance(editGroup(i)), &parsed, rotations)
	}
	return results
}

// stateOf goes by the module's address, because a look-up may list the clusters of every other instance.
func (f *fleet) stateOf(group string) []any {
	return slices.DeleteFunc(slices.Clone(f.state["resources"].([]any)), func(resource any) bool {
		module, inModule := resource.(map[string]any)["module"].(string)
		return inModule && !strings.HasPrefix(module, instance(group))
	})
}

// copyRenamed copies the items that mention one resource group, and moves them to another.
func copyRenamed[T any](t *testing.T, items []T, from, to string) []T {
	var copies []T
	for _, item := range items {
		text, err := json.Marshal(item)
		require.NoError(t, err)
		if renamed := strings.ReplaceAll(string(text), from, to); renamed != string(text) {
			var copied T
			require.NoError(t, json.Unmarshal([]byte(renamed), &copied))
			copies = append(copies, copied)
		}
	}
	return copies
}

func resultOf(module string, plan *tfjson.Plan, rotations []plancheck.Finding) result {
	var r result
	for _, check := range plan.Checks {
		for _, checked := range check.Instances {
			if check.Address.Kind != tfjson.CheckKindCheckBlock && strings.HasPrefix(checked.Address.ToDisplay, module) {
				for _, problem := range checked.Problems {
					r.messages = append(r.messages, problem.Message)
				}
			}
		}
	}
	for _, change := range plan.ResourceChanges {
		bookkeeping := change.Type == "terraform_data" || change.Type == "time_offset"
		if strings.HasPrefix(change.Address, module) && change.Mode == tfjson.ManagedResourceMode && !bookkeeping {
			r.resources = append(r.resources, change)
		}
	}
	for _, finding := range rotations {
		if strings.HasPrefix(finding.Address, module) {
			r.rotating += finding.Field + " "
		}
	}
	return r
}
