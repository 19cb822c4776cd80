# Written by `make generate` from the root module.

# The cluster's guard. The pools and the workspace follow the same pattern (docs/architecture.md):
#
#   1. ignore_changes hides the fixed arguments, and rules compare each with its input (guard_cluster_rules.tf).
#   2. A postcondition on the resource itself, which no -target leaves out, stops a creation while the resource may exist.
#   3. create_before_destroy makes a replacement under the same name fail before it deletes anything.

locals {
  # What several messages say. Some are patterns for format().
  words = {
    new_cluster = "move to a second cluster beside this one, as docs/guides/second-cluster.md shows.\nOr rebuild the cluster on purpose: run `terraform destroy -target=module.<name>.azurerm_kubernetes_cluster.main -target=module.<name>.terraform_data.cluster_pin`, then apply"
    pin_reset   = "reset the module's record of the cluster by applying with -replace=module.<name>.terraform_data.cluster_pin"

    # The argument that forces the replacement, for each input that has another name or can move in one direction only.
    replacing_arguments = <<-EOT
      default_node_pool.name    agents_pool_name, after the system pool was swapped in Azure
        network_plugin, its mode  network_plugin and network_plugin_mode, once the cluster has "overlay"
        network_data_plane        ebpf_data_plane, once it has "cilium"
        network_policy            network_policy, once it has "cilium" or another engine
        service_principal         client_id and client_secret, once it has a managed identity
        subnet_id                 api_server_subnet_id, once it has an API server subnet
        gmsa                      windows_profile.gmsa, once it has gMSA turned on
    EOT

    # With SUBJECT, ADDRESS and FURTHER_WAYS_OUT.
    replacement = <<-EOT
      This plan would replace the %[1]s. The plan above says why:
      - If it "is tainted", run `terraform untaint 'module.<name>.%[2]s'`.
      - If an argument "forces replacement", its deployed value is on the left. Set the input to that value. If the input is unknown until apply, apply its source first with -target.
      %[3]s.
    EOT

    # With WAY_OUT.
    only_created = "- If it only \"will be created\", %s"

    # With ADDRESS and ID.
    listed = <<-EOT
      Azure lists it and the state lacks it. The list lags by minutes, so after a deletion, plan again later. Otherwise add this beside the module call:

        import {
          to = module.<name>.%s
          id = "%s"
        }
    EOT

    stale_count = "The autoscaler has added nodes to the default pool since the state was refreshed, and this update would remove them. Plan again without -refresh=false."

    # For look-ups that are postponed.
    postponed = "Something in the module's depends_on has a change, or a name is unknown until apply, so Terraform postpones the module's look-ups: apply those first with -target, or leave depends_on out for this apply."
  }

  cluster_may_exist = (
    local.cluster_is_rebuilt ? false :
    local.look_ups_are_postponed ? !local.module_is_new :
    local.cluster_is_listed ? true :
    local.cluster_pin_is_new ? false :

    # The list is searched under the name in the inputs, which may not be the deployed one. Pins of earlier releases have no name.
    try(terraform_data.cluster_pin.input.path, null) != null ? local.cluster_pin.path != local.cluster_path : length(data.azurerm_resources.clusters.resources) > 0
  )

  # The cluster is sent what the pin holds. If the provider would create a cluster from that, then the pin is wrong
  # and the inputs may well be right.
  pinned_plugin_fits = var.network_plugin == null ? true : var.network_plugin == local.cluster_pin.network_plugin || local.cluster_pin.network_plugin == "kubenet" && local.step_taken.overlay
  inputs_off_the_pin = local.cluster_pin_is_new ? [] : compact([
    local.cluster_pin.agents_pool_name == var.agents_pool_name ? null : "agents_pool_name",
    local.pinned_plugin_fits ? null : "network_plugin",
  ])

  # The edits since the first plan that azurerm is known to replace a cluster over.
  replacing_edits = compact([
    one([for policy in ["azure", "calico"] : "- If that argument is network_policy, the deployed cluster has \"${policy}\". Set network_policy back. Another engine needs `az aks update --network-policy none` first, which reimages every node." if local.cluster_pin.steps["${policy}_policy"] && policy != var.network_policy]),
    !local.cluster_choices.load_balancer_profile || local.cluster_pin.load_balancer_profile ? null : "- If it adds load_balancer_profile, the deployed cluster has none. Leave load_balancer_profile_enabled unset. azurerm can edit this profile but not add it. To keep it, add it with `az aks update` first.",
    !local.cluster_choices.nat_gateway_profile || local.cluster_pin.nat_gateway_profile ? null : "- If it adds nat_gateway_profile, the deployed cluster has none. Leave nat_gateway_profile unset. azurerm can edit this profile but not add it. To keep it, add it with `az aks update` first.",
    !local.cluster_choices.windows_profile || local.cluster_pin.windows_profile ? null : "- If it adds windows_profile, the deployed cluster has none. Leave windows_profile unset.",
  ])

  cluster_refusal = format(local.words.replacement, "cluster", "azurerm_kubernetes_cluster.main", join("\n", concat(
    ["  ${trimspace(local.words.replacing_arguments)}"],
    local.replacing_edits,
    [
      format(local.words.only_created, local.look_ups_are_postponed ? "the module cannot see that it is gone. ${local.words.postponed}" : local.cluster_is_listed ? format(local.words.listed, "azurerm_kubernetes_cluster.main", replace(local.listed_clusters[0].id, "/resourcegroups/", "resourceGroups")) : "${local.words.pin_reset}."),
      "Or ${local.words.new_cluster}",
    ],
  )))

  # A rebuilt cluster that the list still shows would get a deployed cluster's defaults.
  guess_is_stale = local.cluster_pin_is_new && !local.has_new_defaults && length(local.inputs_left_to_the_guess) > 0

  # What the cluster's postcondition says, if the provider plans to create it and if not.
  cluster_verdict = {
    created = {
      holds = local.cluster_may_exist ? false : length(local.inputs_off_the_pin) == 0 && !local.guess_is_stale
      message = nonsensitive(sensitive(
        length(local.inputs_off_the_pin) > 0 ? "The module's record of the cluster is out of date for ${join(" and ", local.inputs_off_the_pin)}. That happens when the cluster is rebuilt, or changed outside Terraform.\nTo go on, ${local.words.pin_reset}. The reset itself changes nothing in Azure." :
        local.cluster_may_exist || local.cluster_is_in_doubt ? local.cluster_refusal :
        "Azure's list still shows the old cluster, so the module cannot tell which defaults the new one should get. The list lags by minutes: plan again later. Or give a value for ${join(" and ", local.inputs_left_to_the_guess)}."
      ))
    }
    deployed = {
      holds   = !(local.cluster_pin_is_new && local.look_ups_are_postponed)
      message = "The module has to look at a deployed cluster before it records it. ${local.words.postponed}"
    }

    # Without the look-up before the cluster, only the guards after it would judge a rotation, and -target leaves those out.
    unlisted = {
      holds   = !local.plans_default_pool_edit || local.records_are_new || local.cluster_is_listed || var.temporary_name_for_rotation == null ? true : !local.default_pool_record_is_new && !local.default_pool_ids_are_new
      message = "This plan may rotate the default pool, and Azure's list does not show the cluster, so the module cannot see its pools. The list lags by minutes: plan again later."
    }
  }
}

