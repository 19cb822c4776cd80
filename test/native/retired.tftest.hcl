# Inputs of older releases. test/terragrunt trips each one, through Terragrunt.

mock_provider "azurerm" {}

variables {
  agents_size                     = "Standard_D2s_v5"
  msi_auth_for_monitoring_enabled = true
  prefix                          = "test"
  location                        = "westeurope"
  resource_group_name             = "rg"
}

run "old_inputs_that_agree_pass_and_idle_ones_warn" {
  command = plan

  variables {
    auto_scaling_enabled              = true
    agents_min_count                  = 1
    agents_max_count                  = 3
    only_critical_addons_enabled      = true
    private_cluster_enabled           = true
    role_based_access_control_enabled = true
    rbac_aad_tenant_id                = "22222222-2222-2222-2222-222222222222"
    vnet_subnet                       = { id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/vnet/subnets/nodes" }

    agents_taints                       = ["CriticalAddonsOnly=true:NoSchedule"]
    enable_auto_scaling                 = true
    enable_azure_policy                 = false
    enable_host_encryption              = false
    enable_http_application_routing     = false
    enable_ingress_application_gateway  = false
    enable_kube_dashboard               = false
    enable_log_analytics_workspace      = true
    enable_node_public_ip               = false
    enable_role_based_access_control    = true
    ingress_application_gateway_enabled = false
    net_profile_docker_bridge_cidr      = "172.17.0.1/16"
    network_data_plane                  = "azure"
    public_network_access_enabled       = false
    rbac_aad                            = true
    rbac_aad_client_app_id              = ""
    rbac_aad_managed                    = true
    rbac_aad_server_app_secret          = ""
    storage_profile_disk_driver_version = "v1"
    tracing_tags_enabled                = false
    vnet_subnet_id                      = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/vnet/subnets/nodes"
  }

  expect_failures = [check.retired_inputs]
}

run "an_old_input_that_would_be_lost_stops_the_plan" {
  command = plan

  variables {
    enable_auto_scaling = true
  }

  expect_failures = [azurerm_kubernetes_cluster.main]
}
