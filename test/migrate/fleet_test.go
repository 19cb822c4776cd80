package migrate_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
)

func unpack(t *testing.T, name string) string {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
	require.NoError(t, err)
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return scratch.Dir(t, files)
}

func TestAFleetWrittenAsPeopleWriteIt(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const principal, kubelet = "55555555-5555-5555-5555-555555555555", "77777777-7777-7777-7777-777777777777"

	// Its pools share a subnet, and its version has moved past the pin.
	eu := redeploy(t, "6.8.0-pools-acr", `module.platform["eu"].module.aks`, append(renamed("eu"), "subnets/work", "subnets/nodes")...)
	eu.addSubnetRole(t, renamed("eu")...)

	// Its kubelet holds the subnet role, and its solution is in another group than its workspace.
	const workspaces = "/providers/Microsoft.OperationalInsights"
	asShop := append([]string{"rg-demo" + workspaces, "rg-logs" + workspaces, principal, kubelet}, renamed("shop")...)
	shop := redeploy(t, "6.8.0-pools-acr", "module.shop", asShop...)
	shop.addSubnetRole(t, asShop...)
	shop.resources = slices.DeleteFunc(shop.resources, func(resource armsim.Object) bool {
		return resource.String("type") == "azurerm_log_analytics_workspace"
	})
	for _, resource := range shop.resources {
		if resource.String("type") == "azurerm_kubernetes_cluster" {
			resource.Set("instances.0.attributes.identity.0.principal_id", principal)
		}
	}
	for _, resource := range shop.azure.Resources {
		if resource.Has("identity") {
			resource.Set("identity.principalId", principal)
		}
	}

	state, azure := combine(t, eu, shop, redeploy(t, "4.16.0-crlf-key-rbac", "module.oldest[0]", renamed("oldest")...))
	dir := unpack(t, "fleet")
	write(t, dir, state, azureFlag(t, azure.Snapshot()))
	key := strings.TrimSpace(recorded.Load(t, "6.8.0-pools-acr").Inputs["public_ssh_key"].(string))
	stack := holdfasttest.NewStack(t, azure, dir, holdfasttest.Options{State: state, Vars: holdfasttest.Vars{"key": key}})
	upgrade(t, stack)

	outputs := stack.Outputs()
	assert.Equal(t, principal, outputs["principals"])
	assert.Equal(t, "true false", outputs["addons"])
	cluster := azure.Get(azure.GroupID("rg-eu") + "/providers/Microsoft.ContainerService/managedClusters/eu-aks")
	assert.Equal(t, "1.33.0", cluster.String("properties.kubernetesVersion"))
	assert.False(t, cluster.Has("properties.aadProfile"), "Entra sign-in was turned on")
}

func TestTranslatedExpressionsKeepTheirMeaning(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	dir := unpack(t, "shapes")
	write(t, dir, nil, "--env", ","+filepath.Join(scratch.Dir(t, map[string]string{"new.tfvars": ""}), "new.tfvars"))
	planned := holdfasttest.NewStack(t, holdfasttest.StartAzure(t), dir, holdfasttest.Options{Engine: testenv.Tool(t, "terraform-lowest")}).Plan().Struct().ResourcePlannedValuesMap
	values := func(address string) armsim.Object {
		require.Contains(t, planned, address)
		return planned[address].AttributeValues
	}

	on, off := values(`module.aks["on"].azurerm_kubernetes_cluster.main`), values(`module.aks["off"].azurerm_kubernetes_cluster.main`)
	for path, want := range map[string][2]string{
		"sku_tier":                                                     {"^Standard$", "^Free$"},
		"default_node_pool.0.vnet_subnet_id":                           {"/subnets/nodes$", "^$"},
		"web_app_routing.0.dns_zone_ids.0":                             {"/example.test$", "^$"},
		"ingress_application_gateway.0.gateway_id":                     {"/gateway$", "^$"},
		"ingress_application_gateway.0.subnet_cidr":                    {"^$", "^10.9.0.0/24$"},
		"azure_active_directory_role_based_access_control.0.tenant_id": {"^2222", "^$"},
	} {
		assert.Regexp(t, want[0], on.String(path), path)
		assert.Regexp(t, want[1], off.String(path), path)
	}
	for address := range planned {
		assert.NotRegexp(t, "azurerm_role_assignment|data_collection_rule", address)
	}
	subnet := values("azurerm_subnet.nodes")
	assert.Equal(t, "Disabled", subnet.String("private_endpoint_network_policies"))
	assert.Equal(t, false, subnet.Get("private_link_service_network_policies_enabled"))
}
