# The extra pools' guard. A precondition stops the faults that are certain beforehand. The others count only if the provider
# plans to create or replace the pool, which a postcondition sees.
#
# Only delete-first pools have that postcondition, because `self` makes Terraform decode every instance of the resource. That fails
# for one that is missing, or still has the attributes of an older azurerm. The other pools are judged in guard_last.tf. Where
# -target leaves that out, their replacement is sent the deployed name, and fails before it deletes anything.

locals {
  pool_addresses = {
    for key, pool in var.node_pools : key =>
    "azurerm_kubernetes_cluster_node_pool.node_pool_create_${pool.create_before_destroy ? "before" : "after"}_destroy[\"${key}\"]"
  }

  pool_order_is_edited = terraform_data.pool_orders.input == plantimestamp() && !local.records_are_new

  # How many of the new entries took the place of one that is gone, and so may be that one under another key.
  entries_replaced = local.records_are_new ? 0 : (
    length([for is_new in local.pool_entry_is_new : is_new if is_new]) -
    length([for place in terraform_data.pool_place : place if place.input.planned_at == plantimestamp()]) -

    # The roster is the first place. It is only ever renewed over an entry that is not new.
    length([for roster in terraform_data.pool_roster : roster if roster.input.planned_at == plantimestamp() && alltrue(values(local.pool_entry_is_new))])
  )

  # Each entry that was replaced or renamed has left a pool behind. With fewer spare pools than that, Azure's answer may lack one.
  pool_is_unaccounted_for = length(local.spare_pools) < local.entries_replaced + sum(concat([0], [
    for key, live in local.in_azure : local.pool_entry_is_new[key] ? (live.is_live ? -1 : 0) : local.pool_starts_swap[key] && local.pool_pins[key].is_new && local.pool_records[key].spelling_is_new ? 1 : 0
  ]))

  roster_entry = { planned_at = plantimestamp(), entries = jsonencode({ for key, pool in var.node_pools : key => { name = pool.name, create_before_destroy = pool.create_before_destroy } }) }

  # Why a pool must not be created, or "" if it may be. The first that applies counts, and guard_pool_messages.tf words it.
  pool_creation_faults = {
    for key, pool in var.node_pools : key => nonsensitive(sensitive(
      local.cluster_is_being_created ? "" :
      local.look_ups_are_postponed ? (local.pool_entry_is_new[key] && !local.records_are_new && local.entries_replaced <= 0 ? "" : "postponed") :

      # Azure has the new entry's pool, or the roster has its name under a key that is gone.
      local.pool_entry_is_new[key] && !local.records_are_new && (local.in_azure[key].is_live || local.old_keys[key] != null && local.entries_replaced > 0) ? "new_key" :

      # Only a pin that is reset, in a plan that keeps every pool's order, lets a pool be replaced under its name.
      local.in_azure[key].is_live && (!local.pool_pins[key].is_new || local.pool_records[key].spelling_is_new || local.pool_order_is_edited) ? "live" :
      local.pool_is_swapped[key] && local.pool_order_is_edited ? "order" :
      local.pool_is_unaccounted_for && local.pool_entry_is_new[key] && local.entries_replaced > 0 ? "unaccounted_entry" :
      local.pool_is_unaccounted_for && local.pool_is_swapped[key] && local.pool_pins[key].is_new && local.pool_records[key].spelling_is_new ? "unaccounted_swap" :

      local.pool_is_swapped[key] || local.in_azure[key].is_live ? (
        var.lock != null ? "locked" :

        # Terraform destroys what depends on the cluster before it updates the cluster.
        !pool.create_before_destroy && contains(terraform_data.cluster_update_tripwire[*].input, plantimestamp()) ? "cluster_update" : ""
      ) :

      local.pool_entry_is_new[key] && local.module_is_new && length(local.spare_pools) > 0 ? "first_plan" :
      local.pool_pins[key].adopted && length(local.in_azure[key].temporary_counts) == 0 ? "unseen" : ""
    ))
  }

  pool_stops_early = {
    for key, fault in local.pool_creation_faults : key => nonsensitive(sensitive(
      fault == "postponed" ? local.pool_entry_is_new[key] :
      fault == "new_key" ? local.old_keys[key] != null && local.entries_replaced > 0 :
      fault == "locked" ? local.pool_is_swapped[key] :
      fault == "unseen" ? local.in_azure[key].is_absent :
      contains(["order", "unaccounted_entry", "unaccounted_swap"], fault)
    ))
  }

  # The name under which a replacement would collide with the deployed pool or its namesake, unless a reset pin allows one.
  colliding_names = {
    for key, pool in var.node_pools : key => (
      !pool.create_before_destroy || local.pool_pins[key].is_new && !local.pool_records[key].spelling_is_new ? null :
      local.look_ups_are_postponed && local.pool_entry_is_new[key] ? null :
      local.in_azure[key].is_live ? local.live_namesakes[key][0].name : null
    )
  }

  delete_first_keys = [for key, pool in var.node_pools : key if !pool.create_before_destroy]
}

# Keeps the entries, from which a message takes the old key. It is renewed when an entry is moved or swapped.
resource "terraform_data" "pool_roster" {
  count = min(1, length(var.node_pools))

  input = local.roster_entry

  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [terraform_data.pool_rotation]
  }
}

# One for each further entry, so that an added entry makes a new place and a renamed key does not. It keeps the entries too.
resource "terraform_data" "pool_place" {
  count = max(0, length(var.node_pools) - 1)

  input = local.roster_entry

  lifecycle {
    ignore_changes = [input]
  }
}

# A new name resets the pin, which would have seen create_before_destroy change.
resource "terraform_data" "pool_orders" {
  input            = plantimestamp()
  triggers_replace = join(",", local.delete_first_keys)

  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "cluster_update_tripwire" {
  count = length(local.delete_first_keys) > 0 ? 1 : 0

  input = plantimestamp()

  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [azurerm_kubernetes_cluster.main]
  }
}

# A tainted pool has no deployed values, and so shows no mark. If the look-up leaves it out too, only these two stop its deletion.
resource "terraform_data" "pool_tripwire_after" {
  for_each = toset(local.delete_first_keys)

  input = plantimestamp()

  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [azurerm_kubernetes_cluster_node_pool.node_pool_create_after_destroy[each.key].id]
  }
}

# Is new until the pool of the entry's pin has been created.
resource "terraform_data" "pool_guard" {
  for_each = toset(local.delete_first_keys)

  input            = plantimestamp()
  triggers_replace = local.pool_pins[each.key].id

  lifecycle {
    ignore_changes = [input]

    postcondition {
      condition     = self.input == plantimestamp() || local.cluster_is_being_created ? true : terraform_data.pool_tripwire_after[each.key].input != plantimestamp()
      error_message = format(local.pool_words.unseen, each.key)
    }
  }
}
