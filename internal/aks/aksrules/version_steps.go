package aksrules

import (
	"slices"
	"time"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

// MaxSkew is how many minor versions a pool may be behind its control plane.
const MaxSkew = 3

const (
	planeVersion = "kubernetes_version"
	poolVersion  = "orchestrator_version"
)

// Step is one upgrade of a control plane.
type Step struct {
	To Version
	// Whole is set if Azure takes it only together with the pools. azurerm never asks for that, so
	// it needs `az aks upgrade`.
	Whole bool
}

// FurthestStep is the highest version that the control plane can reach in one upgrade on that day,
// once its pools have caught up with it. It does not ask whether that version is out yet.
func (c *Cluster) FurthestStep(on time.Time) Step {
	to := c.Version.Plus(1)
	if c.LongTermSupport {
		to = c.Version.Plus(MaxSkew)
	}
	if oldest := oldestSupported(c.LongTermSupport, on); to.Below(oldest) {
		return Step{To: oldest, Whole: true}
	}
	return Step{To: to}
}

func (c *change) versions() {
	c.downgrades()
	stopped := !c.after.Outside && c.controlPlaneStep()
	for _, p := range c.after.Pools {
		c.skew(p, stopped)
	}
}

func (c *change) downgrades() {
	lowered := map[string]int{}
	note := func(address, argument string, from, to Version) {
		if !to.Below(from) {
			return
		}
		if _, found := lowered[address]; !found {
			lowered[address] = len(c.problems)
			c.add(Problem{Rule: RuleVersionDowngrade, Address: address, Summary: "would go back to an older Kubernetes version",
				Cause: Say("No apply downgrades a cluster or a pool, so this one fails. An automatic upgrade may have overtaken the configuration. " +
					"Only az aks nodepool rollback undoes a pool's last upgrade, for seven days.")})
		}
		problem := &c.problems[lowered[address]]
		if problem.Arguments != nil {
			problem.Remedy = problem.Remedy.And("\n")
		}
		problem.Arguments = append(problem.Arguments, argument)
		// One value often feeds the control plane and its pools, so each keeps the code's way of naming a version.
		if to.Patch == AnyPatch {
			from = from.Plus(0)
		}
		problem.Remedy = problem.Remedy.And("%s, as it is deployed.", Set(Argument(argument), from))
	}
	if c.before != nil && !c.after.Outside {
		note(c.after.Address, planeVersion, c.before.Version, c.after.Version)
	}
	for _, p := range c.after.Pools {
		if was := c.deployed[p.Address]; was != nil && p.Arrival <= Rotates {
			note(p.Address, p.Argument(poolVersion), was.Version, p.Version)
		}
	}
}

// controlPlaneStep reports whether it found that the upgrade fails, whatever the pools do.
//
// The calendar only ever softens a finding here, so that no plan turns from safe to unsafe overnight.
func (c *change) controlPlaneStep() (fails bool) {
	to, longTerm := c.after.Version, c.after.LongTermSupport
	problem := Problem{Address: c.after.Address, Arguments: []string{planeVersion}}
	end, lapsed := supportEnded(to, longTerm, c.on)
	unsupported := Problem{Rule: RuleVersionUnsupported, Outcome: MayFail, Address: problem.Address, Arguments: problem.Arguments,
		Summary: "asks for a Kubernetes version that is out of support", Code: "K8sVersionNotSupported",
		Cause: Say("%s of %s %s, and Azure no longer offers it.", planName(longTerm), to.Plus(0), end)}
	if c.before == nil {
		if lapsed {
			oldest := oldestSupported(longTerm, c.on)
			raise := Set(planeVersion, oldest)
			for _, p := range c.after.Pools {
				if p.Version.Below(oldest) {
					raise = raise.Doing(setVersionOf(p, oldest))
				}
			}
			unsupported.Remedy = Say("%s, or a later version, and the same for any pool that names an older one.", raise.AsChoice())
			c.add(unsupported)
		}
		return false
	}
	deployed := *c.before
	deployed.LongTermSupport = longTerm
	distance := deployed.Version.MinorsTo(to)
	_, mayJump := supportEnded(to.Plus(-1), false, c.on)
	switch {
	case distance > 1 && !longTerm && !mayJump:
		problem.Rule, problem.Summary, fails = RuleVersionSkip, "would skip a Kubernetes minor version", true
		problem.Cause = Say("Without long-term support, AKS upgrades a control plane by one minor version at a time, so the apply fails.")
	case distance > MaxSkew:
		problem.Rule, problem.Summary, fails = RulePoolBehind, "would leave its pools too far behind", true
		problem.Code = "NodePoolMcVersionIncompatible"
		problem.Cause = Say("The apply upgrades the control plane first, by %d minor versions, and no pool may be more than %d behind it.", distance, MaxSkew)
	case lapsed && c.upgradesControlPlane():
		problem = unsupported
	case lapsed && c.before.LongTermSupport && !longTerm:
		unsupported.Arguments, unsupported.Remedy = []string{"support_plan"}, Say("Keep long-term support until the cluster runs a version that has community support.")
		c.add(unsupported)
		return false
	case distance > 1 && !longTerm:
		problem.Rule, problem.Outcome, problem.Summary = RuleVersionSkip, MayFail, "would jump out of an unsupported version without its pools"
		problem.Cause = Say("AKS allows this jump only as an upgrade of the whole cluster, and the apply upgrades the control plane alone.")
	default:
		return false
	}
	problem.Remedy = c.stepAdvice(deployed.FurthestStep(c.on))
	c.add(problem)
	return fails
}

// UpgradesByItself reports whether a channel moves the cluster's Kubernetes version.
func (c *Cluster) UpgradesByItself() bool {
	return c.Channel == "patch" || c.Channel == "stable" || c.Channel == "rapid"
}

// channel only warns: Microsoft says that such an upgrade is refused, and users report that it was not.
func (c *change) channel() {
	if !c.upgradesControlPlane() || !c.after.UpgradesByItself() || c.after.Direct || c.after.Outside {
		return
	}
	const argument = "automatic_upgrade_channel"
	c.add(Problem{Rule: RuleUpgradeChannel, Outcome: MayFail, Address: c.after.Address, Arguments: []string{planeVersion, argument},
		Summary: "may be refused an upgrade of its control plane alone", Code: "NotAllAgentPoolOrchestratorVersionSpecifiedAndUnchanged",
		Cause:  Say("azurerm upgrades the control plane before the pools, and Microsoft rules that out under an upgrade channel such as %s.", c.after.Channel),
		Remedy: Say("%s for this apply, and set it again afterwards.", Unset(argument).AsChoice())})
}

func planName(longTerm bool) string {
	if longTerm {
		return "Long-term support"
	}
	return "Community support"
}

func setVersionOf(p *Pool, version Version) amend.Edit {
	return amend.Set(p.Argument(poolVersion), amend.Literal(version)).At(p.Address)
}

// holdingPools adds to the words the edits that keep each pool but one from going past a control plane that a remedy lowers.
func (c *change) holdingPools(words Text, plane Version, but *Pool) Text {
	for _, p := range c.after.Pools {
		if p != but && plane.Below(p.Version) {
			words = words.Doing(setVersionOf(p, plane))
		}
	}
	return words
}

func (c *change) stepAdvice(step Step) Text {
	if !step.Whole {
		return Say("%s and apply, %s; then take the next step.", Set(planeVersion, step.To), c.holdingPools(Say("with no pool ahead of it"), step.To, nil))
	}
	return Say("The oldest version on offer is %[1]q. Take the control plane and every pool there in one upgrade, and then set their versions to %[1]q. To upgrade, run: %[2]s",
		step.To, c.before.Command("upgrade", "--kubernetes-version "+step.To.String()))
}

// skew checks a pool against the control plane that it will have.
func (c *change) skew(p *Pool, planeStopped bool) {
	plane, argument, was := c.after.Version, p.Argument(poolVersion), c.deployed[p.Address]
	edited := was == nil || p.Arrival > Rotates || was.Version != p.Version
	behind := Problem{Rule: RulePoolBehind, Address: p.Address, Arguments: []string{argument},
		Summary: "would have a pool too far behind its control plane", Code: "NodePoolMcVersionIncompatible"}
	const tooOld = "The control plane will be at %q while the pool is at %q, and AKS allows at most %d minor versions between them."
	switch {
	case edited && plane.Below(p.Version):
		c.add(Problem{Rule: RulePoolAhead, Address: p.Address, Arguments: behind.Arguments, Summary: "would have a pool ahead of its control plane",
			Cause:  Say("The control plane will be at %q, and AKS refuses a pool that is newer.", plane),
			Remedy: Say("Raise the cluster's kubernetes_version too, or keep %s at or below it.", Argument(argument))})
	case planeStopped:
	// The control plane moves first, so the pool's own upgrade comes too late.
	case was != nil && p.Arrival != ReplacedAfterDeletion && c.before.Version.MinorsTo(plane) > 0 && was.Version.MinorsTo(plane) > MaxSkew:
		behind.Cause = Say(tooOld, plane, was.Version, MaxSkew)
		unchanged := Say("with the control plane as it is deployed").Doing(amend.Set(planeVersion, amend.Literal(c.before.Version)).At(c.after.Address))
		behind.Remedy = Say("%s and apply, %s; then upgrade the control plane.", Set(Argument(argument), c.before.Version.Plus(0)),
			c.holdingPools(unchanged, c.before.Version, p))
		c.add(behind)
	case edited && p.Version.MinorsTo(plane) > MaxSkew:
		behind.Cause = Say(tooOld, plane, p.Version, MaxSkew)
		behind.Remedy = Say("%s and apply.", Set(Argument(argument), plane.Plus(0)))
		c.add(behind)
	case edited:
		c.lapsedPool(p)
	}
}

// lapsedPool leaves out a version that the cluster runs, which stays open to it so that its pools can rotate and catch up.
func (c *change) lapsedPool(p *Pool) {
	plane, longTerm := c.after.Version, c.after.LongTermSupport
	end, lapsed := supportEnded(p.Version, longTerm, c.on)
	runsIt := func(other *Pool) bool { return other.Version.Plus(0) == p.Version.Plus(0) }
	if !lapsed || c.after.Outside || p.Version.MinorsTo(plane) <= 0 || c.before != nil && slices.ContainsFunc(c.before.Pools, runsIt) {
		return
	}
	if _, planeLapsed := supportEnded(plane, longTerm, c.on); planeLapsed && c.before == nil {
		return
	}
	if was := c.deployed[p.Address]; was != nil && p.Version.Below(was.Version) {
		return
	}
	c.add(Problem{Rule: RuleVersionUnsupported, Outcome: MayFail, Address: p.Address, Arguments: []string{p.Argument(poolVersion)},
		Summary: "asks for a Kubernetes version that is out of support", Code: "AgentPoolK8sVersionNotSupported",
		Cause:  Say("%s of %s %s, and Azure no longer offers it to a pool.", planName(longTerm), p.Version.Plus(0), end),
		Remedy: Say("%s, like the control plane.", Set(p.Named(poolVersion), plane.Plus(0)).AsChoice())})
}
