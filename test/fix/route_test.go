package fix_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/secret"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/clitest"
)

const clusterID = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/"

// stateOf has, for each "NAME VERSION PLUGIN", a cluster with one extra pool.
func stateOf(clusters ...string) string {
	var resources []string
	for _, cluster := range clusters {
		words := strings.Fields(cluster)
		resources = append(resources, fmt.Sprintf(`
			{"mode": "managed", "type": "azurerm_kubernetes_cluster", "name": %[1]q, "instances": [{"attributes": {
				"id": "%[4]s%[1]s", "name": %[1]q, "resource_group_name": "g", "kubernetes_version": %[2]q, "network_profile": [{"network_plugin": %[3]q}],
				"default_node_pool": [{"name": "system", "node_count": 1, "orchestrator_version": %[2]q}]}}]},
			{"mode": "managed", "type": "azurerm_kubernetes_cluster_node_pool", "name": %[1]q, "instances": [{"attributes": {
				"id": "%[4]s%[1]s/agentPools/apps", "kubernetes_cluster_id": "%[4]s%[1]s", "name": "apps", "node_count": 1, "orchestrator_version": %[2]q}}]}`,
			words[0], words[1], words[2], clusterID))
	}
	return `{"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "a", "resources": [` + strings.Join(resources, ",") + `]}`
}

func codeOf(name, version, more string) string {
	return fmt.Sprintf(`
resource "azurerm_kubernetes_cluster" %[1]q {
  kubernetes_version = %[2]s
  default_node_pool {
    name = "system"
  }
%[3]s}

resource "azurerm_kubernetes_cluster_node_pool" %[1]q {
  kubernetes_cluster_id = azurerm_kubernetes_cluster.%[1]s.id
}
`, name, version, more)
}

// snapshotOf has one cluster, with further properties.
func snapshotOf(name, properties string) string {
	return fmt.Sprintf(`{"format_version": 1, "read_at": "%sT00:00:00Z", "resources": [{"id": "%s%s", "name": %[3]q, "location": "westeurope",
		"type": "Microsoft.ContainerService/managedClusters", "properties": {"provisioningState": "Succeeded", %s}}]}`, today, clusterID, name, properties)
}

func stopped(name string) string { return snapshotOf(name, `"powerState": {"code": "Stopped"}`) }

func upgrade(t *testing.T, files map[string]string, state, to string, args ...string) (clitest.Result, map[string]string) {
	t.Chdir(scratch.Dir(t, files))
	return clitest.Run(t, state, append([]string{"fix", ".", "--state", "-", "--to", to, "--on", today, "--write"}, args...)...), scratch.Read(t, ".")
}

func TestAnUpgradeOfOneEnvironmentLeavesTheOthersVersions(t *testing.T) {
	files := map[string]string{"main.tf": "variable \"v\" { default = \"1.34\" }\n" + codeOf("a", "var.v", ""), "dev.tfvars": "v = \"1.35\"\n", "prod.tfvars": "v = \"1.34\"\n"}
	result, left := upgrade(t, files, stateOf("a 1.35 azure"), "1.36")
	assert.Equal(t, 2, result.Code)
	assert.Contains(t, result.Stdout, "Name this environment's variable file with --var-file")
	assert.Equal(t, files["main.tf"], left["main.tf"])

	result, left = upgrade(t, files, stateOf("a 1.35 azure"), "1.36", "--var-file", "dev.tfvars")
	require.Zero(t, result.Code, result.Stdout)
	assert.Equal(t, "v = \"1.36\"\n", left["dev.tfvars"])
	assert.Contains(t, left["main.tf"], "orchestrator_version = var.v\n")
	assert.Contains(t, left["main.tf"], "= azurerm_kubernetes_cluster.a.kubernetes_version\n")
	assert.NotContains(t, left["main.tf"], "1.36")
	assert.Contains(t, result.Stdout, "This is the last step.")
}

func TestAnUpgradeSaysWhatItCouldNotCheck(t *testing.T) {
	files := map[string]string{"main.tf": codeOf("a", `"1.35"`, "")}
	far, _ := upgrade(t, files, stateOf("a 1.35 azure"), "1.49")
	assert.Contains(t, far.Stdout, "whether Azure offers 1.49")
	near, _ := upgrade(t, files, stateOf("a 1.35 azure"), "1.36")
	assert.NotContains(t, near.Stdout, "whether Azure offers")
	assert.Regexp(t, `Not checked without a snapshot .*quota`, near.Stdout)
}

