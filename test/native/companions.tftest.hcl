# The opt-in resources beside the cluster.

mock_provider "azurerm" {}

variables {
  agents_size                     = "Standard_D2s_v5"
  msi_auth_for_monitoring_enabled = true
  prefix                          = "test"
  location                        = "westeurope"
  resource_group_name             = "rg"
}

run "companions_need_their_prerequisites" {
  command = plan

  variables {
    log_analytics_workspace_enabled                            = false
    create_monitor_data_collection_rule_for_supplied_workspace = true

    diagnostic_settings = { a = { eventhub_name = "audit" }, b = {}, c = {}, d = {}, e = {}, f = {} }
    private_endpoints   = { hub = { subnet_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/vnet/subnets/endpoints" } }
    role_assignments    = { nameless = { principal_id = "aaaaaaaa-0000-0000-0000-000000000001", namespace = "apps" } }
    flux_configurations = { sourceless = { kustomizations = { all = {} } } }

    managed_prometheus = {
      workspace_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.OperationalInsights/workspaces/logs"
      rule_groups  = { own = [{ expression = "up == 0" }] }
    }
    federated_identity_credentials = {
      "apps/web" = {
        identity_id     = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ManagedIdentity/userAssignedIdentities/cluster"
        namespace       = "apps"
        service_account = "web"
      }
    }
  }

  expect_failures = [
    var.create_monitor_data_collection_rule_for_supplied_workspace,
    var.diagnostic_settings,
    var.private_endpoints,
    var.role_assignments,
    var.flux_configurations,
    var.managed_prometheus,
    var.federated_identity_credentials,
  ]
}

run "flux_is_installed_once" {
  command = plan

  variables {
    extensions          = { gitops = { type = "Microsoft.Flux" } }
    flux_configurations = { apps = { git_repository = { url = "https://git.example.com/apps.git" }, kustomizations = { all = {} } } }
  }

  expect_failures = [var.extensions]
}

run "secrets_need_a_receiver" {
  command = plan

  variables {
    extension_protected_settings = { dapr = { token = "secret" } }
    flux_credentials             = { apps = { https_key = "secret" } }
  }

  expect_failures = [var.extension_protected_settings, var.flux_credentials]
}
