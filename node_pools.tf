# Turns each entry of var.node_pools into the arguments of its resource.

locals {
  spot_label = "kubernetes.azure.com/scalesetpriority"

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

  # A swap is planned as an update first, in which the provider holds the new upgrade settings to the
  # old, ignored priority. It skips unknown settings, so they wait for the tracker's new output.
  pool_renames = {
    for key, tracker in terraform_data.pool_name_tracker : key => tracker.output
    if contains(keys(var.node_pools), key) ? local.pool_pins[key].planned_at == plantimestamp() && tracker.triggers_replace != plantimestamp() : false
  }

  pools = {
    for key, pool in local.pool_inputs : key => merge(
      pool,
      {
        # Azure allows 12 characters, or 6 on Windows, so a long name gets a shorter suffix.
        suffix_length = pool.create_before_destroy && !pool.exact_name ? min(4, (pool.os_type == "Windows" ? 6 : 12) - length(pool.name)) : 0

        # After the first plan, the count belongs to the autoscaler.
        node_count = !pool.auto_scaling_enabled ? pool.node_count : local.pool_pins[key].planned_at == plantimestamp() ? pool.initial_node_count : null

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

        tags = var.node_pools_inherit_tags ? merge(var.tags, pool.tags) : pool.tags

        upgrade_settings = [
          for settings in local.pool_upgrade_settings[key] : settings
          if contains(keys(local.pool_renames), key) ? length(local.pool_renames[key]) > 0 : true
        ]
      },

      # The provider rotates a pool when one of these changes only in letter case, so the first spelling stays.
      {
        for name, first in local.pool_pins[key].spelling : name =>
        lower(jsonencode(first)) == lower(jsonencode(pool[name])) ? first : pool[name]
      },
    )
  }
}
