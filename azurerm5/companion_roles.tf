# Written by `make generate` from the root module.

# Roles that the cluster needs on registries and subnets. companion_trackers.tf explains their lifecycle.

locals {
  # The keys are state addresses, so they never depend on a subnet's id.
  pool_subnets = !var.create_role_assignment_network_contributor ? {} : {
    for key, subnet in merge(
      { "vnet-subnet" = var.vnet_subnet },
      { "pod-subnet" = var.create_role_assignment_default_pod_subnet ? var.pod_subnet : null },
      { for key, pool in var.node_pools : "${key}-vnet-subnet" => pool.vnet_subnet != null ? pool.vnet_subnet : one([for id in pool.vnet_subnet_id[*] : { id = id }]) },
      { for key, pool in var.node_pools : "${key}-pod-subnet" => pool.pod_subnet != null ? pool.pod_subnet : one([for id in pool.pod_subnet_id[*] : { id = id }]) },
    ) : key => subnet.id if subnet != null
  }

  granted_pool_subnets = {
    for key, id in local.pool_subnets : key => id
    if local.cluster_principal_available && !contains(var.network_contributor_skipped_keys, key)
  }

  # Azure refuses a second assignment of one role to one principal on one scope.
  keys_by_granted_subnet = { for key, id in local.granted_pool_subnets : lower(id) => key... }
  repeated_subnet_keys = flatten([
    for id, keys in local.keys_by_granted_subnet : slice(keys, contains([for id in values(var.network_contributor_role_assigned_subnet_ids) : lower(id)], id) ? 0 : 1, length(keys))
  ])

  # The nodes of a service principal cluster pull images as that principal.
  acr_roles_fixed = {
    for key, id in var.attached_acr_id_map : key => {
      scope        = id
      principal_id = local.uses_service_principal ? local.cluster_principal_id : try(azurerm_kubernetes_cluster.main.kubelet_identity[0].object_id, uuid())
    }
  }
  pool_subnet_roles_fixed = {
    for key, id in local.granted_pool_subnets : key => { scope = id, principal_id = local.cluster_principal_id }
  }
  listed_subnet_roles_fixed = {
    for key, id in var.network_contributor_role_assigned_subnet_ids : key => { scope = id, principal_id = local.cluster_principal_id }
  }
}

resource "azurerm_role_assignment" "acr" {
  for_each = local.acr_roles_fixed

  scope                            = each.value.scope
  principal_id                     = each.value.principal_id
  role_definition_name             = "AcrPull"
  skip_service_principal_aad_check = true

  lifecycle {
    # Azure does not return the last one, so an imported assignment lacks it.
    ignore_changes       = [scope, principal_id, skip_service_principal_aad_check]
    replace_triggered_by = [terraform_data.acr_role_tracker[each.key].output[1]]

    postcondition {
      condition     = self.condition != null ? true : !local.switches.kubelet
      error_message = format(local.switch_hint, "AcrPull on attached_acr_id_map[\"${each.key}\"]", local.uses_service_principal ? "apply the rest at once" : "upgrade the node image of each pool, whose nodes pull as the service principal until then, and apply the rest")
    }

    postcondition {
      condition     = alltrue([for name, value in each.value : lower(self[name]) == lower(value)])
      error_message = "attached_acr_id_map[\"${each.key}\"] or the kubelet identity changed: the role is held by ${self.principal_id} on ${self.scope}. ${format(local.replace_hint, "azurerm_role_assignment.acr[\"${each.key}\"]")}"
    }
  }
}

