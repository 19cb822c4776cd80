package rehearsal_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/rehearsal"
)

// azurerm 3.62 does not send oidc_issuer_enabled = false, and from Kubernetes 1.34 Azure then turns
// the issuer on. That provider plans an update for the difference; 4.74 replaces the cluster.
func TestAProviderBumpAloneReplacesACluster(t *testing.T) {
	slowParallel(t)
	const lock = "provider \"registry.terraform.io/hashicorp/azurerm\" {\n  version = \"3.62.1\"\n}\n"
	side := func(version string) string {
		return scratch.Dir(t, files{".terraform.lock.hcl": lock, "main.tf": requiring("azurerm", version) + providerBlock +
			cluster(`upgrade_settings { max_surge = "10%" }`, "kubernetes_version = \"1.34\"\noidc_issuer_enabled = false")})
	}
	var steps []string
	result := expect(t, rehearsal.Findings, rehearsal.Options{
		From: side("~> 3.0"), Dir: side("4.74.0"), Progress: func(step string) { steps = append(steps, step) },
	})
	assert.Contains(t, result.Text(), "azurerm 3.62.1 -> 4.74.0")
	assert.Contains(t, strings.Join(steps, "\n"), "The lock file is older")
	replaced := result.Plan.ByRule(plancheck.RuleReplace)
	require.Len(t, replaced, 1)
	assert.Equal(t, "azurerm_kubernetes_cluster.main", replaced[0].Address)
	assert.Equal(t, "oidc_issuer_enabled", replaced[0].Field)
	assert.Contains(t, result.Text(), "  1. DELETE rg/managedClusters/aks\n  2. PUT rg/managedClusters/aks\n")
}

func TestCopyOfProductionKeepsItsAccountButNotItsCredentials(t *testing.T) {
	slowParallel(t)
	const (
		own, other = "aaaaaaaa-0000-0000-0000-000000000000", "bbbbbbbb-0000-0000-0000-000000000000"
		tenant, me = "cccccccc-0000-0000-0000-000000000000", "dddddddd-0000-0000-0000-000000000000"
	)
	dir := newOutside(t, nil).dir(t, files{"main.tf": `
provider "azurerm" {
  features {}
  subscription_id = "` + own + `"
  tenant_id       = "` + tenant + `"
  client_id       = "` + me + `"
  client_secret   = "correct-horse-battery"
  metadata_host   = "SERVER"
}
data "azurerm_client_config" "me" {}
resource "azurerm_resource_group" "main" {
  name     = "rg"
  location = "westeurope"
  tags     = { owner = data.azurerm_client_config.me.object_id, tenant = data.azurerm_client_config.me.tenant_id }
}
resource "azurerm_resource_group" "lost" {
  name     = "lost"
  location = "westeurope"
}
resource "azurerm_resource_group" "hub" {
  provider   = azurerm.hub
  name       = "hub"
  location   = "westeurope"
  depends_on = [azurerm_resource_group.lost]
}`, "hub.tf.json": `{"provider": {"azurerm": {"alias": "hub", "use_msi": true, "msi_endpoint": "http://SERVER/token",
  "features": {}, "subscription_id": "` + other + `", "use_oidc": true, "oidc_request_url": "http://SERVER/oidc"}}}`})

	groupID := "/subscriptions/" + own + "/resourceGroups/"
	group := func(name string) string {
		return `{"attributes": {"id": "` + groupID + name + `", "name": "` + name + `", "location": "westeurope"}}`
	}
	result := expect(t, rehearsal.Findings, rehearsal.Options{
		Dir: dir,
		State: state(t,
			resource("data.azurerm_client_config.me", `{"attributes": {"subscription_id": "`+own+`", "tenant_id": "`+tenant+`", "client_id": "`+me+`", "object_id": "`+me+`"}}`),
			resource("azurerm_resource_group.main", group("rg")),
			resource("azurerm_resource_group.lost", group("lost")),
		),
		Azure: &armsim.Snapshot{Resources: []armsim.Object{
			{"id": groupID + "rg", "name": "rg", "location": "westeurope", "tags": map[string]any{"owner": me, "tenant": tenant}},
		}},
	})
	assert.ElementsMatch(t, []string{
		"provider azurerm tenant_id, client_id, client_secret, metadata_host",
		"provider azurerm use_msi, msi_endpoint, use_oidc, oidc_request_url",
	}, leftOut(result))
	assert.Equal(t, "2 to create", result.Plan.Summary.String())
	assert.Equal(t, []rehearsal.Write{
		{Method: "PUT", ID: groupID + "lost"},
		{Method: "PUT", ID: "/subscriptions/" + other + "/resourceGroups/hub"},
	}, result.Apply.Writes)

	// A plan that only creates looks safe, so a snapshot that lacks something must not.
	assert.Equal(t, []string{"azurerm_resource_group.lost"}, result.Missing)
}
