# Turns each entry of var.node_pools into the arguments of its resource.

locals {
  spot_label = "kubernetes.azure.com/scalesetpriority"

  # A function walks its whole argument, so a loop must not call keys().
  pool_keys = keys(var.node_pools)

  # The entries as written, with each older spelling folded into the current one.
  pool_inputs = {
    for key, pool in var.node_pools : key => merge(pool, {
      auto_scaling_enabled    = coalesce(pool.auto_scaling_enabled, pool.enable_auto_scaling, false)
      host_encryption_enabled = pool.host_encryption_enabled != null ? pool.host_encryption_enabled : pool.enable_host_encryption
      node_public_ip_enabled  = pool.node_public_ip_enabled != null ? pool.node_public_ip_enabled : pool.enable_node_public_ip
      pod_subnet_id           = pool.pod_subnet != null ? pool.pod_subnet.id : pool.pod_subnet_id
      vnet_subnet_id          = pool.vnet_subnet != null ? pool.vnet_subnet.id : pool.vnet_subnet_id
    })
  }

  # cluster_values.tf explains the defaults. A Spot pool takes neither max_surge nor max_unavailable.
  pool_upgrade_settings = {
    for key, pool in var.node_pools : key => pool.upgrade_settings == null && !var.default_upgrade_settings_enabled ? [] : [{
      max_surge                     = pool.upgrade_settings != null ? pool.upgrade_settings.max_surge : local.pool_pins[key].priority == "Spot" ? null : local.upgrade_defaults.max_surge
      max_unavailable               = one(pool.upgrade_settings[*].max_unavailable)
      node_soak_duration_in_minutes = one(pool.upgrade_settings[*].node_soak_duration_in_minutes)
      drain_timeout_in_minutes      = coalesce(one(pool.upgrade_settings[*].drain_timeout_in_minutes), 0) != 0 ? pool.upgrade_settings.drain_timeout_in_minutes : local.upgrade_defaults.drain_timeout_in_minutes
      undrainable_node_behavior     = one(pool.upgrade_settings[*].undrainable_node_behavior) != null ? pool.upgrade_settings.undrainable_node_behavior : local.upgrade_defaults.undrainable_node_behavior
    }]
  }

  pools = {
    for key, pool in local.pool_inputs : key => merge(
      pool,
      {
        # Azure allows 12 characters, or 6 on Windows, so a long name gets a shorter suffix. A second attempt
        # to create a pool has the same pin, and so finds the first attempt's pool instead of adding another.
        name = local.colliding_names[key] != null ? local.colliding_names[key] : !pool.create_before_destroy || pool.exact_name ? pool.name : join("", [
          pool.name, substr(md5(local.pool_pins[key].id), 0, max(0, min(4, (pool.os_type == "Windows" ? 6 : 12) - length(pool.name)))),
        ])

        node_count = !pool.auto_scaling_enabled ? pool.node_count : local.starting_counts[key] == null ? null : (
          max(coalesce(pool.min_count, 0), min(local.starting_counts[key], coalesce(pool.max_count, local.starting_counts[key])))
        )

        # cluster_values.tf explains this.
        orchestrator_version = var.automatic_channel_upgrade != "patch" || pool.orchestrator_version == null ? pool.orchestrator_version : (
          anytrue([for live in local.in_azure[key].pool[*] : startswith(live.orchestrator_version, "${pool.orchestrator_version}.")]) ? null : pool.orchestrator_version
        )

        # Only Linux pools can change their image in place.
        os_sku = local.pool_pins[key].os_type == "Windows" ? local.pool_pins[key].os_sku : startswith(coalesce(pool.os_sku, "unset"), "Windows") ? null : pool.os_sku

        node_network_profile = pool.node_network_profile == null || pool.create_before_destroy || var.full_node_network_profile_enabled ? pool.node_network_profile : {
          allowed_host_ports             = null
          application_security_group_ids = null
          node_public_ip_tags            = one(pool.node_network_profile[*].node_public_ip_tags)
        }

        # Azure adds these to every Spot pool, so leaving them out would be a diff that never settles.
        node_taints = local.pool_pins[key].priority == "Spot" && pool.spot_taint_enabled ? distinct(concat(coalesce(pool.node_taints, []), ["${local.spot_label}=spot:NoSchedule"])) : pool.node_taints
        node_labels = local.pool_pins[key].priority == "Spot" && pool.spot_taint_enabled && pool.node_labels != null ? merge(pool.node_labels, { (local.spot_label) = "spot" }) : pool.node_labels

        tags = merge(var.node_pools_inherit_tags ? var.tags : null, pool.tags, length(local.ignored_tag_keys) == 0 ? {} : {
          for name, value in merge(local.in_azure[key].pool[*].tags...) : name => value if contains(local.ignored_tag_keys, lower(name))
        })

        # A swap is planned as an update first, in which the provider holds the new upgrade settings to the old, ignored
        # priority. It skips unknown settings, so they wait for the signal, which is unknown in a swap.
        upgrade_settings = [for settings in local.pool_upgrade_settings[key] : settings if local.pool_is_swapped[key] ? length(local.fired) > 0 : true]
      },
      { for name in ["eviction_policy", "host_group_id"] : name => [pool[name], local.unset.true][pool[name] == null ? 1 : 0] if contains(local.pools_in_doubt, key) },
      {
        # Azure itself gives a new cluster's pools the default pool's subnet.
        for name, kept in local.pool_records[key].spelling : name =>
        name != "vnet_subnet_id" || !local.module_is_new ? kept : pool[name] != null || var.vnet_subnet == null ? kept : length(local.live_namesakes[key]) == 0 ? null : kept
      },
    )
  }

  # The provider rotates a pool over letter case, and over a subnet that Azure filled in. So a pool is
  # sent its deployed spelling, and with no subnet of its own the one that it has, or the default pool's.
  # Earlier releases kept the first spelling in the pin.
  pool_spellings = {
    for key, pool in local.pool_inputs : key => {
      for name in ["pod_subnet_id", "snapshot_id", "vm_size", "vnet_subnet_id"] : name => (
        pool[name] == null ? (
          name != "vnet_subnet_id" || var.vnet_subnet == null ? null :
          local.in_azure[key].pool == null ? var.vnet_subnet.id : one(compact(local.in_azure[key].pool[*].vnet_subnet_id))
        ) :
        local.pool_entry_is_new[key] && !local.cluster_is_adopted ? pool[name] :
        lower(jsonencode(try(local.pool_pins[key].spelling[name], null))) == lower(jsonencode(pool[name])) ? try(local.pool_pins[key].spelling[name], null) :
        concat([for live in local.in_azure[key].pool[*] : lookup(live, name, "") if lower(jsonencode(lookup(live, name, ""))) == lower(jsonencode(pool[name]))], [pool[name]])[0]
      )
    }
  }
}

# Keeps those values until one really changes, so that a deferred look-up cannot make them unknown.
resource "terraform_data" "pool_spelling" {
  for_each = local.pool_inputs

  input            = { planned_at = plantimestamp(), values = local.pool_spellings[each.key] }
  triggers_replace = lower(jsonencode([each.value.pod_subnet_id, each.value.snapshot_id, each.value.vm_size, each.value.vnet_subnet_id]))

  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [terraform_data.pool_name_tracker[each.key].output[1]]
  }
}
