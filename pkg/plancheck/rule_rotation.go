package plancheck

import (
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

// The arguments that make azurerm delete a pool and create it again, inside an update. They are
// sorted because a finding names the first. A default pool changes its name to resume a rotation.
var (
	rotatingFields        = rotating(aksargs.Pool.Arguments)
	rotatingOnDefaultPool = slices.Concat(rotatingFields, slices.DeleteFunc(
		append([]string{"name"}, rotating(aksargs.Cluster.Row(aksargs.DefaultPool).Nested)...),
		func(name string) bool { return slices.Contains(rotatingFields, name) },
	))
)

func rotating(rows []aksargs.Argument) []string {
	return slices.Sorted(slices.Values(aksargs.Names(rows, aksargs.Rotates)))
}

// checkRotation reports an update that rebuilds every node of a pool.
func (j *judge) checkRotation(u update) (rotates bool) {
	names := rotatingFields
	if u.Type == clusterType {
		names = rotatingOnDefaultPool
	}
	var fields []field
	for _, name := range names {
		if f, edited := u.poolEdits[name]; edited && !migratesInPlace(f) {
			fields = append(fields, f.differences()...)
		}
	}
	if len(fields) > 0 {
		j.reportRotation(u.resource, u.pool, fields)
	}
	return len(fields) > 0
}

// migratesInPlace is true between the OS images that AKS can swap without a new pool.
func migratesInPlace(f field) bool {
	return f.attribute() == "os_sku" && aksargs.SwapsInPlace(f.before.Text(), f.after.Text())
}

func (j *judge) reportRotation(r *resource, pool field, fields []field) {
	spare := j.planned(pool, "temporary_name_for_rotation")
	verb, nodes := willOrMay(fields), "its nodes"
	if r.Type == clusterType {
		nodes = "its default pool's nodes"
	}
	finding := Finding{Rule: RuleRotation, Summary: verb + " have all " + nodes + " rebuilt"}
	finding.explain(explanation{cause: "The plan shows an update, but the provider makes it by deleting the pool and creating it again."})
	for _, f := range fields[:min(len(fields), maxFields)] {
		found := j.causeOf(r, f)
		if found.id == CauseValueChanged {
			found.cause = "" // already said
		}
		if found.id == CauseLeftUnset && f.attribute() == "vnet_subnet_id" {
			found.cause = "Azure gives a pool that names no subnet the cluster's, and azurerm takes that for a change. " +
				"The new nodes would land in the same subnet, and the next apply would rebuild them again."
			found.remedy += "\nOr: Add " + f.name + " to lifecycle.ignore_changes."
		}
		finding.explain(found)
	}
	if isEmpty(spare.after) && !spare.isUnknown() {
		finding.Rule, finding.Summary = RuleRotationWillFail, verb+" fail to apply: "+nodes+" cannot be rebuilt"
		name := aksrules.SpareName(j.Redact(pool.before.Get("name").Text()), pool.before.Get("os_type").Text() == "Windows", func(string) bool { return false })
		naming := amend.Set(spare.name, amend.Quote(name))
		naming.Planned = "null"
		finding.explain(explanation{cause: "That needs a temporary pool, and " + spare.name + " is not set.", remedy: "Or, to rebuild the nodes: " + naming.String() + "."})
		// An edited setting is taken to be meant. The rotation is then a finding of its own.
		if slices.Contains(finding.CauseIDs, CauseValueChanged) {
			finding.Edits = []Edit{naming}
		}
	}
	j.report(r, finding, fields)
}
