package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/report"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// router works out a route one apply at a time, and has the rules judge each.
type router struct {
	*judge
	// now is the cluster after the steps so far.
	now   *aksrules.Cluster
	steps []report.Step
	// transitions are what each step does.
	transitions []aksrules.Transition
	// warned has the rules that have warned of a step.
	warned map[string]bool
	// obstacle is why there is no route.
	obstacle *aksrules.Problem
}

// route returns the fewest applies to the wanted version. If there are none, it adds a finding.
func (j *judge) route() (route report.Route, found bool) {
	r := &router{judge: j, now: j.Clone(), steps: []report.Step{}, warned: map[string]bool{}}
	for _, p := range r.now.Pools {
		p.Version = j.VersionOf(p)
	}
	if _, known := catalogue.ReleaseOf(j.To.Minor); !known {
		j.notChecked = append(j.notChecked, "whether Azure offers "+j.To.String()+", which is not in the catalogue")
	}
	r.checkTarget()
	for r.obstacle == nil && r.lowest().Below(j.To) {
		r.upgrade()
	}
	r.resumeChannel()
	r.leaveRetiredNetworking()
	if r.obstacle != nil {
		j.add(plancheck.SeverityError, *r.obstacle)
		r.transitions = nil
	}
	for i, blockers := range j.blockers(r.transitions) {
		r.steps[i].Blockers = blockers
	}
	return report.Route{Address: j.Address, From: j.Version.String(), To: j.To.String(), Steps: r.steps}, r.obstacle == nil
}

func (r *router) stop(address string, cause, remedy aksrules.Text) {
	if r.obstacle == nil {
		r.obstacle = &aksrules.Problem{Rule: RuleNoRoute, Address: address, Summary: "has no route to Kubernetes " + r.To.String(), Cause: cause, Remedy: remedy}
	}
}

func (r *router) lowest() aksrules.Version {
	lowest := r.now.Version
	for _, p := range r.now.Pools {
		if p.Version.Below(lowest) {
			lowest = p.Version
		}
	}
	return lowest
}

func (r *router) isOffered(version aksrules.Version) bool {
	return !catalogue.OutOfSupport(version.Minor, r.now.LongTermSupport, r.On)
}

// checkTarget finds what no order of steps gets round, and starts long-term support if only that offers the version.
func (r *router) checkTarget() {
	if r.To.MinorsTo(r.Version) > 0 && r.lowest().Below(r.To) {
		// The control plane is past the version, so the pools that are behind it catch up.
		r.To = r.Version.Plus(0)
	}
	switch {
	case !r.Version.Known():
		r.stop(r.Address, aksrules.Say("Its version is not known."), aksrules.Say("Refresh the state, and run audit again."))
	case r.lowest().Below(r.To) && !r.isOffered(r.To):
		r.startLongTermSupport()
	}
	for _, p := range r.Pools {
		if image, known := p.ImageOn(r.VersionOf(p)); known && p.Windows && r.To.Minor > image.LastMinor {
			r.stop(p.Address, aksrules.Say("The pool %s runs %s, which AKS offers only up to 1.%d.", p.Name, image.Name, image.LastMinor),
				r.WindowsSuccessor(image).And(" Then remove this one."))
		}
	}
}

func (r *router) startLongTermSupport() {
	next := r.now.Clone()
	step := report.Step{Summary: "Move the pools from Ubuntu 22.04 to 24.04, as Microsoft asks before long-term support starts."}
	for _, p := range next.BeforeLongTermSupport() {
		p.OSSKU, step.Reimages = "Ubuntu2404", append(step.Reimages, p.Name)
		step.Edits = append(step.Edits, r.poolEdit(p, "os_sku", p.OSSKU))
	}
	if step.Edits != nil {
		r.take(next, step)
		next = next.Clone()
	}
	next.LongTermSupport, next.Tier = true, "Premium"
	r.take(next, report.Step{
		Summary: fmt.Sprintf("Start long-term support, without which Azure no longer offers %s. The Premium tier costs more.", r.To.Plus(0)),
		Edits:   []report.Edit{r.edit(r.Address, "sku_tier", `"Premium"`), r.edit(r.Address, "support_plan", `"AKSLongTermSupport"`)},
	})
}

// stepRules are those whose warnings are about a step, and not about the cluster as it stands.
var stepRules = []string{aksrules.RuleNetworkStep, aksrules.RuleRangeOverlap, aksrules.RuleMeshRevision}

// take adds a step unless Azure would refuse it.
func (r *router) take(next *aksrules.Cluster, step report.Step) {
	for _, problem := range aksrules.Check(r.now, next, r.On) {
		// The az command upgrades the pools with the control plane, so their skew does not arise.
		if problem.Outcome == aksrules.Fails && (step.Command == "" || problem.Rule != aksrules.RulePoolBehind) {
			r.stop(problem.Address, aksrules.Say("Step %d would fail. %s", len(r.steps)+1, problem.Cause), problem.Remedy)
		}
		if problem.Outcome == aksrules.MayFail && slices.Contains(stepRules, problem.Rule) && !r.warned[problem.Rule] {
			r.warned[problem.Rule], problem.Cause = true, aksrules.Say("Step %d of the route may fail. %s", len(r.steps)+1, problem.Cause)
			r.warn(problem)
		}
	}
	if step.Reimages == nil {
		step.Reimages = []string{}
	}
	r.transitions = append(r.transitions, aksrules.Transition{Before: r.now, After: next, Reimages: func(p *aksrules.Pool) bool {
		return slices.Contains(step.Reimages, p.Name)
	}})
	r.now, r.steps = next, append(r.steps, step)
}

