# Tags that something else owns. ignore_changes cannot take keys from an input, so their live values
# are looked up and sent back.

locals {
  tagged_resource_types = [
    "Microsoft.ContainerService/managedClusters",
    "Microsoft.OperationalInsights/workspaces",
  ]

  ignored_tag_keys = [for key in var.ignored_tag_keys : lower(key)]

  # The owned tags of each live resource, by "<resource group>/providers/<type>/<name>" in lower case.
  policy_tags = {
    for found in flatten([for list in data.azurerm_resources.tagged : list.resources]) :
    regex("/resourcegroups/(.*)", lower(found.id))[0] => {
      for key, value in found.tags : key => value if contains(local.ignored_tag_keys, lower(key))
    }
  }

  cluster_path = lower("${var.resource_group_name}/providers/Microsoft.ContainerService/managedClusters/${local.cluster_name}")

  cluster_policy_tags = merge([
    for path, tags in local.policy_tags : tags
    if var.cluster_name_random_suffix ? replace(path, "/[0-9a-f]{4}$/", "") == local.cluster_path : path == local.cluster_path
  ]...)

  workspace_policy_tags = merge([
    for path, tags in local.policy_tags : tags
    if path == lower("${local.workspace_resource_group_name}/providers/Microsoft.OperationalInsights/workspaces/${local.workspace_name}")
  ]...)
}

# A list by type finds nothing before the first apply, where a look-up by name or group would fail.
data "azurerm_resources" "tagged" {
  for_each = toset(length(var.ignored_tag_keys) > 0 ? local.tagged_resource_types : [])

  type = each.key
}

# The same for the companions.

locals {
  tagged_companion_types = {
    solution         = local.creates_solution ? "Microsoft.OperationsManagement/solutions" : null
    rule             = local.creates_collection_rule || var.managed_prometheus != null ? "Microsoft.Insights/dataCollectionRules" : null
    endpoint         = var.managed_prometheus != null ? "Microsoft.Insights/dataCollectionEndpoints" : null
    rule_group       = var.managed_prometheus != null ? "Microsoft.AlertsManagement/prometheusRuleGroups" : null
    action_group     = var.alerts != null ? "Microsoft.Insights/actionGroups" : null
    alert            = var.alerts != null ? "Microsoft.Insights/metricAlerts" : null
    private_endpoint = length(var.private_endpoints) > 0 ? "Microsoft.Network/privateEndpoints" : null
  }

  # The owned tags of each live resource, by its kind and then "<resource group>/<name>" in lower case.
  companion_policy_tags = {
    for kind, list in data.azurerm_resources.tagged_companions : kind => {
      for found in list.resources : lower("${split("/", found.id)[4]}/${found.name}") => {
        for key, value in found.tags : key => value if contains(local.ignored_tag_keys, lower(key))
      }
    }
  }
}

data "azurerm_resources" "tagged_companions" {
  for_each = length(var.ignored_tag_keys) == 0 ? {} : { for kind, type in local.tagged_companion_types : kind => type if type != null }

  type = each.value
}
