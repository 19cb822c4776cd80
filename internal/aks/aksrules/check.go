package aksrules

import (
	"cmp"
	"slices"
	"time"
)

// The rules. Each is described in internal/command/rulebook.
const (
	RuleSubnetFull         = "subnet-full"
	RulePodRangeFull       = "pod-range-full"
	RuleRangeOverlap       = "range-overlap"
	RuleOutboundPorts      = "outbound-ports"
	RuleEphemeralDisk      = "ephemeral-disk"
	RuleSubnetInUse        = "subnet-in-use"
	RuleMissingRole        = "missing-role"
	RuleSettingsConflict   = "settings-conflict"
	RuleNetworkStep        = "network-step"
	RuleRotationNameTaken  = "rotation-name-taken"
	RuleVersionDowngrade   = "version-downgrade"
	RuleVersionSkip        = "version-skip"
	RulePoolAhead          = "pool-ahead"
	RulePoolBehind         = "pool-behind"
	RuleVersionUnsupported = "version-unsupported"
	RuleRetired            = "retired"
	RuleSubnetSetup        = "subnet-setup"
	RuleMeshRevision       = "mesh-revision"
	RuleUpgradeChannel     = "upgrade-channel"
)

// Outcome says when, and how surely, a problem strikes.
type Outcome int

const (
	// Fails means that this apply fails, or destroys something.
	Fails Outcome = iota
	// FailsLater means that the next upgrade, rotation or scale-out does.
	FailsLater
	// MayFail means that it depends on the date, or on something outside the stack.
	MayFail
	// NotChecked means that a value is missing. Summary names what could not be checked.
	NotChecked
)

// Problem is one thing that Azure will refuse. Its texts quote the stack's values as they are.
type Problem struct {
	Rule    string
	Outcome Outcome
	Address string
	// Arguments are those of that resource which bring it about, as in "network_profile[0].pod_cidr".
	Arguments []string
	// Summary completes a sentence that starts with the address.
	Summary       string
	Cause, Remedy Text
	// Code is that of Azure's error, where it is documented.
	Code string
	// Subjects, if set, are what an approval is bound to, in place of the cause's numbers.
	Subjects []string
}

// change is one run of the rules.
type change struct {
	before, after *Cluster
	on            time.Time
	// deployed holds the pools before the apply, by address.
	deployed map[string]*Pool
	// standing is set if there is no apply, and the cluster is judged as it is.
	standing bool
	problems []Problem
}

func newChange(before, after *Cluster, on time.Time) *change {
	c := &change{before: before, after: after, on: on, deployed: map[string]*Pool{}}
	if before != nil {
		for _, p := range before.Pools {
			c.deployed[p.Address] = p
		}
	}
	return c
}

// sameCause reports whether two problems come from the same values.
func (p Problem) sameCause(other Problem) bool { return p.Cause.String() == other.Cause.String() }

func (c *change) add(p Problem) { c.problems = append(c.problems, p) }

func (c *change) notChecked(what string) { c.add(Problem{Outcome: NotChecked, Summary: what}) }

// kept returns the deployed pool whose nodes p carries on with, or nil if p gets new ones.
func (c *change) kept(p *Pool) *Pool {
	if p.Arrival != InPlace {
		return nil
	}
	return c.deployed[p.Address]
}

// upgrades reports whether the apply surges the pool to renew its nodes.
func (c *change) upgrades(p *Pool) bool {
	was := c.kept(p)
	return was != nil && p.upgrades(was)
}

// upgrades reports whether the pool has a later Kubernetes version, or another OS, than it had.
func (p *Pool) upgrades(was *Pool) bool {
	return was.Version.Below(p.Version) || was.OSSKU != p.OSSKU && was.OSSKU != "" && p.OSSKU != ""
}

// addsNodes reports whether the apply gives the pool new nodes, or lets it have more.
func (c *change) addsNodes(p *Pool) bool {
	was := c.kept(p)
	return was == nil || p.Most() > was.Most() || c.upgrades(p)
}

func (c *change) upgradesControlPlane() bool {
	return c.before != nil && c.before.Version.Below(c.after.Version)
}

// Check judges an apply that takes a cluster from before, which is nil for a new one, to after.
// Pools are paired by address. A zero date leaves out all that depends on the calendar.
//
// A setting that is deployed and stays is not reported, since Azure took it. Too little room for
// the next upgrade or scale-out is.
func Check(before, after *Cluster, on time.Time) []Problem {
	c := newChange(before, after, on)
	for _, rule := range []func(*change){
		(*change).versions, (*change).rotationNames, (*change).networkSteps, (*change).newConflicts, (*change).overlaps,
		(*change).addresses, (*change).subnetsInUse, (*change).outboundPorts, (*change).roles, (*change).retirements,
		(*change).overlayConditions, (*change).outboundStep, (*change).egress, (*change).delegations, (*change).mesh, (*change).channel, (*change).longTermImages,
	} {
		rule(c)
	}
	slices.SortStableFunc(c.problems, func(a, b Problem) int { return cmp.Compare(a.Outcome, b.Outcome) })
	return c.problems
}

// Standing says what the next upgrade or scale-out of a deployed cluster will run into, and what
// could not be checked for it. For the calendar, see [Retirements].
func Standing(cluster *Cluster) []Problem {
	c := newChange(cluster, cluster, time.Time{})
	c.standing = true
	for _, rule := range []func(*change){(*change).rotationNames, (*change).overlaps, (*change).addresses, (*change).outboundPorts} {
		rule(c)
	}
	return c.problems
}