func TestAVersionThatIsSharedMovesOnlyWithEveryCluster(t *testing.T) {
	files := map[string]string{"main.tf": "locals {\n  v = \"1.34\"\n}\n" + codeOf("a", "local.v", "") + codeOf("b", "local.v", "")}
	result, left := upgrade(t, files, stateOf("a 1.34 azure", "b 1.34 azure"), "1.36")
	assert.Zero(t, result.Code, result.Stdout)
	assert.Equal(t, strings.Replace(files["main.tf"], "1.34", "1.35", 1), left["main.tf"])

	files["azure.json"] = stopped("b")
	result, left = upgrade(t, files, stateOf("a 1.34 azure", "b 1.34 azure"), "1.36", "--azure", "azure.json")
	assert.Equal(t, 2, result.Code, result.Stdout+result.Stderr)
	assert.Contains(t, result.Stdout, "This would stop the upgrade of azurerm_kubernetes_cluster.b")
	assert.Equal(t, strings.Replace(files["main.tf"], "local.v", `"1.35"`, 1), left["main.tf"])
}

func TestASnapshotThatHidesTheClustersNameStillStopsAStep(t *testing.T) {
	state := strings.Replace(stateOf("shop 1.35 azure"), `[{"attributes"`, `[{"sensitive_attributes": [[{"type": "get_attr", "value": "name"}]], "attributes"`, 1)
	hidden := secret.Marked{Address: "azurerm_kubernetes_cluster.shop", Path: "name", Value: "shop"}.Placeholder("shop")
	files := map[string]string{"main.tf": codeOf("shop", `"1.35"`, ""), "azure.json": stopped(hidden)}
	result, left := upgrade(t, files, state, "1.36", "--azure", "azure.json")
	assert.Contains(t, result.Stdout, "[cluster-stopped]")
	assert.Equal(t, files["main.tf"], left["main.tf"])
}

func TestAStepIsWrittenUnlessItMeetsTheBlockerItself(t *testing.T) {
	// Without room for a surge node, only the pools are stuck.
	snapshot := strings.Replace(snapshotOf("a", `"powerState": {"code": "Running"}`), `"resources"`, `"facts": {"regions": {
		"/subscriptions/00000000-0000-0000-0000-000000000001/locations/westeurope": {"quotas": {"cores": {"used": 8, "limit": 8}}}}}, "resources"`, 1)
	state := func(version string) string {
		return strings.ReplaceAll(stateOf("a "+version+" azure"), `"node_count": 1`, `"node_count": 1, "vm_size": "Standard_D4s_v5"`)
	}
	files := map[string]string{"main.tf": codeOf("a", `"1.34"`, ""), "azure.json": snapshot}
	result, left := upgrade(t, files, state("1.34"), "1.36", "--azure", "azure.json")
	assert.Zero(t, result.Code, result.Stdout)
	assert.Regexp(t, `This will stop a later step: .* \(quota\)\. Ask Azure`, result.Stdout)
	assert.Equal(t, codeOf("a", `"1.35"`, ""), left["main.tf"])

	shared := "locals {\n  v = \"1.34\"\n}\n" + strings.Replace(codeOf("a", "local.v", ""), `name = "system"`, "orchestrator_version = local.v", 1)
	for name, c := range map[string]struct{ code, to string }{"the pools' own step": {files["main.tf"], "1.35"}, "a pool that would go along": {shared, "1.36"}} {
		files["main.tf"] = c.code
		result, left = upgrade(t, files, state("1.34"), c.to, "--azure", "azure.json")
		assert.Equal(t, 2, result.Code, name)
		assert.Contains(t, result.Stdout, "[quota]", name)
		assert.Equal(t, c.code, left["main.tf"], name)
	}
}

func TestAStepIsWrittenWholeOrNotAtAll(t *testing.T) {
	files := map[string]string{"main.tf": codeOf("a", `"1.36"`, "  network_profile {\n    network_plugin = lower(\"Kubenet\")\n  }\n")}
	result, left := upgrade(t, files, stateOf("a 1.36 kubenet"), "1.36")
	assert.Equal(t, 2, result.Code)
	assert.Equal(t, files["main.tf"], left["main.tf"])

	result, left = upgrade(t, files, stateOf("a 1.36 kubenet"), "1.36", "--accept", "upgrade")
	assert.Zero(t, result.Code)
	assert.Contains(t, left["main.tf"], `network_plugin_mode = "overlay"`)
}

func TestAStepThatNeedsACommandSaysSo(t *testing.T) {
	result, _ := upgrade(t, map[string]string{"main.tf": codeOf("a", `"1.28"`, "")}, stateOf("a 1.28 azure"), "1.36")
	assert.Equal(t, 2, result.Code)
	assert.Contains(t, result.Stdout, "Before you plan, run: az aks upgrade")
}
