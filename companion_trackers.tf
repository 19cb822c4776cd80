# Role assignments, monitoring resources and most companions hold no data, so a real change may
# replace them. A harmless difference must not: a grant that is briefly gone fails image pulls.
# Each such resource follows one pattern:
#
#   1. Its file lists the replace-forcing arguments that come from inputs, in a `*_fixed` local.
#   2. It ignores changes to them, so letter case and unknown values plan nothing.
#   3. It is replaced by its tracker below, which fires only for a known, different value.
#   4. A postcondition catches what the tracker cannot: a value that was unknown in the plan and
#      turned out to differ, or one edited in the plan that creates the tracker.
#
# The tracker tells "known" from "unknown" by type. When its input changes, its `output` is
# planned as an unknown value of the input's type. For a known input that is a list, so
# `output[1]` goes from absent to unknown, which is a change. An unknown input has no type, so
# `output[1]` stays absent. test/companions holds every supported engine to this.

locals {
  tracked_arguments = {
    acr_role             = local.acr_roles_fixed
    pool_subnet_role     = local.pool_subnet_roles_fixed
    listed_subnet_role   = local.listed_subnet_roles_fixed
    gateway_role         = local.gateway_roles_fixed
    container_insights   = local.container_insights_fixed
    cluster_role         = local.cluster_roles_fixed
    federated_credential = local.federated_credentials_fixed
    private_endpoint     = local.private_endpoints_fixed
    prometheus           = local.prometheus_fixed
    lock                 = local.lock_fixed
  }

  # A principal that this plan brings into being is unknown, and yet certain to differ.
  tracks_new_principal = {
    acr_role           = local.uses_service_principal ? false : length(local.cluster.kubelet_identity) == 0
    pool_subnet_role   = local.identity_type_changes
    listed_subnet_role = local.identity_type_changes
  }

  # This text is in users' states: spelling it differently would replace what it tracks. Unset arguments are left out so
  # that a release can add one. Looking up an unknown key is what drops the type.
  tracked = {
    for kind, instances in local.tracked_arguments : kind => {
      for key, arguments in instances : key => [
        for text in [jsonencode({ for name, value in arguments : name => contains(["condition", "description", "notes"], name) ? value : lower(value) if value != null })] :
        { true = tolist([text]), false = { (text) = tolist([text]) }[text] }[lookup(local.tracks_new_principal, kind, false)]
      ][0]
    }
  }

  # Completes the postconditions' messages: format(local.replace_hint, ADDRESS).
  replace_hint = "The plan could not see this change in time to replace it. Undo the edit, or run: terraform apply -replace='module.<name>.%s'"
}

resource "terraform_data" "acr_role_tracker" {
  for_each = local.tracked.acr_role
  input    = each.value
}

resource "terraform_data" "pool_subnet_role_tracker" {
  for_each = local.tracked.pool_subnet_role
  input    = each.value
}

resource "terraform_data" "listed_subnet_role_tracker" {
  for_each = local.tracked.listed_subnet_role
  input    = each.value
}

resource "terraform_data" "gateway_role_tracker" {
  for_each = local.tracked.gateway_role
  input    = each.value
}

resource "terraform_data" "container_insights_tracker" {
  for_each = local.tracked.container_insights
  input    = each.value
}

resource "terraform_data" "cluster_role_tracker" {
  for_each = local.tracked.cluster_role
  input    = each.value
}

resource "terraform_data" "federated_credential_tracker" {
  for_each = local.tracked.federated_credential
  input    = each.value
}

resource "terraform_data" "private_endpoint_tracker" {
  for_each = local.tracked.private_endpoint
  input    = each.value
}

resource "terraform_data" "prometheus_tracker" {
  for_each = local.tracked.prometheus
  input    = each.value
}

resource "terraform_data" "lock_tracker" {
  for_each = local.tracked.lock
  input    = each.value
}
