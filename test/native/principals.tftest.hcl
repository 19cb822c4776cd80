# cluster_principal stands in for a principal that cannot be looked up.

mock_provider "azurerm" {}

variables {
  agents_size                     = "Standard_D2s_v5"
  msi_auth_for_monitoring_enabled = true
  prefix                          = "test"
  location                        = "westeurope"
  resource_group_name             = "rg"
  cluster_principal               = { object_id = "eeeeeeee-0000-0000-0000-000000000005" }

  network_contributor_role_assigned_subnet_ids = { nodes = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/vnet/subnets/nodes" }
}

run "a_service_principal_gets_the_roles" {
  command = plan

  variables {
    client_id           = "dddddddd-0000-0000-0000-000000000004"
    client_secret       = "secret"
    attached_acr_id_map = { main = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ContainerRegistry/registries/images" }
  }

  assert {
    condition     = azurerm_role_assignment.acr["main"].principal_id == var.cluster_principal.object_id
    error_message = "The service principal cannot pull images."
  }

  assert {
    condition     = azurerm_role_assignment.network_contributor_on_subnet["nodes"].principal_id == var.cluster_principal.object_id
    error_message = "The service principal has no role on the subnet."
  }
}

run "a_named_identity_is_not_looked_up" {
  command = plan

  variables {
    identity_type = "UserAssigned"
    identity_ids  = ["/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ManagedIdentity/userAssignedIdentities/cluster"]
  }

  assert {
    condition     = length(data.azurerm_user_assigned_identity.cluster) == 0
    error_message = "The identity is looked up, which fails outside the provider's subscription."
  }

  assert {
    condition     = azurerm_role_assignment.network_contributor_on_subnet["nodes"].principal_id == var.cluster_principal.object_id
    error_message = "The identity has no role on the subnet."
  }
}