# azurerm sends the count in the state with every update of the default pool. With -refresh=false, that may be an old one.
# This record shows an edit to the cluster's own postcondition, and the tripwire below shows every update to cluster_guard.
resource "terraform_data" "default_pool_update" {
  count = local.default_pool_autoscaled ? 1 : 0

  triggers_replace = sha1(jsonencode([
    merge(local.default_pool, { node_count = null }), merge(var.agents_inherit_tags ? var.tags : null, var.agents_tags), var.agents_labels,
    var.agents_workload_runtime, var.orchestrator_version, var.os_sku, var.scale_down_mode, var.temporary_name_for_rotation,
  ]))
}

resource "terraform_data" "default_pool_update_tripwire" {
  count = local.default_pool_autoscaled ? 1 : 0

  input = plantimestamp()

  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [azurerm_kubernetes_cluster.main.default_node_pool]
  }
}

# Holds the rules. It is also replaced with the cluster, which guard_last.tf looks for: that needs no list, and so
# stops a replacement while the list lags. triggers_replace holds the old triggers when it was moved from a keeper.
resource "terraform_data" "cluster_guard" {
  input = plantimestamp()

  lifecycle {
    ignore_changes = [input, triggers_replace]
    replace_triggered_by = [
      azurerm_kubernetes_cluster.main.id,
      azurerm_kubernetes_cluster.main.node_provisioning_profile[0].mode,
    ]

    precondition {
      condition     = !local.deployed_defaults.are_checked || var.network_plugin != null ? true : local.deployed_defaults.plugin == local.network_plugin
      error_message = "The cluster is deployed, but Azure's list did not show it, so it would get a new cluster's network. Set network_plugin to ${jsonencode(local.deployed_defaults.are_checked ? local.deployed_defaults.plugin : null)}."
    }

    precondition {
      condition     = !local.deployed_defaults.are_checked || !contains(local.inputs_left_to_the_guess, "msi_auth_for_monitoring_enabled") ? true : coalesce(local.deployed_defaults.insights_identity, local.insights_identity == true) == (local.insights_identity == true)
      error_message = "The module cannot read how the deployed cluster's monitoring agent signs in before it plans the cluster. Set msi_auth_for_monitoring_enabled to ${local.insights_identity != true}, which keeps that."
    }

    postcondition {
      condition     = self.input == plantimestamp() || !local.follows_azure || local.looks_before || local.look_ups_are_postponed || local.cluster_is_being_created ? true : !local.look_up_before_was_needed
      error_message = "Azure's list does not show the cluster, so this plan would undo its patch release or its ignored tags. The list lags by minutes: plan again later."
    }

    precondition {
      condition = !contains(terraform_data.default_pool_update_tripwire[*].input, plantimestamp()) || local.look_ups_are_postponed ? true : alltrue([
        for pool in local.live_pools : pool.count <= local.cluster.default_node_pool[0].node_count if pool.name == local.cluster_pin.agents_pool_name
      ])
      error_message = !local.cluster_is_in_doubt ? local.words.stale_count : "Azure's list does not show the cluster, so this plan would give its default pool a new cluster's node count. The list lags by minutes: plan again later."
    }

    precondition {
      condition     = !local.first_plan_drops_workspace
      error_message = format(local.workspace_loss, " Apply that, and make the change afterwards: the plan then offers a way to keep the workspace.")
    }

    precondition {
      condition     = !local.rbac_enabled || !local.entra_configured || local.rbac_wanted != null ? true : local.cluster.role_based_access_control_enabled
      error_message = "The deployed cluster has no Kubernetes RBAC, so it cannot use the rbac_aad_* inputs. Set role_based_access_control_enabled to false."
    }

    precondition {
      condition     = local.cluster_pin_is_new || var.oidc_issuer_enabled == true ? true : !local.step_is_latched.oidc_issuer || !local.deployed_cluster.issuer
      error_message = local.step_verdict.oidc_issuer.message
    }

    precondition {
      condition     = local.cluster_rules.network_policy.holds
      error_message = local.cluster_rules.network_policy.message
    }

    precondition {
      condition     = local.cluster_rules.agents_pool_name.holds
      error_message = local.cluster_rules.agents_pool_name.message
    }

    precondition {
      condition     = local.cluster_rules.network_plugin.holds
      error_message = local.cluster_rules.network_plugin.message
    }

    # BEGIN cluster preconditions, written by `make generate`
    # One block a rule: in a shared one, a value unknown until apply would hide every other change.
    precondition {
      condition     = local.cluster_rules.cluster_name.holds
      error_message = local.cluster_rules.cluster_name.message
    }

    precondition {
      condition     = local.cluster_rules.resource_group_name.holds
      error_message = local.cluster_rules.resource_group_name.message
    }

    precondition {
      condition     = local.cluster_rules.location.holds
      error_message = local.cluster_rules.location.message
    }

    precondition {
      condition     = local.cluster_rules.edge_zone.holds
      error_message = local.cluster_rules.edge_zone.message
    }

    precondition {
      condition     = local.cluster_rules.node_resource_group.holds
      error_message = local.cluster_rules.node_resource_group.message
    }

    precondition {
      condition     = local.cluster_rules.prefix.holds
      error_message = local.cluster_rules.prefix.message
    }

    precondition {
      condition     = local.cluster_rules.dns_prefix_private_cluster.holds
      error_message = local.cluster_rules.dns_prefix_private_cluster.message
    }

    precondition {
      condition     = local.cluster_rules.private_cluster_enabled.holds
      error_message = local.cluster_rules.private_cluster_enabled.message
    }

    precondition {
      condition     = local.cluster_rules.private_dns_zone_id.holds
      error_message = local.cluster_rules.private_dns_zone_id.message
    }

    precondition {
      condition     = local.cluster_rules.kubelet_identity_client_id.holds
      error_message = local.cluster_rules.kubelet_identity_client_id.message
    }

    precondition {
      condition     = local.cluster_rules.kubelet_identity_object_id.holds
      error_message = local.cluster_rules.kubelet_identity_object_id.message
    }

    precondition {
      condition     = local.cluster_rules.kubelet_identity_user_assigned_identity_id.holds
      error_message = local.cluster_rules.kubelet_identity_user_assigned_identity_id.message
    }

    precondition {
      condition     = local.cluster_rules.role_based_access_control_enabled.holds
      error_message = local.cluster_rules.role_based_access_control_enabled.message
    }

    precondition {
      condition     = local.cluster_rules.admin_username.holds
      error_message = local.cluster_rules.admin_username.message
    }

    precondition {
      condition     = local.cluster_rules.public_ssh_key.holds
      error_message = local.cluster_rules.public_ssh_key.message
    }

    precondition {
      condition     = local.cluster_rules.windows_profile_admin_username.holds
      error_message = local.cluster_rules.windows_profile_admin_username.message
    }

    precondition {
      condition     = local.cluster_rules.disk_encryption_set_id.holds
      error_message = local.cluster_rules.disk_encryption_set_id.message
    }

    precondition {
      condition     = local.cluster_rules.network_mode.holds
      error_message = local.cluster_rules.network_mode.message
    }

    precondition {
      condition     = local.cluster_rules.network_ip_versions.holds
      error_message = local.cluster_rules.network_ip_versions.message
    }

    precondition {
      condition     = local.cluster_rules.net_profile_pod_cidr.holds
      error_message = local.cluster_rules.net_profile_pod_cidr.message
    }

    precondition {
      condition     = local.cluster_rules.net_profile_pod_cidrs.holds
      error_message = local.cluster_rules.net_profile_pod_cidrs.message
    }

    precondition {
      condition     = local.cluster_rules.net_profile_service_cidr.holds
      error_message = local.cluster_rules.net_profile_service_cidr.message
    }

    precondition {
      condition     = local.cluster_rules.net_profile_service_cidrs.holds
      error_message = local.cluster_rules.net_profile_service_cidrs.message
    }

    precondition {
      condition     = local.cluster_rules.net_profile_dns_service_ip.holds
      error_message = local.cluster_rules.net_profile_dns_service_ip.message
    }

    precondition {
      condition     = local.cluster_rules.load_balancer_sku.holds
      error_message = local.cluster_rules.load_balancer_sku.message
    }

    precondition {
      condition     = local.cluster_rules.http_application_routing_enabled.holds
      error_message = local.cluster_rules.http_application_routing_enabled.message
    }

    precondition {
      condition     = local.cluster_rules.agents_type.holds
      error_message = local.cluster_rules.agents_type.message
    }

    precondition {
      condition     = local.cluster_rules.agents_gpu_driver.holds
      error_message = local.cluster_rules.agents_gpu_driver.message
    }

    precondition {
      condition     = local.cluster_rules.agents_gpu_instance.holds
      error_message = local.cluster_rules.agents_gpu_instance.message
    }

    precondition {
      condition     = local.cluster_rules.agents_capacity_reservation_group_id.holds
      error_message = local.cluster_rules.agents_capacity_reservation_group_id.message
    }

    precondition {
      condition     = local.cluster_rules.agents_host_group_id.holds
      error_message = local.cluster_rules.agents_host_group_id.message
    }

    precondition {
      condition     = local.cluster_rules.agents_proximity_placement_group_id.holds
      error_message = local.cluster_rules.agents_proximity_placement_group_id.message
    }

    precondition {
      condition     = local.cluster_rules.agents_node_public_ip_prefix_id.holds
      error_message = local.cluster_rules.agents_node_public_ip_prefix_id.message
    }

    precondition {
      condition     = local.cluster_rules.node_network_profile_node_public_ip_tags.holds
      error_message = local.cluster_rules.node_network_profile_node_public_ip_tags.message
    }
    # END
  }
}
