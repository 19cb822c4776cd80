package plancheck

import (
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/arm"
)

// holdsNothing lists the types that only order, trigger or patch other resources.
var holdsNothing = map[string]bool{
	"null_resource": true, "terraform_data": true,
	"time_sleep": true, "time_static": true, "time_offset": true, "time_rotating": true,
	"azapi_update_resource": true, "azapi_resource_action": true,
}

// HoldsNothing reports whether the resource is of a type, such as null_resource, whose
// replacement or deletion loses nothing.
func (c Change) HoldsNothing() bool { return holdsNothing[c.Type] }

func (r *resource) lost() bool { return r.destroyed() && !r.data && !r.HoldsNothing() }

// destructions reports each replacement and deletion, once, with what goes down with it.
func (j *judge) destructions() {
	wreck, keyLosses := j.findCasualties(), j.privateKeyLosses()
	moves, _ := j.widen(j.findMoves())
	printed := map[Edit]bool{}
	for _, r := range j.resources {
		keyUsers, losesKey := keyLosses[r]
		if !losesKey && (!r.lost() || wreck.folded[r]) || j.stoppedModuleOf(r) != "" {
			continue
		}
		finding, fields := Finding{Rule: RuleDelete, Summary: "will be deleted"}, r.forcingFields()
		blamed := fields
		fields = r.narrowToTriggers(fields)
		switch {
		case r.Action == Replace:
			finding.Rule, finding.Summary = RuleReplace, "will be replaced"
			j.explainReplacement(&finding, r, fields)
		case moves[r].to != "":
			finding.explain(changedAddress(r, wreck.casualties[r], moves, printed))
		default:
			finding.explain(explanation{cause: j.describeGrant(r)})
			finding.explain(r.removal())
		}
		if losesKey {
			finding.Rule, finding.Summary = RulePrivateKeyLoss, finding.Summary+", and its private key lost"
			finding.explain(privateKeyLoss(keyUsers))
		}
		for _, casualty := range wreck.casualties[r] {
			finding.Casualties = append(finding.Casualties, Casualty{Address: casualty.Address, Action: casualty.Action})
		}
		// An approval that was bound to every change in the body still holds.
		if r.Type == arm.ResourceType && anyKnown(blamed) {
			finding.earlier = j.earlierEntry(r, finding, blamed)
		}
		j.reportDestruction(r, finding, fields)
	}
}

func (j *judge) explainReplacement(finding *Finding, r *resource, fields []field) {
	if forced, ok := r.forcedReplacement(); ok {
		finding.explain(forced)
	} else if len(fields) == 0 {
		finding.explain(unexplainedReplacement)
	}
	j.explainFields(finding, r, fields)
	offerSecondCluster(r, finding)
}

// forcingFields returns the innermost differences along the plan's replace_paths.
func (r *resource) forcingFields() []field {
	var fields []field
	root, paths := r.root(), slices.Collect(r.replacePaths.Items())
	if len(paths) > maxPaths {
		paths = topLevel(paths)
	}
	for _, path := range paths {
		forcing := root.follow(path)
		inner := forcing.differences()
		// What the provider computes inside a block is unknown because of the replacement.
		known := slices.DeleteFunc(slices.Clone(inner), func(f field) bool { return f.isUnknown() && !f.isKey() })
		switch {
		case len(known) > 0:
			fields = append(fields, known...)
		case len(inner) > 0:
			fields = append(fields, inner...)
		default:
			fields = append(fields, forcing)
		}
	}
	return outermost(fields)
}

// maxPaths bounds the paths that are followed one by one, each at the cost of a pass over the
// resource. A large map can have a path for every key.
const maxPaths = 64

// topLevel cuts the paths down to their first step, or to the whole resource if they are still many.
func topLevel(paths []value) []value {
	for i, path := range paths {
		paths[i] = "[" + path.At(0) + "]"
	}
	slices.Sort(paths)
	if paths = slices.Compact(paths); len(paths) > maxPaths {
		return []value{"[]"}
	}
	return paths
}

// outermost sorts the fields and drops those inside another: a removed block is one change.
func outermost(fields []field) []field {
	slices.SortStableFunc(fields, byName)
	var kept []field
	for _, f := range fields {
		if len(kept) > 0 {
			last := kept[len(kept)-1]
			repeated := f.name == last.name && f.before == last.before && f.after == last.after
			if repeated || strings.HasPrefix(f.name, last.name+".") || strings.HasPrefix(f.name, last.name+"[") {
				continue
			}
		}
		kept = append(kept, f)
	}
	return kept
}
