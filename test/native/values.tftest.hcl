# Inputs that are wrong whatever the others say.

mock_provider "azurerm" {}

variables {
  agents_size                     = "Standard_D2s_v5"
  msi_auth_for_monitoring_enabled = true
  prefix                          = "test"
  location                        = "westeurope"
  resource_group_name             = "rg"
}

run "unknown_choices_are_refused" {
  command = plan

  variables {
    sku_tier                              = "Paid"
    support_plan                          = "Forever"
    identity_type                         = "Magic"
    agents_type                           = "AvailabilitySet"
    agents_pool_undrainable_node_behavior = "Ignore"
    auto_scaler_profile_expander          = "cheapest"
    automatic_channel_upgrade             = "weekly"
    bootstrap_profile                     = { artifact_source = "Mirror" }
    kms_key_vault_network_access          = "Both"
    load_balancer_sku                     = "premium"
    node_provisioning_profile             = { mode = "Sometimes", default_node_pools = "Some" }
    lock                                  = { kind = "ReadOnly" }
  }

  expect_failures = [
    var.sku_tier,
    var.support_plan,
    var.identity_type,
    var.agents_type,
    var.agents_pool_undrainable_node_behavior,
    var.auto_scaler_profile_expander,
    var.automatic_channel_upgrade,
    var.bootstrap_profile,
    var.kms_key_vault_network_access,
    var.load_balancer_sku,
    var.node_provisioning_profile,
    var.lock,
  ]
}

run "empty_and_malformed_values_are_refused" {
  command = plan

  variables {
    agents_count                                = 0
    identity_type                               = null
    http_proxy_config                           = {}
    node_provisioning_profile                   = {}
    green_field_application_gateway_for_ingress = {}
    private_dns_zone_id                         = "example.com"
    log_analytics_solution                      = { id = "" }
    cluster_principal                           = { object_id = "my-app" }
    alerts                                      = {}
  }

  expect_failures = [
    var.agents_count,
    var.identity_type,
    var.http_proxy_config,
    var.node_provisioning_profile,
    var.green_field_application_gateway_for_ingress,
    var.private_dns_zone_id,
    var.log_analytics_solution,
    var.cluster_principal,
    var.alerts,
  ]
}

run "two_spellings_must_agree" {
  command = plan

  variables {
    agents_pool_kubelet_configs  = [{ container_log_max_files = 3, container_log_max_line = 5 }]
    agents_pool_linux_os_configs = [{ transparent_huge_page = "always", transparent_huge_page_enabled = "never" }]
    net_profile_pod_cidr         = "10.244.0.0/16"
    net_profile_pod_cidrs        = ["10.240.0.0/16"]
    net_profile_service_cidr     = "10.0.0.0/16"
    net_profile_service_cidrs    = ["10.1.0.0/16"]

    log_analytics_workspace_local_authentication_disabled = true
    log_analytics_workspace_local_authentication_enabled  = true
  }

  expect_failures = [
    var.agents_pool_kubelet_configs,
    var.agents_pool_linux_os_configs,
    var.net_profile_pod_cidrs,
    var.net_profile_service_cidrs,
    var.log_analytics_workspace_local_authentication_enabled,
  ]
}

run "local_dns_is_refused" {
  command = plan

  variables {
    agents_pool_local_dns_config = { mode = "Required" }
    local_dns_config             = { work = { mode = "Required" } }
  }

  expect_failures = [var.agents_pool_local_dns_config, var.local_dns_config]
}

run "a_role_needs_its_scope" {
  command = plan

  variables {
    create_role_assignment_private_dns_zone = true
    create_role_assignment_kubelet_identity = true
  }

  expect_failures = [var.create_role_assignment_private_dns_zone, var.create_role_assignment_kubelet_identity]
}
