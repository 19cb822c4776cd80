# Written by `make generate` from the root module.

# Who may use the cluster, and which Azure identities its workloads may use. companion_trackers.tf explains
# the lifecycle.

locals {
  cluster_roles_fixed = {
    for key, role in var.role_assignments : key => {
      scope                                  = "${azurerm_kubernetes_cluster.main.id}${role.namespace == null ? "" : "/namespaces/${role.namespace}"}"
      principal_id                           = role.principal_id
      principal_type                         = role.principal_type
      role_definition_name                   = role.role_definition_name
      description                            = role.description
      condition                              = role.condition
      delegated_managed_identity_resource_id = role.delegated_managed_identity_resource_id

      # Azure puts a subscription in front of a definition's id, so only its last segment counts.
      role_definition_id = role.role_definition_id == null ? null : basename(role.role_definition_id)
    }
  }

  federated_credentials_fixed = {
    for key, credential in var.federated_identity_credentials : key => { user_assigned_identity_id = credential.identity_id }
  }
}

resource "azurerm_role_assignment" "cluster" {
  for_each = local.cluster_roles_fixed

  scope                                  = each.value.scope
  principal_id                           = each.value.principal_id
  principal_type                         = each.value.principal_type
  role_definition_name                   = each.value.role_definition_name
  role_definition_id                     = var.role_assignments[each.key].role_definition_id
  description                            = each.value.description
  condition                              = each.value.condition
  delegated_managed_identity_resource_id = each.value.delegated_managed_identity_resource_id

  lifecycle {
    ignore_changes = [
      scope, principal_id, principal_type, role_definition_name, role_definition_id,
      description, condition, delegated_managed_identity_resource_id,
    ]
    replace_triggered_by = [terraform_data.cluster_role_tracker[each.key].output[1]]

    postcondition {
      condition = alltrue([
        for name, value in each.value :
        try(lower(name == "role_definition_id" ? basename(self[name]) : self[name]) == lower(value), value == null)
      ])
      error_message = "role_assignments[\"${each.key}\"] differs from the deployed assignment, which gives ${self.role_definition_name} to ${self.principal_id} on ${self.scope}. ${format(local.replace_hint, "azurerm_role_assignment.cluster[\"${each.key}\"]")}"
    }
  }
}

resource "azurerm_federated_identity_credential" "main" {
  for_each = var.federated_identity_credentials

  # Clusters can share an identity, also clusters of one name in different groups.
  name                      = "${azurerm_kubernetes_cluster.main.name}-${each.key}-${local.cluster_digest}"
  user_assigned_identity_id = each.value.identity_id
  issuer                    = azurerm_kubernetes_cluster.main.oidc_issuer_url
  subject                   = "system:serviceaccount:${each.value.namespace}:${each.value.service_account}"
  audience                  = [each.value.audience]

  lifecycle {
    ignore_changes       = [user_assigned_identity_id]
    replace_triggered_by = [terraform_data.federated_credential_tracker[each.key].output[1]]
  }
}

locals {
  # guard_last.tf stops the plan on these.
  moved_credentials = [
    for key, deployed in azurerm_federated_identity_credential.main :
    "federated_identity_credentials[\"${key}\"].identity_id changed: the credential belongs to ${deployed.user_assigned_identity_id}. ${format(local.replace_hint, "azurerm_federated_identity_credential.main[\"${key}\"]")}"
    if try(lower(deployed.user_assigned_identity_id) != lower(var.federated_identity_credentials[key].identity_id), false)
  ]

  # Keeps a name that is derived from the cluster's distinct when it is cut short or shares a scope.
  cluster_digest = substr(sha1(lower(azurerm_kubernetes_cluster.main.id)), 0, 6)
}

locals {
  lock_fixed = var.lock == null ? {} : { cluster = { name = var.lock.name, notes = var.lock.notes } }
}

resource "azurerm_management_lock" "main" {
  count = var.lock == null ? 0 : 1

  name       = var.lock.name
  scope      = azurerm_kubernetes_cluster.main.id
  lock_level = "CanNotDelete"
  notes      = var.lock.notes

  # The lock covers everything below the cluster, so a destroy has to lift it first.
  depends_on = [
    azurerm_kubernetes_cluster_node_pool.node_pool_create_before_destroy,
    azurerm_kubernetes_cluster_node_pool.node_pool_create_after_destroy,
    azurerm_kubernetes_cluster_extension.main,
    azurerm_kubernetes_flux_configuration.main,
    azurerm_monitor_data_collection_rule_association.dcra,
    azurerm_monitor_data_collection_rule_association.prometheus,
    azurerm_monitor_diagnostic_setting.main,
    azurerm_private_endpoint.main,
    azurerm_role_assignment.cluster,
  ]

  # companion_trackers.tf explains this.
  lifecycle {
    ignore_changes       = [name, notes]
    replace_triggered_by = [terraform_data.lock_tracker["cluster"].output[1]]

    postcondition {
      condition     = alltrue([for name, value in local.lock_fixed.cluster : lower(self[name]) == lower(value)])
      error_message = "lock differs from the deployed lock \"${self.name}\", whose notes are \"${self.notes}\". ${format(local.replace_hint, "azurerm_management_lock.main[0]")}"
    }
  }
}
