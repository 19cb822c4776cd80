# The last record, which comes after the cluster and its pools. It holds the conditions that need all of them planned.
#
# Its input is the faults of inputs_refused.tf that a deployed cluster has when the module first sees it. That cluster
# evidently works, so they are let through. One condition for each map, so that an unknown value hides less.
resource "terraform_data" "refusals" {
  input            = { for group, faults in local.refusals : group => local.cluster_is_being_created ? [] : keys(faults) }
  triggers_replace = plantimestamp()

  lifecycle {
    # One by one, so that they are filled in when this is moved from a keeper.
    ignore_changes = [input.cluster, input.ranges, input.overlaps, input.pools, input.capacity, triggers_replace]

    # This record is as old as the cluster, so a guard that is newer is being replaced with it.
    postcondition {
      condition     = !(local.cluster_is_being_created && terraform_data.cluster_guard.input == plantimestamp()) || jsonencode(self.triggers_replace) == jsonencode(plantimestamp())
      error_message = nonsensitive(sensitive(local.cluster_refusal))
    }

    # guard_pool.tf explains why this is not on the pools. Unlike alltrue, contains finds a false beside an unknown.
    precondition {
      condition     = !contains(values(local.pools_that_hold), false)
      error_message = join("\n\n", [for key, holds in local.pools_that_hold : local.pool_refusals[key] if !holds])
    }

    # Likewise, a postcondition on the credentials would fail on the first plan with azurerm 5.
    precondition {
      condition     = length(local.moved_credentials) == 0
      error_message = join("\n\n", local.moved_credentials)
    }

    precondition {
      condition     = module.rotation.verdict.default_node_pool.holds
      error_message = module.rotation.verdict.default_node_pool.message
    }

    postcondition {
      condition     = length(setsubtract(keys(local.refusals.cluster), self.input.cluster)) == 0
      error_message = nonsensitive(sensitive(join("\n", [for key, message in local.refusals.cluster : message if !contains(self.input.cluster, key)])))
    }

    postcondition {
      condition     = length(setsubtract(keys(local.refusals.ranges), self.input.ranges)) == 0
      error_message = nonsensitive(sensitive(join("\n", [for key, message in local.refusals.ranges : message if !contains(self.input.ranges, key)])))
    }

    postcondition {
      condition     = length(setsubtract(keys(local.refusals.overlaps), self.input.overlaps)) == 0
      error_message = nonsensitive(sensitive(join("\n", [for key, message in local.refusals.overlaps : message if !contains(self.input.overlaps, key)])))
    }

    postcondition {
      condition     = length(setsubtract(keys(local.refusals.pools), self.input.pools)) == 0
      error_message = nonsensitive(sensitive(join("\n", [for key, message in local.refusals.pools : message if !contains(self.input.pools, key)])))
    }

    postcondition {
      condition     = length(setsubtract(keys(local.refusals.capacity), self.input.capacity)) == 0
      error_message = nonsensitive(sensitive(join("\n", [for key, message in local.refusals.capacity : message if !contains(self.input.capacity, key)])))
    }

    # BEGIN pool shared_preconditions, written by `make generate`
    # One block a rule: in a shared one, a value unknown until apply would hide every other change.
    precondition {
      condition     = alltrue(local.pool_verdicts[*].name.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].name : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.pool_verdicts[*].os_sku.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].os_sku : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.pool_verdicts[*].os_type.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].os_type : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.pool_verdicts[*].priority.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].priority : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.pool_verdicts[*].eviction_policy.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].eviction_policy : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.pool_verdicts[*].spot_max_price.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].spot_max_price : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.pool_verdicts[*].gpu_driver.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].gpu_driver : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.pool_verdicts[*].gpu_instance.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].gpu_instance : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.pool_verdicts[*].capacity_reservation_group_id.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].capacity_reservation_group_id : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.pool_verdicts[*].host_group_id.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].host_group_id : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.pool_verdicts[*].proximity_placement_group_id.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].proximity_placement_group_id : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.pool_verdicts[*].node_public_ip_prefix_id.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].node_public_ip_prefix_id : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.pool_verdicts[*].windows_profile_outbound_nat_enabled.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].windows_profile_outbound_nat_enabled : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.pool_verdicts[*].node_network_profile_node_public_ip_tags.holds)
      error_message = join("\n\n", [for rule in local.pool_verdicts[*].node_network_profile_node_public_ip_tags : rule.message if !rule.holds])
    }
    # END
  }
}
