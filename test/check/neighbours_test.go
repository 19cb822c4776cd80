package check

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

const (
	association = `resource "azurerm_subnet_route_table_association" "@" {
  subnet_id      = azurerm_subnet.@.id
  route_table_id = azurerm_route_table.@.id
}`
	nodeGroupLock = `resource "azurerm_management_lock" "@" {
  name       = "keep"
  scope      = azurerm_kubernetes_cluster.@.node_resource_group_id
  lock_level = "CanNotDelete"
}`
	pullAsClient = `resource "azurerm_role_assignment" "@" {
  role_definition_name             = "AcrPull"
  scope                            = azurerm_resource_group.shared.id
  principal_id                     = azurerm_kubernetes_cluster.@.kubelet_identity[0].client_id
  skip_service_principal_aad_check = true
}`
	ownRoutes    = overlay + inSubnet + `net outbound_type "userDefinedRouting"`
	ownAPISubnet = overlay + inSubnet + ownIdentity + `move
		cluster api_server_access_profile.virtual_network_integration_enabled true
		cluster api_server_access_profile.subnet_id azurerm_subnet.@wide.id`
	isolation = `net outbound_type "none"`
)

func TestNeighboursAreJudgedAgainstTheirCluster(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	w := newWorld(t)
	add := func(block, name string) { w.add(strings.ReplaceAll(block, "@", name)) }
	route := func(name, hop string) {
		w.copy(name, "azurerm_route_table.")
		w.set("azurerm_route_table."+name, "route[0].address_prefix", `"0.0.0.0/0"`)
		w.set("azurerm_route_table."+name, "route[0].next_hop_type", hop)
		add(association, name)
	}
	await := func(name string) {
		w.set(cluster+name, "depends_on", "[azurerm_subnet_route_table_association."+name+"]")
	}
	const gateway = `"VirtualNetworkGateway"`
	// The API server's subnet is the one named "wide".
	delegate := func(name, service string) {
		w.set(subnet+name+"wide", "delegation.name", `"service"`)
		w.set(subnet+name+"wide", "delegation.service_delegation.name", service)
		w.set(subnet+name+"wide", "delegation.service_delegation.actions", `["Microsoft.Network/virtualNetworks/subnets/join/action"]`)
	}
	const aks = `"Microsoft.ContainerService/managedClusters"`

	w.run("pods", flat+"move\nsystem pod_subnet_id azurerm_subnet.@wide.id")
	w.run("locked", `system orchestrator_version "1.31.2"`)
	w.run("mesh", "cluster service_mesh_profile.mode \"Istio\"\ncluster service_mesh_profile.revisions [\"asm-1-23\"]\ncluster kubernetes_version \"1.32\"")
	w.run("channel", `cluster automatic_upgrade_channel "patch"`)
	w.run("apishared", `subnet name "nodes"`)
	w.run("isolated", overlay+`cluster private_cluster_enabled true`)
	w.start("terraform")
	// The lock comes and goes outside Terraform, because azurerm waits for two minutes each time.
	lockID := strings.Split(w.clusterID("locked"), "/resourceGroups/")[0] + "/resourceGroups/MC_shared_locked_eastus" + "/providers/Microsoft.Authorization/locks/keep"
	require.NoError(t, w.azure.Put(lockID, armsim.Object{"properties": armsim.Object{"level": "CanNotDelete"}}))
	add(nodeGroupLock, "locked")
	w.stack.WriteFile("main.tf", w.String())
	w.stack.Run("import", "azurerm_management_lock.locked", lockID)

	w.run("locked", "cluster kubernetes_version \"1.32\"\nsystem orchestrator_version \"1.32\"")
	w.run("mesh", `cluster kubernetes_version "1.33"`)
	w.run("channel", `cluster kubernetes_version "1.32"`)
	for _, name := range []string{"unrouted", "racing", "open"} {
		w.run(name, ownRoutes)
	}
	route("racing", gateway)
	route("open", `"Internet"`)
	await("open")
	add(pullAsClient, "open")
	add(nodeGroupLock, "open")

	for _, name := range []string{"apibare", "apitiny", "apitaken", "apishared"} {
		w.run(name, ownAPISubnet)
	}
	delegate("apitiny", aks)
	w.set(subnet+"apitinywide", "address_prefixes", `["10.8.2.0/29"]`)
	delegate("apitaken", `"Microsoft.ContainerInstance/containerGroups"`)
	w.run("apishared", `cluster api_server_access_profile.subnet_id azurerm_subnet.@.id`)
	w.run("isolated", "cluster bootstrap_profile.artifact_source \"Cache\"\n"+isolation)

	w.run("fips", fips)
	retired := func() []plancheck.Finding {
		on := plancheck.Options{On: time.Date(2027, time.April, 1, 0, 0, 0, 0, time.UTC)}
		return slices.DeleteFunc(plancheck.Check(must(plancheck.Read(bytes.NewReader(w.planned.JSON()))), on).Findings, func(f plancheck.Finding) bool {
			return f.Address != pool+"fips" || !strings.Contains(f.Parts().Text(), "Ubuntu 2")
		})
	}

	plan := w.plan()
	var got []string
	for _, finding := range plan.Report().Findings {
		got = append(got, string(finding.Severity)+" "+string(finding.Rule)+" "+finding.Address)
	}
	require.ElementsMatch(t, []string{
		"error subnet-setup " + subnet + "podswide", "error node-group-locked " + cluster + "locked",
		"warning mesh-revision " + cluster + "mesh", "warning upgrade-channel " + cluster + "channel",
		"error subnet-setup " + cluster + "unrouted", "warning subnet-setup " + cluster + "racing", "warning subnet-setup " + cluster + "open",
		"warning wrong-principal azurerm_role_assignment.open", "warning node-group-locked azurerm_management_lock.open",
		"warning subnet-setup " + cluster + "apibare", "error subnet-setup " + cluster + "apitiny", "error subnet-setup " + cluster + "apitaken",
		"error subnet-setup " + cluster + "apishared",
		"error network-step " + cluster + "isolated", "error reimage " + cluster + "isolated", "warning access-cut " + cluster + "isolated",
	}, got, plan.Report().Text())
	assertApprovable(t, plan.JSON())

	// The remedies that take an apply of their own come first.
	obey(w, findingAt(t, plan.Report(), subnet+"podswide"))
	w.remove("azurerm_management_lock.locked")
	w.stack.Run("state", "rm", "azurerm_management_lock.locked")
	require.NoError(t, w.azure.Delete(lockID))
	w.run("locked", "cluster kubernetes_version \"1.31.2\"\nsystem orchestrator_version \"1.31.2\"")
	w.run("mesh", "cluster kubernetes_version \"1.32\"\ncluster service_mesh_profile.revisions [\"asm-1-23\", \"asm-1-25\"]")
	obey(w, plan.Report().ByRule("upgrade-channel")[0])
	route("unrouted", gateway)
	await("unrouted")
	await("racing")
	w.set("azurerm_route_table.open", "route[0].next_hop_type", gateway)
	w.set("azurerm_role_assignment.open", "principal_id", cluster+"open.kubelet_identity[0].object_id")
	w.remove("azurerm_management_lock.open")
	for _, name := range []string{"apibare", "apitaken", "apishared"} {
		delegate(name, aks)
	}
	w.set(subnet+"apitinywide", "address_prefixes", `["10.8.2.0/28"]`)
	w.set(subnet+"apisharedwide", "address_prefixes", `["10.8.2.0/28"]`)
	w.run("apishared", `cluster api_server_access_profile.subnet_id azurerm_subnet.@wide.id`)
	obey(w, plan.Report().ByRule("network-step")[0])
	require.Len(t, retired(), 1)
	obey(w, retired()[0])
	remedied := w.plan().Report()
	assert.Empty(t, retired())
	// What is left of each is the step that its remedy asks for.
	assert.Equal(t, []string{
		"reimage " + cluster + "isolated bootstrap_profile[0].artifact_source", "switched-off " + cluster + "channel automatic_upgrade_channel",
	}, reported(remedied), remedied.Text())
	w.stack.Apply("-parallelism=50")

	w.run("locked", "cluster kubernetes_version \"1.32\"\nsystem orchestrator_version \"1.32\"")
	w.run("mesh", "cluster kubernetes_version \"1.33\"\ncluster service_mesh_profile.revisions [\"asm-1-25\"]")
	w.run("isolated", isolation)
	assert.Equal(t, []string{"access-cut " + cluster + "isolated network_profile[0].outbound_type"}, reported(w.plan().Report()))
}
