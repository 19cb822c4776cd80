# Every guard speaks up when its input differs from what is deployed. That the provider would
# otherwise replace something is shown on the simulator, not here. state_key needs Terraform 1.11.

mock_provider "azurerm" {
  mock_resource "azurerm_kubernetes_cluster" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/test-aks" }
  }

  mock_resource "azurerm_log_analytics_workspace" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.OperationalInsights/workspaces/test-workspace" }
  }
}

variables {
  agents_size                     = "Standard_D2s_v5"
  msi_auth_for_monitoring_enabled = true
  prefix                          = "test"
  location                        = "westeurope"
  resource_group_name             = "rg"
  admin_username                  = "azureuser"
  public_ssh_key                  = file("test/testdata/keys/ok-plain-rsa2048.pub")
  node_network_profile            = { node_public_ip_tags = { RoutingPreference = "Internet" } }
  log_analytics_workspace_enabled = false
}

run "deploy" {
  state_key = "deployed"

  module {
    source = "./test/native/testdata/deployed"
  }
}

run "a_different_cluster_stops_the_plan" {
  command   = plan
  state_key = "deployed"

  variables {
    prefix              = ""
    location            = "northeurope"
    resource_group_name = "other"
    node_resource_group = "nodes"
    edge_zone           = "losangeles"

    private_cluster_enabled           = true
    private_dns_zone_id               = "System"
    dns_prefix_private_cluster        = "private"
    role_based_access_control_enabled = true
    http_application_routing_enabled  = true
    disk_encryption_set_id            = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Compute/diskEncryptionSets/disks"

    admin_username                 = "operator"
    public_ssh_key                 = file("test/testdata/keys/ok-plain-rsa3072.pub")
    windows_profile                = { admin_username = "operator" }
    windows_profile_admin_password = "not-a-real-Passw0rd"

    identity_type = "UserAssigned"
    identity_ids  = ["/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ManagedIdentity/userAssignedIdentities/cluster"]
    kubelet_identity = {
      client_id                 = "aaaaaaaa-0000-0000-0000-000000000001"
      object_id                 = "bbbbbbbb-0000-0000-0000-000000000002"
      user_assigned_identity_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ManagedIdentity/userAssignedIdentities/kubelet"
    }

    load_balancer_sku          = "basic"
    network_mode               = "bridge"
    network_ip_versions        = ["IPv4", "IPv6"]
    net_profile_dns_service_ip = "10.1.0.10"
    net_profile_pod_cidr       = "10.2.0.0/16"
    net_profile_pod_cidrs      = ["10.2.0.0/16", "fd00:2::/64"]
    net_profile_service_cidr   = "10.1.0.0/16"
    net_profile_service_cidrs  = ["10.1.0.0/16", "fd00:1::/108"]

    agents_gpu_driver                    = "None"
    agents_gpu_instance                  = "MIG1g"
    agents_capacity_reservation_group_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Compute/capacityReservationGroups/reserved"
    agents_host_group_id                 = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Compute/hostGroups/hosts"
    agents_node_public_ip_prefix_id      = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Network/publicIPPrefixes/nodes"
    agents_proximity_placement_group_id  = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Compute/proximityPlacementGroups/near"
    node_network_profile                 = { node_public_ip_tags = { RoutingPreference = "Microsoft" } }
  }

  expect_failures = [terraform_data.cluster_guard]
}

run "a_different_pool_stops_the_plan" {
  command   = plan
  state_key = "deployed"

  variables {
    agents_type = null

    node_pools = {
      work = {
        name                   = "new"
        create_before_destroy  = false
        vm_size                = "Standard_D4s_v5"
        node_count             = 1
        os_sku                 = "AzureLinux"
        priority               = "Spot"
        eviction_policy        = "Deallocate"
        spot_max_price         = 0.5
        gpu_driver             = "None"
        gpu_instance           = "MIG1g"
        node_public_ip_enabled = true
        node_network_profile   = { node_public_ip_tags = { RoutingPreference = "Microsoft" } }

        capacity_reservation_group_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Compute/capacityReservationGroups/reserved"
        host_group_id                 = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Compute/hostGroups/hosts"
        node_public_ip_prefix_id      = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Network/publicIPPrefixes/nodes"
        proximity_placement_group_id  = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Compute/proximityPlacementGroups/near"
      }
    }
  }

  expect_failures = [terraform_data.pool_guard]
}

run "a_different_workspace_stops_the_plan" {
  command   = plan
  state_key = "deployed"

  variables {
    agents_type                                 = null
    log_analytics_workspace_enabled             = true
    cluster_log_analytics_workspace_name        = "other"
    log_analytics_workspace_resource_group_name = "other"
  }

  expect_failures = [terraform_data.workspace_guard]
}