resource "azurerm_role_assignment" "network_contributor" {
  for_each = local.pool_subnet_roles_fixed

  scope                = each.value.scope
  principal_id         = each.value.principal_id
  role_definition_name = "Network Contributor"

  lifecycle {
    ignore_changes       = [scope, principal_id]
    replace_triggered_by = [terraform_data.pool_subnet_role_tracker[each.key].output[1]]

    precondition {
      condition     = !contains(local.repeated_subnet_keys, each.key)
      error_message = "create_role_assignment_network_contributor would grant the role twice on ${each.value.scope}, which Azure refuses. For a shared subnet, skip all but one assignment: add ${jsonencode(local.repeated_subnet_keys)} to network_contributor_skipped_keys."
    }

    postcondition {
      condition     = self.condition != null ? true : !local.switches.control_plane
      error_message = format(local.switch_hint, "Network Contributor on the subnet behind \"${each.key}\"", "apply the rest at once")
    }

    postcondition {
      condition     = alltrue([for name, value in each.value : lower(self[name]) == lower(value)])
      error_message = "The subnet behind \"${each.key}\" or the cluster's identity changed: the role is held by ${self.principal_id} on ${self.scope}. ${format(local.replace_hint, "azurerm_role_assignment.network_contributor[\"${each.key}\"]")}"
    }
  }
}

resource "azurerm_role_assignment" "network_contributor_on_subnet" {
  for_each = local.listed_subnet_roles_fixed

  scope                = each.value.scope
  principal_id         = each.value.principal_id
  role_definition_name = "Network Contributor"

  lifecycle {
    ignore_changes       = [scope, principal_id]
    replace_triggered_by = [terraform_data.listed_subnet_role_tracker[each.key].output[1]]

    postcondition {
      condition     = self.condition != null ? true : !local.switches.control_plane
      error_message = format(local.switch_hint, "Network Contributor on network_contributor_role_assigned_subnet_ids[\"${each.key}\"]", "apply the rest at once")
    }

    postcondition {
      condition     = alltrue([for name, value in each.value : lower(self[name]) == lower(value)])
      error_message = "network_contributor_role_assigned_subnet_ids[\"${each.key}\"] or the cluster's identity changed: the role is held by ${self.principal_id} on ${self.scope}. ${format(local.replace_hint, "azurerm_role_assignment.network_contributor_on_subnet[\"${each.key}\"]")}"
    }
  }
}

# The cluster uses these roles while it is being created, so they cannot read its identity from it.
locals {
  prerequisite_roles = merge(
    var.create_role_assignment_private_dns_zone ? { private_dns_zone = { role = "Private DNS Zone Contributor", scope = var.private_dns_zone_id } } : {},
    var.create_role_assignment_kubelet_identity ? { kubelet_identity = { role = "Managed Identity Operator", scope = one(var.kubelet_identity[*].user_assigned_identity_id) } } : {},
  )
  prerequisite_roles_fixed = {
    for key, grant in local.prerequisite_roles : key => {
      scope        = grant.scope
      principal_id = var.cluster_principal != null ? var.cluster_principal.object_id : one(data.azurerm_user_assigned_identity.cluster[*].principal_id)
    }
  }
}

# Apart from the trackers in companion_trackers.tf, which come after the cluster.
resource "terraform_data" "prerequisite_role_tracker" {
  for_each = { for key, role in local.prerequisite_roles_fixed : key => lower(jsonencode(role)) }
  input    = { (each.value) = tolist([each.value]) }[each.value]
}

resource "azurerm_role_assignment" "prerequisite" {
  for_each = local.prerequisite_roles_fixed

  scope                = each.value.scope
  principal_id         = each.value.principal_id
  principal_type       = "ServicePrincipal"
  role_definition_name = local.prerequisite_roles[each.key].role

  lifecycle {
    ignore_changes       = [scope, principal_id, principal_type]
    replace_triggered_by = [terraform_data.prerequisite_role_tracker[each.key].output[1]]

    postcondition {
      condition     = alltrue([for name, value in each.value : lower(self[name]) == lower(value)])
      error_message = "The scope of create_role_assignment_${each.key} or the cluster's identity changed: the role is held by ${self.principal_id} on ${self.scope}. ${format(local.replace_hint, "azurerm_role_assignment.prerequisite[\"${each.key}\"]")}"
    }
  }
}

