# Written by `make generate` from the root module.

locals {
  cluster = azurerm_kubernetes_cluster.main

  cluster_is_being_created = local.cluster.dns_prefix == null || local.cluster.dns_prefix_private_cluster == null

  live_pools = local.cluster_is_being_created ? [] : data.azurerm_kubernetes_cluster.after.agent_pool_profile
}

data "azurerm_kubernetes_cluster" "after" {
  name                = local.cluster.id != "" ? local.cluster.name : ""
  resource_group_name = local.cluster.resource_group_name
}

locals {
  looks_before = (var.automatic_channel_upgrade == "patch" || length(var.ignored_tag_keys) > 0) || var.oidc_issuer_enabled != true

  cluster_path = lower("/resourceGroups/${var.resource_group_name}/providers/Microsoft.ContainerService/managedClusters/${local.cluster_name}")
  listed_clusters = [
    for found in flatten(data.azurerm_resources.clusters[*].resources) : found
    if endswith(var.cluster_name_random_suffix ? replace(lower(found.id), "/[0-9a-f]{4}$/", "") : lower(found.id), local.cluster_path)
  ]

  listed_cluster_count = (
    !local.looks_before ? 0 :
    length(terraform_data.cluster_absence) == 0 || local.module_is_new ? 0 :
    terraform_data.cluster_absence[0].input != plantimestamp() ? 1 :
    terraform_data.cluster_absence_tracker[0].triggers_replace != plantimestamp() ? 0 :
    length(local.listed_clusters) == 1 ? 1 : 0
  )

  live_default_pool = one([
    for pool in flatten(data.azurerm_kubernetes_cluster.before[*].agent_pool_profile) : pool if pool.name == local.cluster_pin.agents_pool_name
  ])
}

data "azurerm_resources" "clusters" {
  count = local.looks_before ? 1 : 0

  type = "Microsoft.ContainerService/managedClusters"
}

resource "terraform_data" "cluster_absence_tracker" {
  count = 1

  input            = { true = tolist(["checked"]), false = split(",", uuid() != "" ? "checked" : "") }[local.looks_before ? length(local.listed_clusters) == 1 : true]
  triggers_replace = plantimestamp()

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

resource "terraform_data" "cluster_absence" {
  count = 1

  input = plantimestamp()

  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [terraform_data.cluster_absence_tracker[count.index].input[1]]
  }
}

data "azurerm_kubernetes_cluster" "before" {
  count = local.listed_cluster_count

  name                = local.listed_clusters[0].name
  resource_group_name = local.listed_clusters[0].resource_group_name
}
