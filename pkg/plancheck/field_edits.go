package plancheck

import "strings"

// edits holds the attributes of a block whose two sides are not the same text, or are unknown.
type edits map[string]field

// editsOf passes once over each side, and allocates little while both list the same names.
func (j *judge) editsOf(f field) edits {
	before := j.splitter.Members(f.before)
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
	for _, member := range j.splitter.Members(f.after) {
		name, v := member.Name, member.Value
		if next < len(before) && before[next].Name == name {
			if next++; before[next-1].Value == v && sides[name][2] == "" {
				continue
			}
			note(name, 0, before[next-1].Value)
		}
		note(name, 1, v)
	}
	for _, rest := range before[next:] {
		note(rest.Name, 0, rest.Value)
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

// planned is get without the deployed side, for a block that editsOf has just read.
func (j *judge) planned(block field, key string) field {
	for name, v := range j.splitter.Fields(block.after) {
		if name == key {
			return block.member(key, "", v, block.unknown.Get(key))
		}
	}
	return block.member(key, "", "", block.unknown.Get(key))
}
