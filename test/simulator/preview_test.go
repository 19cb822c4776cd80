package simulator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/engine"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
)

const registeringStack = `
variable "register" {
  type = list(string)
}

provider "azurerm" {
  features {}
  resource_providers_to_register = var.register
}

resource "azurerm_resource_group" "this" {
  name     = "rg"
  location = "westeurope"
}

resource "azurerm_kubernetes_cluster" "this" {
  name                = "aks"
  location            = azurerm_resource_group.this.location
  resource_group_name = azurerm_resource_group.this.name
  dns_prefix          = "aks"

  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D2ds_v5"
    node_count = 1
    upgrade_settings { max_surge = "10%" }
  }
  identity { type = "SystemAssigned" }
  node_provisioning_profile { mode = "Manual" }
}
`

// azurerm 4 would register the cluster's resource provider by itself, so the refusal also shows
// that the preview is on.
func TestThePreviewOfAzurerm5InANewSubscription(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	server, err := armsim.Start(armsim.Options{NewSubscription: true})
	require.NoError(t, err)
	t.Cleanup(func() { server.Close() })
	stack := holdfasttest.NewStack(t, &holdfasttest.Azure{Server: server}, "", holdfasttest.Options{
		Files: map[string]string{"main.tf": registeringStack}, Vars: holdfasttest.Vars{"register": []string{}},
		Providers: map[string]string{"azurerm": "4.74.0"},
	})
	stack.SetEnv(engine.PreviewVariable, "true")
	_, err = stack.ApplyE()
	require.ErrorContains(t, err, "MissingSubscriptionRegistration")

	stack.SetVars(holdfasttest.Vars{"register": []string{"Microsoft.ContainerService"}})
	stack.Apply()
	holdfasttest.AssertEmptyPlan(t, stack.Plan())
	assert.Empty(t, server.Unsimulated())
	assert.Empty(t, server.Blocked())
}
