package terragrunt_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/engine"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/rehearsal"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/clitest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/journey"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
)

const subnets = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg-demo/providers/Microsoft.Network/virtualNetworks/vnet/subnets/"

// asRoot returns the state that the recording would have if Terragrunt had run the module as the root.
func asRoot(t *testing.T, stack *recorded.Stack) string {
	var state armsim.Object
	require.NoError(t, json.Unmarshal(stack.State, &state))
	for _, resource := range state.Objects("resources") {
		resource.Delete("module")
	}
	state.Delete("outputs")
	state.Delete("check_results")
	text, err := json.Marshal(state)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), `"module.aks.`, `"`)
}

// live is the code of two recorded stacks as one tree: dev on release 9, and prod still on release 6.
func live(prod *recorded.Stack) files {
	return files{
		"root.hcl": `
			remote_state {
			  backend  = "local"
			  generate = { path = "backend.tf", if_exists = "overwrite" }
			  config   = { path = "${get_parent_terragrunt_dir()}/states/${path_relative_to_include()}.tfstate" }
			}
			generate "versions" {
			  path      = "versions_override.tf"
			  if_exists = "overwrite"
			  contents  = "terraform {\n  required_providers {\n    azurerm = { version = \"< 4.0\" }\n  }\n}\n"
			}
			inputs = { resource_group_name = "rg-demo" }` + generateProvider,
		"_common/aks.hcl": `
			terraform { source = "tfr:///Azure/aks/azurerm//v4?version=9.4.1" }
			dependency "network" { config_path = "../../network" }
			inputs = {
			  prefix         = "demo"
			  rbac_aad       = false
			  network_plugin = "azure"
			  vnet_subnet_id = dependency.network.outputs.nodes
			}`,
		"staying/terragrunt.hcl": `include "root" { path = find_in_parent_folders("root.hcl") }`,
		"staying/main.tf":        "",
		"network/terragrunt.hcl": `
			remote_state {
			  backend  = "local"
			  generate = { path = "backend.tf", if_exists = "overwrite" }
			  config   = { path = "${get_terragrunt_dir()}/../states/network.tfstate" }
			}`,
		"network/main.tf":        "",
		"states/network.tfstate": `{"version": 4, "serial": 1, "lineage": "test", "outputs": {"nodes": {"type": "string", "value": "` + subnets + `nodes"}}}`,
		"dev/aks/terragrunt.hcl": `
			include "root" { path = find_in_parent_folders("root.hcl") }
			include "aks" { path = "../../_common/aks.hcl" }
			inputs = {
			  create_role_assignment_network_contributor = true
			  enable_auto_scaling = true
			  agents_count        = null
			  agents_min_count    = 1
			  agents_max_count    = 3
			}`,
		"prod/aks/terragrunt.hcl": fmt.Sprintf(`
			include "root" { path = find_in_parent_folders("root.hcl") }
			include "aks" { path = "../../_common/aks.hcl" }
			terraform { source = "tfr:///Azure/aks/azurerm?version=6.8.0" }
			locals { subnet = "%swork" }
			inputs = {
			  admin_username      = "azureuser"
			  public_ssh_key      = %q
			  attached_acr_id_map = { main = %q }
			  role_based_access_control_enabled = true
			  node_pools = {
			    work = { name = "work", vm_size = "Standard_D4s_v3", enable_auto_scaling = true, min_count = 1, max_count = 4, vnet_subnet_id = local.subnet }
			  }
			}`, subnets, prod.Inputs["public_ssh_key"], prod.Inputs["attached_acr_id_map"].(map[string]any)["main"]),
	}
}

func TestATreeMovesWithNothingDestroyed(t *testing.T) {
	slowParallel(t)
	stacks := map[string]*recorded.Stack{"dev": recorded.Load(t, "9.4.1-subnet-roles"), "prod": recorded.Load(t, "6.8.0-pools-acr").WithChannel()}
	code := live(stacks["prod"])
	for name, stack := range stacks {
		code["states/"+name+"/aks.tfstate"] = asRoot(t, stack)
	}
	tree := scratch.Dir(t, code)
	module, err := filepath.Rel(tree, testenv.Path())
	require.NoError(t, err)
	for name, stack := range stacks {
		snapshot, err := json.Marshal(stack.Azure)
		require.NoError(t, err)
		scratch.Write(t, filepath.Dir(tree), files{name + ".tfstate": code["states/"+name+"/aks.tfstate"], name + ".json": string(snapshot)})
	}

	for _, want := range []string{"Wrote _common/aks.hcl, dev/aks/terragrunt.hcl, prod/aks/terragrunt.hcl.", "Nothing to migrate"} {
		require.Contains(t, journey.Run(t, tree, engine.Env(map[string]string{"HOLDFAST": module}), journey.Blocks(t, "move", "migrate tree")), want)
	}
	after := scratch.Read(t, tree)
	for name := range stacks {
		assert.Equal(t, code["states/"+name+"/aks.tfstate"], after["states/"+name+"/aks.tfstate"])
	}

	for name, stack := range stacks {
		t.Run(name, func(t *testing.T) {
			azure, unit := holdfasttest.StartAzure(t, stack.Azure), filepath.Join(tree, name, "aks")
			if name == "dev" {
				rehearseOnState(t, unit, filepath.Join(tree, "states/dev/aks.tfstate"), stack.Azure)
			}
			env := engine.Env(terragruntEnv(t), azure.Env(), map[string]string{"TG_LOG_LEVEL": "error", "HOME": t.TempDir()})
			journey.Run(t, unit, env, journey.Blocks(t, "move", "apply unit"))
			var plan tfjson.Plan
			require.NoError(t, json.Unmarshal([]byte(journey.Run(t, unit, env, "terragrunt show -json tfplan")), &plan))
			for _, change := range plan.ResourceChanges {
				if actions := change.Change.Actions; strings.HasPrefix(change.Type, "azurerm_") && change.Mode == tfjson.ManagedResourceMode {
					assert.True(t, actions.NoOp() || actions.Update(), "%s: %v", change.Address, actions)
				}
			}
			for _, request := range azure.Writes() {
				assert.NotEqual(t, "DELETE", request.Method, request.Path)
			}
			journey.Run(t, unit, env, "terragrunt plan -detailed-exitcode")
			pool := map[string]string{"dev": "nodepool", "prod": "work"}[name]
			scaled := azure.Get(strings.Replace(subnets, "Network/virtualNetworks/vnet/subnets/", "ContainerService/managedClusters/demo-aks/agentPools/"+pool, 1))
			assert.Equal(t, true, scaled.Get("properties.enableAutoScaling"))
		})
	}
}

