# Which pool in Azure belongs to each entry of node_pools, when an entry is swapped, and how many nodes a new pool starts with.

locals {
  # What Azure may call each pool, by its deployed os_type: its name, or its name with a suffix. A pool
  # keeps the name that it has, whatever exact_name says now.
  pool_name_patterns = {
    for key, pool in var.node_pools : key => {
      for os_type, limit in { Linux = 12, Windows = 6 } : os_type => "^${pool.name}([0-9a-f]{${max(0, min(4, limit - length(pool.name)))}})?$"
    }
  }

  live_extra_pools = [for pool in local.live_pools : pool if pool.name != local.cluster_pin.agents_pool_name]
  live_namesakes = {
    for key, patterns in local.pool_name_patterns : key => [
      for pool in local.live_extra_pools : pool if length(regexall(lookup(patterns, pool.os_type, patterns.Linux), pool.name)) > 0
    ]
  }

  # For each extra pool in Azure, the entries whose name fits it.
  live_claims = merge({ for pool in local.live_extra_pools : pool.name => [] }, transpose({ for key, pools in local.live_namesakes : key => pools[*].name }))

  in_azure = {
    for key, pools in local.live_namesakes : key => {
      # Null if the pool is not in Azure, or cannot be told from another of the same name.
      pool = length(pools) == 1 ? pools[0] : null

      # Entries may share a name, and then some of them have no pool while there are fewer pools than entries.
      is_live   = anytrue([for pool in pools : length(pools) >= length(local.live_claims[pool.name])])
      is_absent = local.look_ups_are_postponed || local.cluster_is_being_created ? false : length(pools) == 0

      # After a rotation that could not create the pool again, its nodes are in the temporary pool.
      temporary_counts = [for live in local.live_extra_pools : live.count if live.name == var.node_pools[key].temporary_name_for_rotation]
    }
  }

  # Neither an entry's one pool nor a temporary one.
  spare_pools = [
    for settled in [compact(concat([var.temporary_name_for_rotation], [for pool in var.node_pools : pool.temporary_name_for_rotation], [for live in local.in_azure : live.pool.name if live.pool != null]))] :
    [for pool in local.live_extra_pools : pool if !contains(settled, pool.name)]
  ][0]
}

# A pin is new when the name was edited, and cannot show the old name. So the pool that is swapped out is found among the
# spare ones, and the pin keeps them: while fewer of them are gone than that plan had swaps, a missing pool is a swap to try again.

locals {
  # An index past the end of a list goes from absent to unknown when the list is unknown, which fires replace_triggered_by.
  # Both are the same after the apply, so the next plan is empty.
  fired = split(",", uuid() != "" ? "signal" : "")
  quiet = tolist(["signal"])

  pool_starts_swap = { for key, live in local.in_azure : key => live.is_absent && !local.pool_entry_is_new[key] ? length(local.spare_pools) > 0 : false }

  # What a new pin notes of Azure.
  pool_findings = {
    for key, pool in local.pool_inputs : key => {
      adopted             = local.in_azure[key].is_live
      predecessors        = compact(local.pool_starts_swap[key] ? local.spare_pools[*].name : [])
      swaps               = length([for starts in local.pool_starts_swap : starts if starts])
      swap                = local.pool_starts_swap[key] ? local.fired : local.quiet
      has_hidden_settings = local.digests.extra[key].has_hidden_settings

      # The running count of the pool that this one stands in for. An entry that is new stands in for none, unless it is imported.
      node_count = one([for count in [max(-1, concat(
        local.in_azure[key].is_live ? local.live_namesakes[key][*].count : [],

        # The spare pools that look like the entry, or else all of them.
        !local.pool_starts_swap[key] ? [] : coalescelist(
          [for spare in local.spare_pools : spare.count if spare.min_count == pool.min_count && spare.max_count == pool.max_count && length(setsubtract(values(coalesce(pool.node_labels, {})), values(spare.node_labels))) == 0],
          local.spare_pools[*].count,
        ),
      )...)] : count if count >= 0])
    }
  }

  pool_is_swapped = {
    for key, pin in local.pool_pins : key => !local.in_azure[key].is_absent ? false :
    length(setsubtract(pin.predecessors, keys(local.live_claims))) < min(pin.swaps, length(pin.predecessors))
  }
}

# The count belongs to the autoscaler, so it is sent only for a pool that may be about to be created.

locals {
  # The look-up cannot tell a pool whose creation failed from one that it leaves out, but the pool's postcondition can.
  recalls_count = {
    for key, pool in local.pool_inputs : key => !contains(local.missing_pools, key) ? false : (
      pool.auto_scaling_enabled && local.cluster_is_listed && length(local.in_azure[key].temporary_counts) == 0 &&
      (local.pool_pins[key].node_count != null || pool.initial_node_count != null)
    )
  }

  cluster_is_adopted = local.module_is_new && !local.has_new_defaults

  starting_counts = {
    for key, pool in local.pool_inputs : key => (
      local.pool_entry_is_new[key] ? (pool.initial_node_count == null || local.cluster_is_adopted ? null : local.in_azure[key].is_live ? null : pool.initial_node_count) :
      local.pool_pins[key].is_new && !local.in_azure[key].is_absent || local.pool_is_swapped[key] || local.recalls_count[key] ? try(coalesce(local.pool_pins[key].node_count, pool.initial_node_count), null) :
      local.in_azure[key].is_absent ? one(local.in_azure[key].temporary_counts) : null
    ) if pool.auto_scaling_enabled
  }
}
