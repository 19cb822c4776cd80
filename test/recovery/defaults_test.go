package recovery_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
)

const (
	collectionRules = "Microsoft.Insights/dataCollectionRules"

	// oldDefaults is what CHANGELOG.md gives for a new environment that must match an old one.
	oldDefaults = `
role_based_access_control_enabled = false
network_plugin                    = "kubenet"
agents_size                       = "Standard_D2s_v3"
msi_auth_for_monitoring_enabled   = false

create_monitor_data_collection_rule_for_supplied_workspace = false`
)

// bare is a call of the module with a name, a location, a group and a supplied workspace.
type bare struct {
	single
	name string
}

func newBare(t *testing.T, name string) bare { return newBareOn(t, "terraform", name) }

func newBareOn(t *testing.T, engine, name string) bare {
	testenv.Slow(t)
	t.Parallel()
	azure := holdfasttest.StartAzure(t)
	require.NoError(t, azure.Put(azure.GroupID("rg"), armsim.Object{"location": "westeurope"}))
	require.NoError(t, azure.Put(azure.GroupID("rg")+"/providers/Microsoft.OperationalInsights/workspaces/logs", armsim.Object{"location": "westeurope"}))
	b := bare{name: name}
	stack := holdfasttest.NewStack(t, azure, "", holdfasttest.Options{Engine: testenv.Tool(t, engine), Files: map[string]string{"main.tf": b.source(azure, "")}})
	b.fleet = &fleet{stack, t, map[*armsim.Injection]armsim.Fault{}}
	return b
}

func (b bare) source(azure *holdfasttest.Azure, more string) string {
	return fmt.Sprintf(`
provider "azurerm" {
  features {}
}

module "aks" {
  source                  = %q
  cluster_name            = %q
  location                = "westeurope"
  resource_group_name     = "rg"
  log_analytics_workspace = { name = "logs", id = "%s/providers/Microsoft.OperationalInsights/workspaces/logs" }

  create_log_analytics_solution = false
  %s
}
`, testenv.Path(), b.name, azure.GroupID("rg"), more)
}

func (b bare) setInputs(more string) { b.WriteFile("main.tf", b.source(b.Azure, more)) }

// forget leaves a state that has only the cluster.
func (b bare) forget() {
	b.Run("state", "rm", "module.aks")
	b.Run("import", cluster, b.id(b.name))
}

func TestANewClusterGetsTodaysDefaults(t *testing.T) {
	b := newBare(t, strings.Repeat("long", 15))
	plan := b.Plan()
	assert.Empty(t, plan.Report().Findings)
	plan.Apply()

	deployed := b.Azure.Get(b.id(b.name))
	assert.True(t, deployed.Bool("properties.enableRBAC"))
	assert.Equal(t, "overlay", deployed.String("properties.networkProfile.networkPluginMode"))
	assert.Equal(t, "true", deployed.String("properties.addonProfiles.omsagent.config.useAADAuth"))
	assert.NotContains(t, deployed.Objects("properties.agentPoolProfiles")[0].String("vmSize"), "_v3")
	rules := b.Azure.List(collectionRules)
	require.Len(t, rules, 1)
	assert.Len(t, rules[0].String("name"), 64)
	holdfasttest.AssertEmptyPlan(t, b.Plan())

	// A later network input builds on the overlay that it has.
	b.setInputs(`ebpf_data_plane = "cilium"`)
	holdfasttest.AssertNoReplacement(t, b.Plan())

	// Without its records, the module has to ask.
	b.setInputs("")
	b.forget()
	b.wayOut(`(network_plugin and network_plugin_mode, once the cluster has "overlay")`)
	overlay := "network_plugin = \"azure\"\nnetwork_plugin_mode = \"overlay\"\n"
	b.setInputs(overlay)
	b.setInputs(overlay + strings.Replace(b.wayOut(`Set (msi_auth_for_monitoring_enabled to true)`), " to ", " = ", 1))
	assert.Contains(t, string(b.Plan().JSON()), "collects no logs on its own")
	b.setInputs(overlay + "msi_auth_for_monitoring_enabled = true\ncreate_monitor_data_collection_rule_for_supplied_workspace = false")
	assert.Empty(t, b.Plan().Report().Findings)
}

func TestADeployedClusterKeepsTheOldDefaults(t *testing.T) {
	b := newBare(t, "aks")
	lag := b.Azure.Inject(armsim.Fault{Kind: armsim.StaleList})
	b.setInputs(oldDefaults)
	b.Apply()
	b.forget()

	b.setInputs("")
	holdfasttest.AssertStopped(t, b.Plan(), `Set network_plugin to "kubenet"`, "Set msi_auth_for_monitoring_enabled to false")
	lag.Clear()

	b.setInputs(`rbac_aad_tenant_id = "22222222-2222-2222-2222-222222222222"`)
	b.wayOut("(Set role_based_access_control_enabled to false)")

	// azurerm imports no interval for an image cleaner that is off.
	b.setInputs("image_cleaner_interval_hours = null")
	b.applyQuietly()
	assert.Empty(t, b.Azure.List(collectionRules))

	// A rebuild is a new cluster, but not while the list still shows the old one.
	lag = b.Azure.Inject(armsim.Fault{Kind: armsim.StaleList})
	b.Destroy("-target="+cluster, "-target=module.aks.terraform_data.cluster_pin")
	b.wayOut("(which defaults the new one should get)")
	lag.Clear()
	b.Apply()
	assert.Equal(t, "azure", b.Azure.Get(b.id("aks")).String("properties.networkProfile.networkPlugin"))
}

func TestANameALocationAndAGroupAreEnough(t *testing.T) {
	b := newBare(t, "aks")
	pool := `{ name = "%s", vm_size = "Standard_D4ds_v5", node_count = 1, temporary_name_for_rotation = "tmp%[1]s" }`
	call := fmt.Sprintf("provider \"azurerm\" {\nfeatures {}\n}\nmodule \"aks\" {\nsource = %q\n", testenv.Path()) +
		"cluster_name = \"aks\"\nlocation = \"westeurope\"\nresource_group_name = \"rg\"\n"

	b.WriteFile("main.tf", call+"}\n")
	assert.Empty(t, b.Plan().Report().Findings)

	// Three pools take 30 entries in the state.
	b.WriteFile("main.tf", call+fmt.Sprintf("log_analytics_workspace_enabled = false\nnode_pools = { a = %s, b = %s, c = %s }\n}\n",
		fmt.Sprintf(pool, "a"), fmt.Sprintf(pool, "b"), fmt.Sprintf(pool, "c")))
	b.Apply()
	assert.Len(t, strings.Fields(b.Run("state", "list")), 30)
}
