# The extra pools' guard, in the pattern that guard_cluster.tf describes.

locals {
  deployed_pools = merge(
    azurerm_kubernetes_cluster_node_pool.node_pool_create_before_destroy,
    azurerm_kubernetes_cluster_node_pool.node_pool_create_after_destroy,
  )

  pool_tripwires = merge(terraform_data.pool_tripwire_before, terraform_data.pool_tripwire_after)
  pool_swap      = "swap the pool for a new one by changing its name in the same edit"

  # A pool is missing from the state while `terraform import` or a refresh runs before the first apply.
  guarded_pools = {
    for key, pool in local.pool_inputs : key => merge(pool, { deployed = local.deployed_pools[key] })
    if contains(keys(local.deployed_pools), key)
  }
}

module "pool_rules" {
  source   = "./modules/guard-rules"
  for_each = local.guarded_pools

  subject = "pool"
  way_out = local.pool_swap

  rules = {
    name = {
      input    = "node_pools[\"${each.key}\"].name"
      deployed = each.value.deployed.name
      wanted   = can(regex("^${each.value.name}[0-9a-f]{0,4}$", each.value.deployed.name)) ? each.value.deployed.name : each.value.name
      note     = "If this plan could not see the rename, or an earlier swap failed, pass -replace for both the pool and module.<name>.terraform_data.pool_pin[\"${each.key}\"]."
    }
    node_network_profile_node_public_ip_tags = {
      input    = "node_pools[\"${each.key}\"].node_network_profile.node_public_ip_tags"
      deployed = jsonencode(one(each.value.deployed.node_network_profile[*].node_public_ip_tags))
      wanted   = local.pool_choices[each.key].node_public_ip_tags
    }
    windows_profile_outbound_nat_enabled = {
      input    = "node_pools[\"${each.key}\"].windows_profile.outbound_nat_enabled"
      deployed = alltrue(each.value.deployed.windows_profile[*].outbound_nat_enabled)
      wanted   = alltrue(each.value.windows_profile[*].outbound_nat_enabled)
    }

    # BEGIN pool rules, written by `make generate`
    os_sku = {
      input            = "node_pools[\"${each.key}\"].os_sku"
      deployed         = each.value.deployed.os_sku
      wanted           = each.value.os_sku
      null_accepts_any = true
    }
    os_type = {
      input    = "node_pools[\"${each.key}\"].os_type"
      deployed = coalesce(each.value.deployed.os_type, "Linux")
      wanted   = coalesce(each.value.os_type, "Linux")
    }
    priority = {
      input    = "node_pools[\"${each.key}\"].priority"
      deployed = coalesce(each.value.deployed.priority, "Regular")
      wanted   = coalesce(each.value.priority, "Regular")
    }
    eviction_policy = {
      input            = "node_pools[\"${each.key}\"].eviction_policy"
      deployed         = each.value.deployed.eviction_policy
      wanted           = each.value.eviction_policy
      null_accepts_any = true
    }
    spot_max_price = {
      input    = "node_pools[\"${each.key}\"].spot_max_price"
      deployed = coalesce(each.value.deployed.spot_max_price, -1)
      wanted   = coalesce(each.value.spot_max_price, -1)
    }
    gpu_driver = {
      input            = "node_pools[\"${each.key}\"].gpu_driver"
      deployed         = each.value.deployed.gpu_driver
      wanted           = each.value.gpu_driver
      null_accepts_any = true
    }
    gpu_instance = {
      input    = "node_pools[\"${each.key}\"].gpu_instance"
      deployed = each.value.deployed.gpu_instance
      wanted   = each.value.gpu_instance
    }
    capacity_reservation_group_id = {
      input    = "node_pools[\"${each.key}\"].capacity_reservation_group_id"
      deployed = each.value.deployed.capacity_reservation_group_id
      wanted   = each.value.capacity_reservation_group_id
    }
    host_group_id = {
      input    = "node_pools[\"${each.key}\"].host_group_id"
      deployed = each.value.deployed.host_group_id
      wanted   = each.value.host_group_id
    }
    proximity_placement_group_id = {
      input    = "node_pools[\"${each.key}\"].proximity_placement_group_id"
      deployed = each.value.deployed.proximity_placement_group_id
      wanted   = each.value.proximity_placement_group_id
    }
    node_public_ip_prefix_id = {
      input    = "node_pools[\"${each.key}\"].node_public_ip_prefix_id"
      deployed = each.value.deployed.node_public_ip_prefix_id
      wanted   = each.value.node_public_ip_prefix_id
    }
    # END
  }
}

resource "terraform_data" "pool_tripwire_before" {
  for_each = toset([for key, pool in var.node_pools : key if pool.create_before_destroy])

  input = plantimestamp()

  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [azurerm_kubernetes_cluster_node_pool.node_pool_create_before_destroy[each.key].id]
  }
}

resource "terraform_data" "pool_tripwire_after" {
  for_each = toset([for key, pool in var.node_pools : key if !pool.create_before_destroy])

  input = plantimestamp()

  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [azurerm_kubernetes_cluster_node_pool.node_pool_create_after_destroy[each.key].id]
  }
}

resource "terraform_data" "pool_guard" {
  for_each = { for key, rules in module.pool_rules : key => rules.verdict }

  input = plantimestamp()

  # A new pin means that the pool is replaced on purpose.
  triggers_replace = local.pool_pin_ids[each.key]

  lifecycle {
    ignore_changes = [input]

    postcondition {
      condition = local.pool_tripwires[each.key].input != plantimestamp() || self.input == plantimestamp()
      error_message = format(
        local.replacement_refusal,
        "pool node_pools[\"${each.key}\"]",
        "replace the pool on purpose by adding -replace='module.<name>.terraform_data.pool_pin[\"${each.key}\"]'",
      )
    }

    # BEGIN pool preconditions, written by `make generate`
    # One block a rule: in a shared one, a value unknown until apply would hide every other change.
    precondition {
      condition     = each.value.name.holds
      error_message = each.value.name.message
    }

    precondition {
      condition     = each.value.os_sku.holds
      error_message = each.value.os_sku.message
    }

    precondition {
      condition     = each.value.os_type.holds
      error_message = each.value.os_type.message
    }

    precondition {
      condition     = each.value.priority.holds
      error_message = each.value.priority.message
    }

    precondition {
      condition     = each.value.eviction_policy.holds
      error_message = each.value.eviction_policy.message
    }

    precondition {
      condition     = each.value.spot_max_price.holds
      error_message = each.value.spot_max_price.message
    }

    precondition {
      condition     = each.value.gpu_driver.holds
      error_message = each.value.gpu_driver.message
    }

    precondition {
      condition     = each.value.gpu_instance.holds
      error_message = each.value.gpu_instance.message
    }

    precondition {
      condition     = each.value.capacity_reservation_group_id.holds
      error_message = each.value.capacity_reservation_group_id.message
    }

    precondition {
      condition     = each.value.host_group_id.holds
      error_message = each.value.host_group_id.message
    }

    precondition {
      condition     = each.value.proximity_placement_group_id.holds
      error_message = each.value.proximity_placement_group_id.message
    }

    precondition {
      condition     = each.value.node_public_ip_prefix_id.holds
      error_message = each.value.node_public_ip_prefix_id.message
    }

    precondition {
      condition     = each.value.windows_profile_outbound_nat_enabled.holds
      error_message = each.value.windows_profile_outbound_nat_enabled.message
    }

    precondition {
      condition     = each.value.node_network_profile_node_public_ip_tags.holds
      error_message = each.value.node_network_profile_node_public_ip_tags.message
    }
    # END
  }
}
