package migrate_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/engine"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/clitest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/major"
)

// twoOfEach has two instances of each resource from which azurerm 5 drops an attribute.
const twoOfEach = `
provider "azurerm" {
  features {}
}

module "aks" {
  source                          = %q
  cluster_name                    = "aks"
  location                        = "westeurope"
  resource_group_name             = "rg"
  log_analytics_workspace_enabled = false
  oidc_issuer_enabled             = true
  workload_identity_enabled       = true

  federated_identity_credentials = { for name in ["a", "b"] : name => { identity_id = %q, namespace = name, service_account = name } }

  node_pools = { for name, first in { a = true, b = true, c = false, d = false } : name => {
    name = name, vm_size = "Standard_D2ds_v5", node_count = 1, create_before_destroy = first, kubelet_config = { container_log_max_files = 9 }
  } }
}
`

func TestSeveralInstancesMoveToAProviderThatDropsTheirAttributes(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	azure, five := holdfasttest.StartAzure(t), major.Five(t)
	identity := azure.GroupID("rg") + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/app"
	for _, id := range []string{azure.GroupID("rg"), identity} {
		require.NoError(t, azure.Put(id, armsim.Object{"location": "westeurope"}))
	}
	code := func(source string) map[string]string {
		return map[string]string{"main.tf": fmt.Sprintf(twoOfEach, source, identity)}
	}
	old := holdfasttest.NewStack(t, azure, "", holdfasttest.Options{Files: code(testenv.Path())})
	old.Apply()

	got := clitest.Run(t, string(old.State()), "migrate", scratch.Dir(t, code(testenv.Path())), "--source", testenv.Path(), "--azurerm", "5", "--state", "-")
	require.Equal(t, 2, got.Code, got)
	filter := regexp.MustCompile(`terraform state pull \| jq '(.*)' \| terraform state push -`).FindStringSubmatch(got.Stdout)
	require.NotNil(t, filter, got)

	stack := holdfasttest.NewStack(t, azure, "", holdfasttest.Options{Files: code(five.Source), State: old.State(), Env: five.Env})
	output, err := stack.RunE("plan")
	require.Error(t, err)
	require.Contains(t, output, "could not be decoded from the state")
	require.NotRegexp(t, `node_pool_create_before_destroy\S+\s+data could not|federated\S+\s+data could not`, output)

	jq := exec.CommandContext(t.Context(), testenv.Tool(t, "jq"), filter[1])
	jq.Stdin, jq.Env = bytes.NewReader(old.State()), engine.List(engine.Env())
	pruned, err := jq.Output()
	require.NoError(t, err)
	stack.WriteFile("pruned.json", string(pruned))
	stack.Run("state", "push", "pruned.json")
	before := len(azure.Writes())
	stack.Apply()
	for _, write := range azure.Writes()[before:] {
		require.True(t, strings.HasPrefix(write.String(), "POST"), "only credentials may be read, but it sent %s", write)
	}
	holdfasttest.AssertEmptyPlan(t, stack.Plan())
}
