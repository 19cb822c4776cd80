# The workspace's guard, in the pattern that guard_cluster.tf describes. Replacing it loses the logs.

locals {
  workspace_rebuild = "start a new, empty workspace on purpose: give it another name and apply with -replace='module.<name>.azurerm_log_analytics_workspace.main[0]' -replace='module.<name>.terraform_data.workspace_pin[0]'"

  # The tiers that a workspace can move between in place. Azure sets the last, for a dedicated cluster.
  interchangeable_skus = ["PerGB2018", "CapacityReservation", "LACluster"]

  unset_workspace_arguments = compact([
    var.log_analytics_workspace_cmk_for_query_forced == true ? null : "cmk_for_query_forced",
    var.log_analytics_workspace_data_collection_rule_id != null ? null : "data_collection_rule_id",
    var.log_analytics_workspace_immediate_data_purge_on_30_days_enabled == true ? null : "immediate_data_purge_on_30_days_enabled",
  ])

  listed_workspaces = local.look_ups_are_postponed ? [] : [for found in flatten(data.azurerm_resources.workspaces[*].resources) : found.id if endswith(lower(found.id), local.workspace_path)]

  # Pins of earlier releases have neither the time nor the name.
  workspace_pin_is_new = try(terraform_data.workspace_pin[0].triggers_replace.planned_at, "") == plantimestamp()

  # The list misses a workspace that is imported under another name. Null keeps its tier, and gives a new workspace this one.
  workspace_sku = local.workspace_pin_is_new && length(local.listed_workspaces) == 0 && var.log_analytics_workspace_sku == "PerGB2018" ? null : var.log_analytics_workspace_sku

  workspace_may_exist = (
    local.workspace_pin_is_new ? length(local.listed_workspaces) > 0 :
    local.look_ups_are_postponed ? true :
    length(local.listed_workspaces) > 0 || try(terraform_data.workspace_pin[0].triggers_replace.path, "") != local.workspace_path
  )

  workspace_refusal = format(local.words.replacement, "workspace", "azurerm_log_analytics_workspace.main[0]", join("\n", [
    format(local.words.only_created, (
      local.look_ups_are_postponed ? "the module cannot see that it is gone. ${local.words.postponed}" : length(local.listed_workspaces) > 0 ? format(local.words.listed, "azurerm_log_analytics_workspace.main[0]", replace(local.listed_workspaces[0], "/resourcegroups/", "resourceGroups")) :
      "reset the module's record of it by applying with -replace='module.<name>.terraform_data.workspace_pin[0]'."
    )),
    "Or ${local.workspace_rebuild}",
  ]))

  workspace_verdicts = [for rules in module.workspace_rules : rules.verdict if length(rules.verdict) > 0]

  # format(local.workspace_loss, WAYS_OUT)
  workspace_loss = <<-EOT
    The change to log_analytics_workspace${var.log_analytics_workspace_enabled ? "" : "_enabled"} would delete the workspace that the module created, with its logs.
    Set log_analytics_workspace${var.log_analytics_workspace_enabled ? "" : "_enabled"} back.%s
  EOT

  # The latch is not there yet in the first plan with this release, but the agent shows which workspace was in use.
  first_plan_drops_workspace = local.creates_workspace || !local.records_are_new || local.cluster_is_being_created || local.look_ups_are_postponed ? false : anytrue([
    for id in coalesce(local.live_cluster.oms_agent, [])[*].log_analytics_workspace_id : endswith(lower(id), local.workspace_path) && lower(id) != lower(coalesce(local.workspace_id, "none"))
  ])
}

data "azurerm_resources" "workspaces" {
  count = local.creates_workspace ? 1 : 0

  type = "Microsoft.OperationalInsights/workspaces"
}

