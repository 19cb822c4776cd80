package simulator_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/clitest"
)

// inChild tells the test binary that it was started under `holdfast sim`, to play a failing suite.
const inChild = "HOLDFAST_TEST_FAILING_SUITE"

const groupStack = `
provider "azurerm" {
  features {}
}
variable "name" { type = string }
resource "azurerm_resource_group" "this" {
  name     = var.name
  location = "westeurope"
}
`

// `holdfast sim` stands in for the subscription: the child knows it only by its ARM_* variables.
func TestTheLiveSwitchCleansUpAfterAFailure(t *testing.T) {
	if os.Getenv(inChild) != "" {
		failingSuite(t)
	}
	testenv.Slow(t)
	t.Parallel()
	const bystander = "/subscriptions/live/resourceGroups/rg-production"
	dump := filepath.Join(t.TempDir(), "after.json")
	result := clitest.Run(t, `{"resources": [{"id": "`+bystander+`"}]}`, "sim", "--azure", "-", "--dump", dump, "--",
		"env", inChild+"=1", holdfasttest.LiveSwitch+"=live", os.Args[0], "-test.run", "^"+t.Name()+"$")
	require.Equal(t, 1, result.Code, result)
	assert.Contains(t, result.Stdout, "failing on purpose, with 3 groups")

	left, err := armsim.ReadSnapshot(dump)
	require.NoError(t, err)
	require.Len(t, left.Resources, 1, result)
	assert.Equal(t, bystander, left.Resources[0].ID())
}

func failingSuite(t *testing.T) {
	azure := holdfasttest.SelectAzure(t)
	require.Nil(t, azure.Server)
	holdfasttest.NewStack(t, azure, "", holdfasttest.Options{
		Files: map[string]string{"main.tf": groupStack}, Vars: holdfasttest.Vars{"name": azure.Name("rg")},
	}).Apply()

	groups, err := armresources.NewResourceGroupsClient(azure.SubscriptionID(), azure.Credential(), azure.ClientOptions())
	require.NoError(t, err)
	_, err = groups.CreateOrUpdate(t.Context(), azure.Name("not-in-the-state"), armresources.ResourceGroup{Location: new("westeurope")}, nil)
	require.NoError(t, err)
	t.Fatalf("failing on purpose, with %d groups", len(pages(t, groups.NewListPager(nil))[0].Value))
}

func TestTheLiveSwitchMustNameTheSubscription(t *testing.T) {
	for _, name := range []string{"ARM_SUBSCRIPTION_ID", "ARM_TENANT_ID", "ARM_CLIENT_ID", "ARM_CLIENT_SECRET"} {
		t.Setenv(name, "some")
	}
	choose := func(t testing.TB) { holdfasttest.SelectAzure(t) }

	t.Setenv(holdfasttest.LiveSwitch, "")
	assert.NotNil(t, holdfasttest.SelectAzure(t).Server, "credentials alone choose the simulator")
	t.Setenv(holdfasttest.LiveSwitch, "1")
	assert.Contains(t, scratch.Failure(t, choose), "set it to the value of ARM_SUBSCRIPTION_ID")
	t.Setenv("ARM_CLIENT_SECRET", "")
	assert.Contains(t, scratch.Failure(t, choose), "ARM_CLIENT_SECRET is not")
}
