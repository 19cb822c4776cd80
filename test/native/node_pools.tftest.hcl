# The entries of node_pools, and the versions of all pools.

mock_provider "azurerm" {}

variables {
  agents_size                     = "Standard_D2s_v5"
  msi_auth_for_monitoring_enabled = true
  prefix                          = "test"
  location                        = "westeurope"
  resource_group_name             = "rg"
}

run "names_must_suit_azure" {
  command = plan

  variables {
    prefix     = ""
    node_pools = { work = { name = "Work-1", vm_size = "Standard_D4s_v5", node_count = 1 } }
  }

  expect_failures = [var.prefix, var.node_pools]
}

run "an_entry_must_be_consistent" {
  command = plan

  variables {
    network_plugin      = "azure"
    network_plugin_mode = "overlay"
    node_pools = {
      twice    = { name = "twice", vm_size = "Standard_D4s_v5", node_count = 1, host_encryption_enabled = true, enable_host_encryption = false }
      inverted = { name = "inverted", vm_size = "Standard_D4s_v5", auto_scaling_enabled = true, min_count = 5, max_count = 3 }
      sizeless = { name = "sizeless", vm_size = "Standard_D4s_v5" }
      surge    = { name = "surge", vm_size = "Standard_D4s_v5", node_count = 1, upgrade_settings = {} }
      image    = { name = "image", vm_size = "Standard_D4s_v5", node_count = 1, os_sku = "Windows2022" }
      enclave  = { name = "enclave", vm_size = "Standard_DC2s_v2", node_count = 1 }
    }
  }

  expect_failures = [terraform_data.pool_pin]
}

run "a_pool_cannot_be_newer_or_much_older_than_the_control_plane" {
  command = plan

  variables {
    kubernetes_version   = "1.33"
    orchestrator_version = "1.34"
    node_pools           = { old = { name = "old", vm_size = "Standard_D4s_v5", node_count = 1, orchestrator_version = "1.29" } }
  }

  expect_failures = [azurerm_kubernetes_cluster.main]
}
