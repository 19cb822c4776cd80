# Terraform plans a replacement as it does a creation, so a guard normally asks the look-ups whether the resource exists.
# Where they may have missed it, the module sends a null that is marked sensitive, for an argument in ignore_changes.
# A creation keeps that mark. A replacement loses it, because ignore_changes has put the deployed value in its place.

locals {
  # By whether it is marked. A conditional would mark both of its results.
  unset = { false = tostring(null), true = sensitive(tostring(null)) }

  # A new cluster, or an imported one that the list misses or has under another name.
  cluster_is_in_doubt = nonsensitive(sensitive(local.module_is_new && !local.cluster_is_listed))

  unset_prefix = nonsensitive(sensitive(var.dns_prefix_private_cluster == null ? "dns_prefix_private_cluster" : "dns_prefix"))
  prefixes = merge(
    { dns_prefix = local.dns_prefix, dns_prefix_private_cluster = var.dns_prefix_private_cluster },
    { (local.unset_prefix) = local.unset[local.cluster_is_in_doubt] },
  )

  # A pool whose creation failed, one that was deleted, or one that Azure's answer leaves out. The doubt is harmless where
  # the new pool would come first, under the same name, and is sent no count.
  pools_at_risk = [for key, pool in var.node_pools : key if !pool.create_before_destroy || pool.initial_node_count != null]
  missing_pools = [for key in local.pools_at_risk : key if local.in_azure[key].is_absent && !local.pool_pins[key].is_new && !local.pool_is_swapped[key]]

  # A mark that reached the state would come back as the deployed value's, so a pool is in doubt only while planning.
  pools_in_doubt = nonsensitive(sensitive(try(length(data.azurerm_resources.planning[0].required_tags), 0) > 0 ? local.missing_pools : []))
}

# Looks for nothing. Its unknown name postpones it, which live_cluster.tf shows how to tell.
data "azurerm_resources" "planning" {
  count = min(1, length(local.pools_at_risk))

  name          = length(local.missing_pools) > 0 ? uuid() : "none"
  required_tags = { postponed = null }
}
