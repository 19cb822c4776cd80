# A pod range is fixed once the cluster has one.

mock_provider "azurerm" {
  mock_resource "azurerm_kubernetes_cluster" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/test-aks" }
  }
}

variables {
  prefix                          = "test"
  location                        = "westeurope"
  resource_group_name             = "rg"
  agents_size                     = "Standard_D2s_v5"
  log_analytics_workspace_enabled = false
  net_profile_pod_cidr            = "10.244.0.0/16"
}

run "deploy" {}

run "a_different_pod_range_stops_the_plan" {
  command = plan

  variables {
    net_profile_pod_cidr = "10.240.0.0/16"
  }

  expect_failures = [terraform_data.cluster_guard]
}
