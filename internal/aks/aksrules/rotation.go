package aksrules

import (
	"slices"
)

// rotationNames checks each temporary_name_for_rotation. azurerm takes any pool of that name for
// its own leftover, and deletes it at the end of the rotation.
func (c *change) rotationNames() {
	if !slices.ContainsFunc(c.after.Pools, func(p *Pool) bool { return p.TemporaryName != "" }) {
		return
	}
	owners, users := map[string]*Pool{}, map[string][]*Pool{}
	for _, name := range c.after.OtherPools {
		owners[name] = &Pool{}
	}
	for _, p := range c.deployed {
		// A default pool that has its temporary name is resuming a rotation.
		if !p.Default || p.Name != p.TemporaryName {
			owners[p.Name] = p
		}
	}
	rotating := map[string]int{}
	for _, p := range c.after.Pools {
		owners[p.Name], users[p.TemporaryName] = p, append(users[p.TemporaryName], p)
		// The default pool is done before the others start.
		if p.Arrival == Rotates && !p.Default {
			rotating[p.TemporaryName]++
		}
	}
	for _, p := range c.after.Pools {
		name := p.TemporaryName
		spare := SpareName(p.Name, p.Windows, func(spare string) bool { return owners[spare] != nil || users[spare] != nil })
		problem := Problem{Rule: RuleRotationNameTaken, Outcome: FailsLater, Address: p.Address, Arguments: p.arguments("temporary_name_for_rotation"),
			Remedy: Say("%s, or another name that no pool has or uses.", Set(p.Named("temporary_name_for_rotation"), spare))}
		switch owner := owners[name]; {
		case name == "":
		case owner != nil && p.Arrival == Rotates:
			problem.Outcome, problem.Summary = Fails, "will delete the pool that has its temporary name"
			problem.Cause = takenBy(name, owner)
			c.add(problem)
		case owner != nil && (c.namesChange(p) || c.namesChange(owner) && owner.Address != ""):
			problem.Summary, problem.Cause = "would delete a pool in its next rotation", takenBy(name, owner)
			c.add(problem)
		case len(users[name]) > 1:
			other := users[name][0]
			if other == p {
				other = users[name][1]
			}
			problem.Summary = "shares its temporary name with another pool"
			problem.Cause = Say("%s also rotates through %q. Pools that rotate at once share that one pool, and the first to finish deletes it under the others.", other.Address, name)
			if p.Arrival == Rotates && !p.Default && rotating[name] > 1 {
				problem.Outcome, problem.Summary = Fails, "rotates through the same temporary pool as another"
			}
			if p.Arrival == Rotates || p != users[name][0] && c.namesChange(p) || c.namesChange(p) && !c.namesChange(other) {
				c.add(problem)
			}
		}
	}
}

func takenBy(name string, owner *Pool) Text {
	who := Say("a pool that is managed elsewhere")
	if owner.Address != "" {
		who = Say("the pool of %s", owner.Address)
	}
	return Say("%q is the name of %s. A rotation takes that pool for its temporary one, and deletes it at the end.", name, who)
}

// namesChange is true of every pool when there is no apply to judge.
func (c *change) namesChange(p *Pool) bool {
	was := c.deployed[p.Address]
	return c.standing || was == nil || was.Name != p.Name || was.TemporaryName != p.TemporaryName
}