check "subnet_roles" {
  assert {
    condition     = !var.create_role_assignment_network_contributor || local.cluster_principal_available
    error_message = "create_role_assignment_network_contributor has no effect, because the module cannot look up a service principal. Set cluster_principal = { object_id = \"...\" } to grant the roles, or remove the input."
  }

  assert {
    condition     = length(setsubtract(var.network_contributor_skipped_keys, keys(local.pool_subnets))) == 0
    error_message = "network_contributor_skipped_keys holds ${jsonencode(setsubtract(var.network_contributor_skipped_keys, keys(local.pool_subnets)))}, which name no assignment. Remove them, or choose from ${jsonencode(keys(local.pool_subnets))}."
  }
}

# Who receives the roles.

locals {
  cluster_principal_available = var.cluster_principal != null ? true : !local.uses_service_principal

  # Empty, and unknown while the look-ups are postponed. Nothing then shows whether identity_ids or client_id changes,
  # so a given principal waits as a looked-up one does, and no role goes before the cluster has switched.
  wait_for_look_ups = var.identity_type == "UserAssigned" || local.uses_service_principal ? substr(data.azurerm_resources.clusters.id, 0, 0) : ""

  # While an existing cluster switches to a system-assigned identity, the provider plans an empty
  # principal. uuid() is unknown during a plan, which is the truth, and is never used by an apply.
  cluster_principal_id = try(
    "${var.cluster_principal.object_id}${local.wait_for_look_ups}",
    data.azurerm_user_assigned_identity.cluster[0].principal_id,
    coalesce(azurerm_kubernetes_cluster.main.identity[0].principal_id, uuid()),
    null,
  )
}

# Terraform deletes an assignment before it updates the cluster that the assignment reads, and create_before_destroy would spread
# to the users' registries and subnets. So a plan that switches the cluster's identity may not also replace its roles.
# azurerm plans an assignment's unset `condition` as null only for a creation or a replacement, so no apply trips over this.
locals {
  # The plan keeps the old principal_id, which only a system-assigned identity has.
  identity_type_changes = anytrue([
    for identity in local.cluster.identity : (identity.type == "SystemAssigned") == (coalesce(identity.principal_id, "none") == "none")
  ])

  # The control plane and the nodes both act as a service principal.
  service_principal_changes = !local.uses_service_principal ? false : nonsensitive(sensitive(
    try(lower(local.live_cluster.service_principal[0].client_id) != lower(var.client_id), false)
  ))

  switches = {
    kubelet = local.cluster_is_being_created ? false : local.service_principal_changes || local.tracks_new_principal.acr_role
    control_plane = local.cluster_is_being_created ? false : local.service_principal_changes || local.identity_type_changes ? true : !contains(local.cluster.identity[*].type, "UserAssigned") ? false : try(
      !contains([for id in flatten(local.live_cluster.identity[*].identity_ids) : lower(id)], lower(var.identity_ids[0])), false
    )
  }

  switch_hint = <<-EOT
    This plan gives the cluster another identity. Terraform would take %s from the old one first, while the cluster still needs it.
    Switch the identity alone, with: terraform apply -target='module.<name>.azurerm_kubernetes_cluster.main'
    Then %s.
  EOT
}

# The cluster's state does not hold the principal of a user-assigned identity.
data "azurerm_user_assigned_identity" "cluster" {
  count = length(local.granted_pool_subnets) + length(var.network_contributor_role_assigned_subnet_ids) + length(local.prerequisite_roles) > 0 && var.cluster_principal == null ? (var.identity_type == "UserAssigned" && !local.uses_service_principal ? 1 : 0) : 0

  name                = split("/", var.identity_ids[0])[8]
  resource_group_name = split("/", var.identity_ids[0])[4]

  lifecycle {
    postcondition {
      condition     = lower(self.id) == lower(var.identity_ids[0])
      error_message = "identity_ids[0] is in another subscription than the provider's, where the look-up found ${self.id} instead. Set cluster_principal = { object_id = \"...\" } to the identity's principal id."
    }
  }
}
