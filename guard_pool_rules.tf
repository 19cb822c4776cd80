# One row for each argument that azurerm cannot change on a deployed pool. The pools ignore those arguments, so their
# attributes hold the deployed values even during a plan. guard_last.tf has the conditions.

locals {
  deployed_pools = merge(
    azurerm_kubernetes_cluster_node_pool.node_pool_create_before_destroy,
    azurerm_kubernetes_cluster_node_pool.node_pool_create_after_destroy,
  )

  # A list of one, or none while the pool is being created. It is also missing from the state while `terraform import`
  # or a refresh runs before the first apply.
  deployed_pool = merge({ for key in local.pool_keys : key => [] }, {
    for key, pool in local.deployed_pools : key => [for deployed in [pool] : deployed if nonsensitive(sensitive(pool.eviction_policy == null ? false : pool.host_group_id != null))]
  })

  pool_swap = "swap the pool for a new one by changing its name in the same edit"

  pool_verdicts = [for rules in module.pool_rules : rules.verdict if length(rules.verdict) > 0]
}

module "pool_rules" {
  source   = "./modules/guard-rules"
  for_each = local.pool_inputs

  subject = "pool"
  way_out = local.pool_swap

  rules = merge([for deployed in local.deployed_pool[each.key] : {
    name = {
      input    = "node_pools[\"${each.key}\"].name"
      deployed = deployed.name
      wanted   = length(regexall(local.pool_name_patterns[each.key][deployed.os_type == "Windows" ? "Windows" : "Linux"], deployed.name)) > 0 ? deployed.name : each.value.name
      message = join("\n", (local.look_ups_are_postponed ? false : local.in_azure[each.key].is_live) ? concat([
        "node_pools[\"${each.key}\"].name differs from the deployed pool, which has \"${deployed.name}\". It cannot be swapped, because Azure already has a pool \"${join("\" and \"", local.live_namesakes[each.key][*].name)}\".",
        "Choose another node_pools[\"${each.key}\"].name. If a failed swap left that pool behind, delete it instead, and apply again:",
        ], formatlist("`${local.az_delete_pool}`", local.cluster.name, local.live_namesakes[each.key][*].name)) : [
        "node_pools[\"${each.key}\"].name differs from the deployed pool, which has \"${deployed.name}\", and this plan cannot swap the pool.",
        "Set node_pools[\"${each.key}\"].name to \"${deployed.name}\". To swap it, apply that first, and edit the name afterwards.",
      ])
    }
    node_network_profile_node_public_ip_tags = {
      input    = "node_pools[\"${each.key}\"].node_network_profile.node_public_ip_tags"
      deployed = jsonencode(one(deployed.node_network_profile[*].node_public_ip_tags))
      wanted   = local.pool_choices[each.key].node_public_ip_tags
    }
    windows_profile_outbound_nat_enabled = {
      input    = "node_pools[\"${each.key}\"].windows_profile.outbound_nat_enabled"
      deployed = alltrue(deployed.windows_profile[*].outbound_nat_enabled)
      wanted   = alltrue(each.value.windows_profile[*].outbound_nat_enabled)
    }

    # BEGIN pool rules, written by `make generate`
    os_sku = {
      input            = "node_pools[\"${each.key}\"].os_sku"
      deployed         = deployed.os_sku
      wanted           = each.value.os_sku
      null_accepts_any = true
    }
    os_type = {
      input    = "node_pools[\"${each.key}\"].os_type"
      deployed = coalesce(deployed.os_type, "Linux")
      wanted   = coalesce(each.value.os_type, "Linux")
    }
    priority = {
      input    = "node_pools[\"${each.key}\"].priority"
      deployed = coalesce(deployed.priority, "Regular")
      wanted   = coalesce(each.value.priority, "Regular")
    }
    eviction_policy = {
      input            = "node_pools[\"${each.key}\"].eviction_policy"
      deployed         = deployed.eviction_policy
      wanted           = each.value.eviction_policy
      null_accepts_any = true
    }
    spot_max_price = {
      input    = "node_pools[\"${each.key}\"].spot_max_price"
      deployed = coalesce(deployed.spot_max_price, -1)
      wanted   = coalesce(each.value.spot_max_price, -1)
    }
    gpu_driver = {
      input            = "node_pools[\"${each.key}\"].gpu_driver"
      deployed         = deployed.gpu_driver
      wanted           = each.value.gpu_driver
      null_accepts_any = true
    }
    gpu_instance = {
      input    = "node_pools[\"${each.key}\"].gpu_instance"
      deployed = deployed.gpu_instance
      wanted   = each.value.gpu_instance
    }
    capacity_reservation_group_id = {
      input    = "node_pools[\"${each.key}\"].capacity_reservation_group_id"
      deployed = deployed.capacity_reservation_group_id
      wanted   = each.value.capacity_reservation_group_id
    }
    host_group_id = {
      input    = "node_pools[\"${each.key}\"].host_group_id"
      deployed = deployed.host_group_id
      wanted   = each.value.host_group_id
    }
    proximity_placement_group_id = {
      input    = "node_pools[\"${each.key}\"].proximity_placement_group_id"
      deployed = deployed.proximity_placement_group_id
      wanted   = each.value.proximity_placement_group_id
    }
    node_public_ip_prefix_id = {
      input    = "node_pools[\"${each.key}\"].node_public_ip_prefix_id"
      deployed = deployed.node_public_ip_prefix_id
      wanted   = each.value.node_public_ip_prefix_id
    }
    # END
  }]...)
}
