# What the cluster has in Azure. A resource's arguments cannot read its own deployed values, so the module looks them up.
# A look-up may be postponed, and the subscription's list may lag by minutes. Either may stop a plan, and neither
# may destroy anything.

# The subscription's list. It is the only look-up that does not fail when there is no cluster.

locals {
  cluster_path = lower("/resourceGroups/${var.resource_group_name}/providers/Microsoft.ContainerService/managedClusters/${local.cluster_name}")
  listed_clusters = [
    for found in data.azurerm_resources.clusters.resources : found
    if endswith(var.cluster_name_random_suffix ? replace(lower(found.id), "/[0-9a-f]{4}$/", "") : lower(found.id), local.cluster_path)
  ]

  # Terraform postpones every look-up while something in the module's depends_on has a change. A postponed look-up shows
  # its arguments as written, and azurerm drops a null tag when it reads. So this is known while planning.
  look_ups_are_postponed = try(length(data.azurerm_resources.clusters.required_tags), 0) > 0

  cluster_is_listed = local.look_ups_are_postponed ? false : length(local.listed_clusters) > 0

  searched_names = nonsensitive(sensitive(sha1(jsonencode([
    local.cluster_path, local.creates_workspace ? local.workspace_path : "", [for pool in var.node_pools : pool.name],
  ]))))
}

data "azurerm_resources" "clusters" {
  # A look-up cannot be searched for a name that is unknown, so that postpones it too.
  type          = local.searched_names != "" ? "Microsoft.ContainerService/managedClusters" : ""
  required_tags = { postponed = null }
}

# The look-up for the extra pools and the guards that come after the cluster, unless one was made before it.

locals {
  # Each reference to a resource decodes its state again, so most go through these.
  cluster = azurerm_kubernetes_cluster.main

  # An import or a refresh of a state that lacks the cluster makes neither look-up.
  live_cluster = concat(data.azurerm_kubernetes_cluster.before, data.azurerm_kubernetes_cluster.after, [
    { agent_pool_profile = [], api_server_authorized_ip_ranges = [], kubernetes_version = "", network_profile = [], oms_agent = [], tags = {} },
  ])[0]

  # One of the two prefixes is always unset. azurerm plans it as null for a creation or a replacement, and reads it
  # back as "", so this is true only while planning one.
  cluster_is_being_created = nonsensitive(sensitive(local.cluster.dns_prefix == null || local.cluster.dns_prefix_private_cluster == null))

  # Every pool in Azure, the default one included. A real cluster has one, so none means "not known".
  live_pools = local.cluster_is_being_created ? [] : local.live_cluster.agent_pool_profile
}

# It waits for a new cluster's id. Naming the resource here would make it wait for every update too.
data "azurerm_kubernetes_cluster" "after" {
  count = local.looks_before ? 0 : 1

  name                = local.cluster.id != "" ? local.cluster.name : ""
  resource_group_name = local.cluster.resource_group_name
}

# The look-up for the cluster's own arguments and guard. It fails on a cluster that does not exist, so it runs
# only for the inputs that need it, and only if there is reason to expect a cluster.

locals {
  follows_azure     = var.automatic_channel_upgrade == "patch" || length(var.ignored_tag_keys) > 0
  needs_look_before = local.follows_azure || var.temporary_name_for_rotation != null || local.default_pool_autoscaled
  looks_before      = !local.needs_look_before ? false : local.records_are_missing ? false : local.cluster_is_expected
  pools_before      = flatten(data.azurerm_kubernetes_cluster.before[*].agent_pool_profile)

  cluster_is_expected = local.look_ups_are_postponed ? !local.module_is_new : length(local.listed_clusters) == 1 && !local.cluster_is_rebuilt

  live_default_pool = one([for pool in local.pools_before : pool if pool.name == local.cluster_pin.agents_pool_name])
}

data "azurerm_kubernetes_cluster" "before" {
  count = local.looks_before ? 1 : 0

  name                = try(local.listed_clusters[0].name, local.cluster_name)
  resource_group_name = var.resource_group_name
}

# `terraform import` and a refresh plan nothing, so the records that a state lacks are unknown to them, and no count may depend
# on one. They also skip a look-up whose argument is unknown. These two look for nothing: they only show whether that happens.

locals {
  needs_probes        = nonsensitive(sensitive(local.needs_look_before || local.supplied_rule_is_unset))
  records_are_missing = local.needs_probes ? !contains(keys(data.azurerm_resources.probe), "records") : false

  # A new record's id postpones the probe. So this is false again when the cluster's postconditions are repeated after the apply.
  plans_default_pool_edit = local.look_ups_are_postponed ? false : try(length(data.azurerm_resources.probe["records"].required_tags), 0) > 0
  probed_records          = [local.module_is_new, local.records_are_new, local.searched_names, terraform_data.default_pool_rotation[*].id, terraform_data.default_pool_update[*].id]
}

data "azurerm_resources" "probe" {
  for_each = toset(local.needs_probes ? ["constant", "records"] : [])

  name          = sha1(each.key == "records" ? jsonencode(local.probed_records) : each.key)
  required_tags = { postponed = null }
}
