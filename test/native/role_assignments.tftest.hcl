# The roles that the module grants.

mock_provider "azurerm" {}

variables {
  agents_size                     = "Standard_D2s_v5"
  msi_auth_for_monitoring_enabled = true
  prefix                          = "test"
  location                        = "westeurope"
  resource_group_name             = "rg"
}

run "roles_need_a_principal_and_a_scope" {
  command = plan

  variables {
    client_id                                    = "dddddddd-0000-0000-0000-000000000004"
    client_secret                                = "secret"
    attached_acr_id_map                          = { main = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ContainerRegistry/registries/images" }
    network_contributor_role_assigned_subnet_ids = { nodes = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/vnet/subnets/nodes" }
    create_role_assignment_default_pod_subnet    = true
    green_field_application_gateway_for_ingress  = { subnet_cidr = "10.1.0.0/24" }
  }

  expect_failures = [
    var.attached_acr_id_map,
    var.network_contributor_role_assigned_subnet_ids,
    var.create_role_assignment_default_pod_subnet,
    var.create_role_assignments_for_application_gateway,
  ]
}

run "an_existing_gateway_needs_its_subnet" {
  command = plan

  variables {
    brown_field_application_gateway_for_ingress = { id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Network/applicationGateways/gateway", subnet_id = null }
  }

  expect_failures = [var.create_role_assignments_for_application_gateway]
}

run "a_shared_subnet_is_granted_once" {
  command = plan

  variables {
    create_role_assignment_network_contributor = true
    vnet_subnet                                = { id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/vnet/subnets/nodes" }
    node_pools = {
      work = {
        name           = "work"
        vm_size        = "Standard_D4s_v5"
        node_count     = 1
        vnet_subnet_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/vnet/subnets/Nodes"
      }
    }
  }

  expect_failures = [azurerm_role_assignment.network_contributor]
}