// rehearseOnState follows the docs: with a state, the dependencies' real outputs are assumed.
func rehearseOnState(t *testing.T, unit, state string, azure armsim.Snapshot) {
	snapshot, err := json.Marshal(azure)
	require.NoError(t, err)
	path := filepath.Join(scratch.Dir(t, files{"azure.json": string(snapshot)}), "azure.json")
	outputs, err := terragrunt(t, filepath.Join(unit, "../../network"), map[string]string{"TG_LOG_LEVEL": "error"}, "output", "-json")
	require.NoError(t, err, outputs)

	result := rehearse(t, unit, nil, "--state", state, "--azure", path, "--assume", "dependency.network.outputs="+outputs[strings.Index(outputs, "{"):])
	assert.Equal(t, rehearsal.Safe, result.Verdict)
}

func TestOneUnitMovesAndThoseThatShareItsFilesStay(t *testing.T) {
	code := live(recorded.Load(t, "6.8.0-pools-acr"))
	code["dev/aks/terragrunt.hcl"] = strings.Replace(code["dev/aks/terragrunt.hcl"], "create_role_assignment_network_contributor = true", `location = "westeurope"`, 1)
	tree := scratch.Dir(t, code)
	before := scratch.Read(t, tree)

	got := clitest.Run(t, "", "migrate", filepath.Join(tree, "dev"), "--source", "example/holdfast/azurerm", "--write")

	after := scratch.Read(t, tree)
	unit := strings.Join(strings.Fields(after["dev/aks/terragrunt.hcl"]), " ")
	for _, want := range []string{
		`source = "tfr:///example/holdfast/azurerm?version="`, "auto_scaling_enabled = true", "rbac_aad = null", "{ id = dependency.network.outputs.nodes }", `version = "~> 4.74"`,
	} {
		assert.Contains(t, unit, want)
	}
	assert.Equal(t, 2, got.Code)
	assert.Contains(t, got.Stdout, "Put it after ?version=")
	after["dev/aks/terragrunt.hcl"] = before["dev/aks/terragrunt.hcl"]
	assert.Equal(t, before, after)
}

func TestEachStateMustFindItsUnit(t *testing.T) {
	prod := recorded.Load(t, "6.8.0-pools-acr")
	tree, saved := scratch.Dir(t, live(prod)), scratch.Dir(t, files{"a": asRoot(t, prod), "b": asRoot(t, prod), "called": string(prod.State)})
	for flags, want := range map[string]string{
		"a":                     "cannot tell which unit",
		"a,prod/aks b,prod/aks": "both belong to the unit prod/aks",
		"a,prod.tfvars":         "prod.tfvars is no Terragrunt unit",
		"a,network":             "runs the retired module or this one",
		"called,prod/aks":       "prod/aks has no cluster",
	} {
		args := []string{"migrate", tree, "--source", testenv.Path()}
		for flag := range strings.FieldsSeq(flags) {
			args = append(args, "--env", saved+string(filepath.Separator)+flag)
		}
		got := clitest.Run(t, "", args...)
		assert.Equal(t, 1, got.Code, flags)
		assert.Contains(t, got.Stderr, want)
	}
}

// BenchmarkRatioMigrateATree compares the migration of 200 units with Terragrunt's own reading of them.
func BenchmarkRatioMigrateATree(b *testing.B) {
	code := live(recorded.Load(b, "6.8.0-pools-acr"))
	maps.DeleteFunc(code, func(name, _ string) bool { return strings.HasPrefix(name, "prod/") })
	for i := range 198 {
		code[fmt.Sprintf("env%d/aks/terragrunt.hcl", i)] = code["dev/aks/terragrunt.hcl"]
	}
	var ours, theirs float64
	timed := func(total *float64, work func()) {
		before := b.Elapsed()
		work()
		*total += (b.Elapsed() - before).Seconds()
	}
	for range b.N {
		tree := scratch.Dir(b, code)
		timed(&theirs, func() {
			output, err := terragrunt(b, tree, nil, "hcl", "validate")
			require.NoError(b, err, output)
		})
		timed(&ours, func() {
			got := clitest.Run(b, "", "migrate", tree, "--source", testenv.Path(), "--write")
			require.Equal(b, 199, strings.Count(got.Stdout, "calls release 9"), got.Stderr)
		})
	}
	b.ReportMetric(ours/float64(b.N), "s/tree")
	b.ReportMetric(ours/theirs, "x-terragrunt-validate")
}
