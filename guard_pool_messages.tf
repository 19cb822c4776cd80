# What guard_pool.tf says when it stops the creation of a pool.

locals {
  # format(local.az_delete_pool, CLUSTER, POOL)
  az_delete_pool = "az aks nodepool delete --resource-group ${var.resource_group_name} --cluster-name %s --name %s"

  # The keys that the roster or a later place has and node_pools lacks, with what their entries were.
  former_keys = {
    for key, entry in merge([
      for text in distinct([for record in concat(terraform_data.pool_roster, terraform_data.pool_place) : record.input.entries if try(timecmp(record.input.planned_at, terraform_data.pool_roster[0].input.planned_at) >= 0, false)]) : jsondecode(text)
    ]...) : key => entry if !contains(local.pool_keys, key)
  }
  old_keys = {
    for key, pool in var.node_pools : key => local.look_ups_are_postponed ? null : !local.pool_entry_is_new[key] ? null : try(
      [for former, entry in local.former_keys : former if entry.name == pool.name || anytrue([for live in local.live_namesakes[key] : startswith(live.name, entry.name)])][0], null,
    )
  }

  # Patterns for format(), with an entry's key. `import` also takes its address and its id.
  pool_words = {
    import = <<-EOT
      the state lacks it. Add this beside the module call:

        import {
          to = module.<name>.%[2]s
          id = "%[3]s"
        }
    EOT

    postponed = <<-EOT
      This plan would create or replace the pool node_pools["%[1]s"], and the module cannot see whether Azure has it.
      ${local.words.postponed}
    EOT

    order = <<-EOT
      This plan swaps the pool node_pools["%[1]s"] and changes which pools have create_before_destroy. If that changes for this pool, Terraform may delete the old pool first.
      Set node_pools["%[1]s"].name back, apply, and edit the name afterwards.
      If you only reset the record of a pool that is gone, undo the edit to the other pools, apply, and make it afterwards.
    EOT

    locked = <<-EOT
      This plan replaces the pool node_pools["%[1]s"], and the lock would refuse to delete the old one.
      Set lock to null, apply, and then put the lock back.
    EOT

    cluster_update = <<-EOT
      This plan would delete the pool node_pools["%[1]s"] and then update the cluster. If that update failed, the pool would stay deleted.
      Update the cluster first, with `terraform apply -target=module.<name>.azurerm_kubernetes_cluster.main`, and then apply again to swap the pool.
      If the plan shows no update of the cluster, the module's records are new: set node_pools["%[1]s"].name back, apply, and edit the name afterwards.
    EOT

    first_plan = <<-EOT
      This plan creates the pool node_pools["%[1]s"], and Azure has a pool that no entry names. In its first plan, the module cannot tell whether the one replaces the other.
      Set node_pools["%[1]s"].name to the name of its deployed pool, or leave a new entry out. Apply, and make the edit afterwards.
    EOT

    unaccounted_entry = <<-EOT
      This plan adds node_pools["%[1]s"] and removes another entry, and the cluster does not list every pool that would go. So the module cannot tell this from a renamed key.
      If Azure has those pools, its answer lags: plan again later.
      If one is gone, leave node_pools["%[1]s"] out, apply, and add it afterwards.
    EOT

    unaccounted_swap = <<-EOT
      This plan swaps the pool node_pools["%[1]s"], and the cluster does not list every pool that would go. So the module cannot tell which one this replaces.
      If Azure has those pools, its answer lags: plan again later.
      If one is gone, set node_pools["%[1]s"].name back, apply, and edit the name afterwards.
    EOT

    unseen = <<-EOT
      The pool node_pools["%[1]s"] was deployed, but the cluster does not list it, so the module cannot tell what this plan would do to it.
      If Azure has the pool, its answer lags: plan again later.
      Otherwise it is gone: ${local.pool_pin_reset}.
    EOT
  }

  # Two faults take more than a pattern, and their messages are built only for a pool that has one. A pool with no fault can only be unseen.
  pool_refusals = {
    for key, pool in var.node_pools : key => nonsensitive(sensitive(join("", concat([for fault in [local.pool_creation_faults[key]] : format(local.pool_words[coalesce(fault, "unseen")], key) if !contains(["live", "new_key"], fault)], [
      for import in [for fault in [local.pool_creation_faults[key]] : format(local.pool_words.import, key, local.pool_addresses[key], "${local.cluster.id}/agentPools/${try(local.live_namesakes[key][0].name, "")}") if contains(["live", "new_key"], fault)] : {
        live = format(local.words.replacement, "pool node_pools[\"${key}\"], or create it twice", local.pool_addresses[key], join("\n", [
          "- If the plan destroys it under another address, set its key and node_pools[\"${key}\"].create_before_destroy back, and change them in an apply of their own.",
          format(local.words.only_created, import),

          # Under an exact name, the new pool would collide with the one that it replaces.
          pool.exact_name && pool.create_before_destroy ? "Or swap the pool for a new one by giving it a name that is free" :
          "Or replace the pool on purpose, in an apply of its own: apply with -replace='module.<name>.${local.pool_addresses[key]}' -replace='module.<name>.terraform_data.pool_pin[\"${key}\"]'",
        ]))

        new_key = try(local.former_keys[local.old_keys[key]].create_before_destroy != pool.create_before_destroy, false) ? join("\n", [
          "node_pools[\"${key}\"] has a new key and another create_before_destroy. Either would destroy the pool, and they need an apply each.",
          "Set node_pools[\"${key}\"].create_before_destroy to ${!pool.create_before_destroy}.",
          ]) : join("\n", compact([
            "node_pools[\"${key}\"] is a new entry, but Azure has its pool already. Renaming a key would destroy the pool and create another.",
            local.old_keys[key] != null ? "To keep the pool, add this beside the module call:\n" : "If the plan destroys the pool under another key, add this beside the module call, with that key for OLD:\n",

            # Everything whose address holds the entry's key, with %s in its place.
            join("\n", [
              for pattern in concat(
                ["azurerm_kubernetes_cluster_node_pool.node_pool_create_${pool.create_before_destroy ? "before" : "after"}_destroy[\"%s\"]"],
                formatlist("terraform_data.%s[\"%%s\"]", compact([
                  "pool_name_tracker", "pool_pin", "pool_spelling", "pool_rotation",
                  pool.create_before_destroy ? null : "pool_guard", pool.create_before_destroy ? null : "pool_tripwire_after",
                ])),
                flatten([
                  for subnet in ["vnet-subnet", "pod-subnet"] : formatlist("%s[\"%%s-${subnet}\"]", ["azurerm_role_assignment.network_contributor", "terraform_data.pool_subnet_role_tracker"])
                  if contains(keys(local.granted_pool_subnets), "${key}-${subnet}")
                ]),
              ) : "  moved {\n    from = module.<name>.${format(pattern, coalesce(local.old_keys[key], "OLD"))}\n    to   = module.<name>.${format(pattern, key)}\n  }\n"
            ]),
            local.old_keys[key] != null ? null : "If the plan destroys no pool, and this one only \"will be created\", ${import}",
            local.old_keys[key] != null ? null : "If an argument \"forces replacement\", its deployed value is on the left. Set the input to that value.",
            "Or, for a new pool, choose another node_pools[\"${key}\"].name.",
        ]))
      }[local.pool_creation_faults[key]]
    ]))))
  }
}