# Remembers that the module has a workspace. guard_cluster_pin.tf explains how.
resource "time_offset" "workspace_latch" {
  base_rfc3339   = local.creates_workspace ? local.latch.set : null
  offset_seconds = 0
  triggers       = { planned_at = plantimestamp() }

  lifecycle {
    ignore_changes = [triggers]

    postcondition {
      condition = local.creates_workspace || self.triggers.planned_at == plantimestamp() ? true : self.base_rfc3339 != local.latch.set
      error_message = format(local.workspace_loss, join("\n", [
        " With oms_agent_enabled = false, it stays and gets no more logs.",
        "To keep the workspace outside the module, run `terraform state rm 'module.<name>.azurerm_log_analytics_workspace.main[0]' 'module.<name>.time_offset.workspace_latch'`, and then apply.",
        "Or give up the logs on purpose: apply with -replace='module.<name>.time_offset.workspace_latch'.",
      ]))
    }
  }
}

resource "terraform_data" "workspace_pin" {
  count = local.creates_workspace ? 1 : 0

  input            = coalesce(var.log_analytics_workspace_sku, "PerGB2018")
  triggers_replace = { planned_at = plantimestamp(), path = local.workspace_path }

  lifecycle {
    ignore_changes = [input, triggers_replace]

    postcondition {
      condition     = contains(contains(local.interchangeable_skus, self.input) ? local.interchangeable_skus : [self.input], coalesce(var.log_analytics_workspace_sku, self.input))
      error_message = <<-EOT
        log_analytics_workspace_sku differs from the deployed workspace, which was created with "${self.input}". Applying it would replace the workspace.
        Set log_analytics_workspace_sku back.
        If the tier was changed in Azure, reset the module's record of it by applying with -replace='module.<name>.terraform_data.workspace_pin[0]'.
        Or ${local.workspace_rebuild}.
      EOT
    }
  }
}

module "workspace_rules" {
  source = "./modules/guard-rules"
  count  = local.creates_workspace ? 1 : 0

  subject = "workspace"
  way_out = local.workspace_rebuild

  # The workspace is missing from the state while `terraform import` or a refresh runs before the first apply.
  rules = merge([for deployed in azurerm_log_analytics_workspace.main : {
    cluster_log_analytics_workspace_name = {
      input    = "cluster_log_analytics_workspace_name (or prefix)"
      deployed = deployed.name
      wanted   = local.workspace_name
    }
    log_analytics_workspace_resource_group_name = {
      input    = "log_analytics_workspace_resource_group_name (or resource_group_name)"
      deployed = deployed.resource_group_name
      wanted   = local.workspace_resource_group_name
    }

    # BEGIN workspace rules, written by `make generate`
    location = {
      input    = "location"
      deployed = deployed.location
      wanted   = var.location
    }
    # END
  }]...)
}

# Is replaced with the workspace, which needs no list, and so stops a replacement while the list lags.
resource "terraform_data" "workspace_tripwire" {
  count = local.creates_workspace ? 1 : 0

  input = plantimestamp()

  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [azurerm_log_analytics_workspace.main[count.index].id]
  }
}

resource "terraform_data" "workspace_guard" {
  count = local.creates_workspace ? 1 : 0

  input = plantimestamp()

  # A new pin means that the workspace is replaced on purpose.
  triggers_replace = one(terraform_data.workspace_pin[*].id)

  lifecycle {
    ignore_changes = [input]

    postcondition {
      condition     = !contains(terraform_data.workspace_tripwire[*].input, plantimestamp()) || self.input == plantimestamp()
      error_message = local.workspace_refusal
    }

    # BEGIN workspace shared_preconditions, written by `make generate`
    # One block a rule: in a shared one, a value unknown until apply would hide every other change.
    precondition {
      condition     = alltrue(local.workspace_verdicts[*].cluster_log_analytics_workspace_name.holds)
      error_message = join("\n\n", [for rule in local.workspace_verdicts[*].cluster_log_analytics_workspace_name : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.workspace_verdicts[*].log_analytics_workspace_resource_group_name.holds)
      error_message = join("\n\n", [for rule in local.workspace_verdicts[*].log_analytics_workspace_resource_group_name : rule.message if !rule.holds])
    }

    precondition {
      condition     = alltrue(local.workspace_verdicts[*].location.holds)
      error_message = join("\n\n", [for rule in local.workspace_verdicts[*].location : rule.message if !rule.holds])
    }
    # END
  }
}