// upgrade takes the control plane as far as one apply can, and the pools that must then follow.
func (r *router) upgrade() {
	plane, furthest := r.now.Version, r.now.FurthestStep(r.On)
	to := lower(lower(furthest.To, r.To), r.lowest().Plus(aksrules.MaxSkew))
	switch {
	case !plane.Below(r.To):
		r.moveTo(plane, "")
	case plane.Below(to) && r.isOffered(to) && !furthest.Whole:
		r.moveTo(to, "")
	case r.isOffered(plane):
		r.moveTo(plane, "")
	default:
		to = r.target(lower(furthest.To, r.To))
		r.moveTo(to, r.Command("upgrade", "--kubernetes-version "+to.String()))
	}
}

func lower(a, b aksrules.Version) aksrules.Version {
	if b.Below(a) {
		return b
	}
	return a
}

// target spells a step's version: the wanted one has its patch, and any other is an alias.
func (r *router) target(version aksrules.Version) aksrules.Version {
	if version.MinorsTo(r.To) == 0 {
		return r.To
	}
	return version.Plus(0)
}

// moveTo adds the apply that ends with the control plane at a version. With a command, that does the
// upgrade, and the apply only records it.
func (r *router) moveTo(version aksrules.Version, command string) {
	version = r.target(version)
	r.raiseMesh(version)
	next := r.now.Clone()
	step := report.Step{Command: command, Edits: r.pauseChannel(next, version, command)}
	var moved []string
	if r.now.Version.Below(version) {
		next.Version, moved = version, []string{"the control plane"}
		step.Edits = append(step.Edits, r.edit(r.Address, "kubernetes_version", tfsource.Quote(version.String())))
	}
	// A pool moves in the last step, and wherever it would hold back the one after this.
	following := lower(next.FurthestStep(r.On).To, r.To)
	for _, p := range next.Pools {
		if !p.Version.Below(version) || command == "" && version.Below(r.To) && p.Version.MinorsTo(following) <= aksrules.MaxSkew {
			continue
		}
		p.Version, step.Reimages = version, append(step.Reimages, p.Name)
		step.Edits = append(step.Edits, r.poolEdit(p, "orchestrator_version", version.String()))
		if image, known := p.ImageOn(version); known && version.Minor > image.LastMinor {
			// Without its number, the SKU follows the Kubernetes version.
			p.OSSKU = strings.TrimRight(p.OSSKU, "0123456789")
			step.Edits = append(step.Edits, r.poolEdit(p, "os_sku", p.OSSKU))
		}
	}
	if pools := strings.Join(step.Reimages, ", "); len(step.Reimages) == 1 {
		moved = append(moved, "the pool "+pools)
	} else if pools != "" {
		moved = append(moved, "the pools "+pools)
	}
	step.Summary = fmt.Sprintf("Upgrade %s to %s.", strings.Join(moved, " and "), version)
	if next.Channel != r.now.Channel && r.channelBesidePins() != "" {
		step.Summary += fmt.Sprintf(" The upgrade channel must be off for this; set it to %q after the last upgrade.", r.channelBesidePins())
	}
	if command != "" {
		step.Summary += " The cluster is out of support, and AKS takes this step only as an upgrade of the whole cluster, which an apply does not ask for."
	}
	r.take(next, step)
}

const channelArgument = "automatic_upgrade_channel"

// pauseChannel takes the channel off for an apply that upgrades the control plane, which Microsoft
// rules out under one. The module also refuses pinned versions beside a channel that would pass them.
func (r *router) pauseChannel(next *aksrules.Cluster, version aksrules.Version, command string) []report.Edit {
	alone := command == "" && r.now.Version.Below(version) && !r.Direct
	if !r.now.UpgradesByItself() || !alone && r.channelBesidePins() == r.Channel {
		return nil
	}
	next.Channel = ""
	return []report.Edit{r.edit(r.Address, channelArgument, "null")}
}

// channelBesidePins is the channel that the cluster can have once its versions are pinned, or "".
func (r *router) channelBesidePins() string {
	switch {
	case r.call == "":
		return r.Channel
	case r.To.Patch == aksrules.AnyPatch:
		return "patch"
	}
	return ""
}

func (r *router) resumeChannel() {
	if next := r.now.Clone(); r.obstacle == nil && next.Channel != r.Channel && r.channelBesidePins() != "" {
		next.Channel = r.channelBesidePins()
		r.take(next, report.Step{Summary: "Turn automatic upgrades on again.", Edits: []report.Edit{r.edit(r.Address, channelArgument, tfsource.Quote(next.Channel))}})
	}
}
