package plancheck

import (
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aksargs"
)

// edits holds the attributes of a block whose two sides are not the same text, or are unknown.
type edits map[string]field

// edits passes once over each side, and allocates little while both list the same names.
func (f field) edits() edits {
	type member struct {
		name  string
		value value
	}
	before := make([]member, 0, 128)
	for name, v := range f.before.Fields() {
		before = append(before, member{name, v})
	}
	sides, next := map[string][3]value{}, 0
	note := func(name string, side int, v value) {
		all := sides[name]
		all[side] = v
		sides[name] = all
	}
	for name, mask := range f.unknown.Fields() {
		if marks(mask) {
			note(name, 2, mask)
		}
	}
	for name, v := range f.after.Fields() {
		if next < len(before) && before[next].name == name {
			if next++; before[next-1].value == v && sides[name][2] == "" {
				continue
			}
			note(name, 0, before[next-1].value)
		}
		note(name, 1, v)
	}
	for _, rest := range before[next:] {
		note(rest.name, 0, rest.value)
	}
	found := make(edits, len(sides))
	for name, all := range sides {
		if all[0] != all[1] || all[2] != "" {
			found[name] = f.member(name, all[0], all[1], all[2])
		}
	}
	return found
}

// only descends into a block that appears at most once.
func (f field) only() field {
	return f.element(0, f.before.Only(), f.after.Only(), f.unknown.Only(), f.elementMasks())
}

// find descends along a path such as "network_profile[0].pod_cidr".
func (f field) find(path string) field {
	for step := range strings.SplitSeq(path, ".") {
		name, isBlock := strings.CutSuffix(step, "[0]")
		if f = f.get(name); isBlock {
			f = f.only()
		}
	}
	return f
}

// update is an updated resource, read once for all the rules on updates.
type update struct {
	*resource
	edits edits
	// pool is a pool resource, or a cluster's default pool, and poolEdits its edits.
	pool      field
	poolEdits edits
}

// updates runs the rules on what an update does although the plan does not say so.
func (j *judge) updates() {
	for _, r := range j.resources {
		if r.Action != Update || harmRows[r.Type] == nil {
			continue
		}
		u := update{resource: r, edits: r.root().edits()}
		if r.Type == poolType {
			u.pool, u.poolEdits = r.root(), u.edits
		} else if block, edited := u.edits[aksargs.DefaultPool]; edited && r.Type == clusterType {
			u.pool = block.only()
			u.poolEdits = u.pool.edits()
		}
		if _, edited := u.edits["kubernetes_version"]; edited {
			j.versionEdited[r] = true
		}
		j.checkRotation(u)
		j.checkHarms(u)
		j.checkIssuer(u)
	}
}
