# Written by `make generate` from the root module.

# The Log Analytics workspace that the module creates when it is given none.

locals {
  creates_workspace             = var.log_analytics_workspace_enabled && var.log_analytics_workspace == null
  workspace_resource_group_name = coalesce(var.log_analytics_workspace_resource_group_name, var.resource_group_name)

  workspace_path = lower("/resourceGroups/${local.workspace_resource_group_name}/providers/Microsoft.OperationalInsights/workspaces/${local.workspace_name}")

  workspace_id = (
    !var.log_analytics_workspace_enabled ? null :
    local.creates_workspace ? one(azurerm_log_analytics_workspace.main[*].id) : var.log_analytics_workspace.id
  )
}

resource "azurerm_log_analytics_workspace" "main" {
  count = local.creates_workspace ? 1 : 0

  name                = local.workspace_name
  resource_group_name = local.workspace_resource_group_name
  location            = var.location
  tags                = merge(var.tags, try(local.policy_tags.workspace[lower("${local.workspace_resource_group_name}/${local.workspace_name}")], {}))

  # Three switches are sent as null when they have azurerm's default, because the postcondition reads them.
  allow_resource_only_permissions         = var.log_analytics_workspace_allow_resource_only_permissions == false ? false : null
  cmk_for_query_forced                    = var.log_analytics_workspace_cmk_for_query_forced == true ? true : null
  daily_quota_gb                          = var.log_analytics_workspace_daily_quota_gb
  data_collection_rule_id                 = var.log_analytics_workspace_data_collection_rule_id
  immediate_data_purge_on_30_days_enabled = var.log_analytics_workspace_immediate_data_purge_on_30_days_enabled == true ? true : null
  internet_ingestion_access_type          = var.log_analytics_workspace_internet_ingestion_enabled == false ? "Disabled" : "Enabled"
  internet_query_access_type              = var.log_analytics_workspace_internet_query_enabled == false ? "Disabled" : "Enabled"
  reservation_capacity_in_gb_per_day      = var.log_analytics_workspace_reservation_capacity_in_gb_per_day
  retention_in_days                       = var.log_retention_in_days
  sku                                     = local.workspace_sku

  local_authentication_enabled = (
    var.log_analytics_workspace_local_authentication_disabled == null
    ? var.log_analytics_workspace_local_authentication_enabled
    : !var.log_analytics_workspace_local_authentication_disabled
  )

  dynamic "identity" {
    for_each = var.log_analytics_workspace_identity[*]

    content {
      type         = identity.value.type
      identity_ids = identity.value.identity_ids
    }
  }

  dynamic "timeouts" {
    for_each = var.log_analytics_workspace_timeouts[*]

    content {
      create = timeouts.value.create
      delete = timeouts.value.delete
      read   = timeouts.value.read
      update = timeouts.value.update
    }
  }

  lifecycle {
    create_before_destroy = true

    # BEGIN workspace ignore_changes, written by `make generate`
    # A rule stops the plan when one of these really differs.
    ignore_changes = [
      name,
      resource_group_name,
      location,
    ]
    # END

    # While azurerm plans a creation, every unset argument is null. A mocked provider leaves the last one null too.
    postcondition {
      condition     = length(local.unset_workspace_arguments) > 0 && alltrue([for name in local.unset_workspace_arguments : self[name] == null]) && self.allow_resource_only_permissions != null ? !local.workspace_may_exist : true
      error_message = local.workspace_refusal
    }
  }

  depends_on = [terraform_data.workspace_pin, time_offset.workspace_latch]
}
