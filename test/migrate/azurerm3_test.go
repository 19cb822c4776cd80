package migrate_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/clitest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
)

func TestBareClustersKeepWhatAzurerm3GaveThem(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	dir, azure := unpack(t, "azurerm3"), holdfasttest.StartAzure(t)
	group := azure.GroupID("rg-shop")
	set := func(path, property string, value any) {
		require.NoError(t, azure.Update(group+"/providers/"+path, func(body armsim.Object) { body.Set(property, value) }))
	}
	require.NoError(t, azure.Put(group, armsim.Object{"location": "westeurope"}))
	old := holdfasttest.NewStack(t, azure, dir, holdfasttest.Options{Providers: map[string]string{"azurerm": "3.62.1"}})
	old.Apply()
	set("Microsoft.ContainerService/managedClusters/shop", recorded.NodeOSChannel, "SecurityPatch")
	state, snapshot := old.State(), azureFlag(t, azure.Snapshot())

	todosOf := func(name string) string {
		got := clitest.Run(t, string(state), "migrate", dir, "--source", testenv.Path(), "--write", "--state", "-", snapshot, "--resource", "azurerm_kubernetes_cluster."+name)
		_, todos, _ := strings.Cut(got.Stdout, "To do:")
		return todos
	}
	replace := func(pattern, text string) {
		scratch.Write(t, dir, map[string]string{"main.tf": regexp.MustCompile(pattern).ReplaceAllString(scratch.Read(t, dir)["main.tf"], text)})
	}
	require.Regexp(t, `(?s)--default-outbound true\n.*--resource azurerm_kubernetes_cluster.plain and.*the 2 to-dos`, todosOf("shop"))

	// The first to-do's az command, and a setting that Azure lists for a network and the simulator does not.
	set("Microsoft.Network/virtualNetworks/shop/subnets/nodes", "properties.defaultOutboundAccess", true)
	set("Microsoft.Network/virtualNetworks/shop", "properties.privateEndpointVNetPolicies", "Disabled")
	replace(`# TODO.*\n`, "")
	require.Regexp(t, `(?s)Azure lists no node OS channel.*the 1 to-do`, todosOf("plain"))
	replace(`# TODO.*\n(.*\n)`, "${1}node_os_channel_upgrade = \"SecurityPatch\"\n")

	stack := old.Upgrade(dir)
	plan := stack.Plan()
	require.False(t, plan.Stopped, plan.Messages)
	changed := map[string]plancheck.Action{}
	for _, change := range plan.Changes() {
		if strings.HasPrefix(change.Type, "azurerm_") && change.Action != plancheck.ReadData && change.Action != plancheck.NoOp {
			changed[change.Address] = change.Action
		}
	}
	require.Equal(t, map[string]plancheck.Action{"module.plain.azurerm_kubernetes_cluster.main": plancheck.Update}, changed)
	plan.Apply()
	assert.Equal(t, []string{"SecurityPatch", "SecurityPatch"}, slices.Collect(maps.Values(nodeOSChannels(azure))))
	holdfasttest.AssertEmptyPlan(t, stack.Plan())
}
