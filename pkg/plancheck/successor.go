package plancheck

import (
	"fmt"
	"slices"
)

// earlierEntry is another approval that covers a finding: the one that an earlier release wrote, and users have stored.
type earlierEntry struct {
	digest  string
	changes []FieldChange
}

func (j *judge) earlierEntry(r *resource, finding Finding, fields []field) *earlierEntry {
	earlier := j.complete(r, finding, fields, nil)
	return &earlierEntry{earlier.Digest, earlier.Changes}
}

func (f Finding) earlierDigest() string {
	if f.earlier == nil {
		return ""
	}
	return f.earlier.digest
}

var (
	// incidentalAttributes may differ from one plan to the next without making another object.
	incidentalAttributes = []string{"id", "tags", "tags_all", "timeouts", "temporary_name_for_rotation"}
	// poolTraits are what a reviewer of a swap is shown of the new pool.
	poolTraits = []string{"name", "vm_size", "node_count", "min_count", "max_count", "priority", "mode", "os_type", "os_sku", "zones"}
)

// reportDestruction binds the approval of a swap to the object that takes the old one's place. A
// swap is any replacement of a pool, and any other whose forcing fields do not say what is built.
func (j *judge) reportDestruction(r *resource, finding Finding, fields []field) {
	named := anyKnown(fields)
	if r.Action != Replace || named && r.Type != poolType {
		j.report(r, finding, fields)
		return
	}
	root := r.root()
	autoscaled := r.Type == poolType && autoscalerOf(root).after.IsTrue()
	incidental := func(attribute string) bool {
		return slices.Contains(incidentalAttributes, attribute) || autoscaled && attribute == "node_count"
	}
	terms := []string{"successor"}
	for attribute, v := range r.after.Fields() {
		if !incidental(attribute) && !isEmpty(v) && !j.hidden(root.member(attribute, "", v, "")) {
			terms = append(terms, attribute+"="+canonical(v))
		}
	}
	slices.Sort(terms)

	var novelties []field
	if r.Type == poolType || slices.Contains(keyHolderTypes, r.Type) {
		novelties = slices.DeleteFunc(root.differences(), func(f field) bool {
			return f.isUnknown() || len(f.attributes) == 0 || incidental(f.attributes[0])
		})
	}
	shown := slices.Clone(fields)
	for _, f := range novelties {
		if r.Type == poolType && slices.Contains(poolTraits, f.name) && !slices.ContainsFunc(fields, func(other field) bool { return other.name == f.name }) {
			shown = append(shown, f)
			// A module swaps a renamed pool through a trigger, which its user cannot edit.
			if f.name == "name" && r.reason == "replace_by_triggers" {
				finding.Remedy = addLine(j.restoration(f).remedy, finding.Remedy)
			}
		}
	}
	if autoscaled {
		finding.explain(j.smallerStart(root))
	}
	// An earlier entry still holds where it named the new object, or where that is like the old.
	if named && !r.unknown.Get("name").IsTrue() || !slices.ContainsFunc(novelties, func(f field) bool { return f.name != "name" }) {
		finding.earlier = j.earlierEntry(r, finding, fields)
	}
	j.report(r, finding, shown, terms...)
}

// smallerStart points out that the autoscaler's count is not handed on to a new pool.
func (j *judge) smallerStart(pool field) explanation {
	count, least := pool.get("node_count"), pool.get("min_count")
	start := max(count.after.Whole(), least.after.Whole())
	if running := count.before.Whole(); start < running && !j.hidden(count) && !j.hidden(least) {
		return explanation{cause: fmt.Sprintf("The old pool runs %d nodes, and the new one starts with %d.", running, start)}
	}
	return explanation{}
}
