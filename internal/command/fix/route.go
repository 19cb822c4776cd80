package fix

import (
	"errors"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/pick"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/secret"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/audit"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/report"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/site"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// upgrade is the next step of one cluster's route.
type upgrade struct {
	report.Route
	requests []*request
	// blockers are what a snapshot shows to be in the way of any step, and withheld is set if one of them would stop this.
	blockers []plancheck.Finding
	withheld bool
}

func newUpgrade(route report.Route, findings []plancheck.Finding) *upgrade {
	u := &upgrade{Route: route}
	for _, finding := range findings {
		if step := slices.IndexFunc(route.Steps, func(s report.Step) bool { return slices.Contains(s.Blockers, report.BlockerOf(finding)) }); step >= 0 {
			u.blockers, u.withheld = append(u.blockers, finding), u.withheld || step == 0 && isError(finding)
		}
	}
	return u
}

func isError(f plancheck.Finding) bool { return f.Severity == plancheck.SeverityError }

// Route works out the edits for the next step of each route that audit has found in a state.
func Route(options Options, state *tfstate.State, audited audit.Result) (*Fix, error) {
	s, err := open(options)
	if err != nil {
		return nil, err
	}
	if len(audited.Clusters) == 0 {
		return nil, errors.New("the state holds no AKS cluster; give that of the stack in " + options.Dir)
	}
	s.Outside = s.setByUnnamedFiles()
	var result Report
	var upgrades []*upgrade
	for _, finding := range audited.Report.ByRule(audit.RuleNoRoute) {
		result.Left = append(result.Left, Choice{Finding: finding, Why: []string{"No step can be written."}})
	}
	for _, route := range audited.Routes {
		upgrades = append(upgrades, newUpgrade(route, audited.Report.Findings))
	}
	solver := &solver{stack: s, isOurs: ownModulesIn(state), whereElse: func(string) string {
		if len(s.VarFiles) == 0 && len(s.unnamed) > 0 {
			return "Name this environment's variable file with --var-file, such as " + s.files.Name(s.unnamed[0]) + "."
		}
		return "No file in sight sets it. If -var or TF_VAR_ does, edit it there. If a file does, name that with --var-file."
	}}
	running := versionsIn(state)
	if err := solver.upgrade(upgrades, running, slices.Contains(options.Accept, string(plancheck.RuleUpgrade))); err != nil {
		return nil, err
	}
	for _, u := range upgrades {
		result.addUpgrade(u)
	}
	changed, after, err := solver.sideEffects()
	result.noteSideEffects(changed)
	if len(running.movedBy(changed, after)) > 0 {
		result.note("So those pools are upgraded in this step too, which reimages their nodes.")
	}
	result.Notes = slices.Concat(result.Notes, audited.Report.Unjudged, audited.Notes())
	var known secret.Set
	for _, marked := range state.Secrets {
		known.Add(marked.Value)
	}
	return s.finish(result, known.Redact), err
}

// setByUnnamedFiles makes an unknown of each variable that an environment's file may set. An edit of its default would reach none of them.
func (s *stack) setByUnnamedFiles() map[string]cty.Value {
	values := map[string]cty.Value{}
	for _, path := range s.unnamed {
		if file, err := s.files.Peek(path); err == nil && len(s.VarFiles) == 0 {
			for _, setting := range file.Attrs() {
				if !s.original.IsSet(setting.Name) {
					values[setting.Name] = cty.DynamicVal
				}
			}
		}
	}
	return values
}

func ownModulesIn(state *tfstate.State) func(string) bool {
	ours := map[string]bool{}
	for _, r := range state.Resources {
		ours[r.Module] = ours[r.Module] || r.Type == "terraform_data" && r.Name == "cluster_pin"
	}
	return func(module string) bool { return ours[module] }
}

// addBlockers tells the user what is in a route's way.
func (r *Report) addBlockers(u *upgrade) {
	for _, finding := range u.blockers {
		switch {
		case !isError(finding):
			r.note("This may stop the upgrade: " + report.BlockerOf(finding).String() + ". " + finding.Remedy)
		case u.withheld:
			r.Left = append(r.Left, Choice{Finding: finding, Why: []string{"This would stop the upgrade of " + u.Address + ", so no step of it is written."}})
		default:
			r.note("This will stop a later step: " + report.BlockerOf(finding).String() + ". " + finding.Remedy)
		}
	}
}

// upgrade writes each step whole or not at all, except that a control plane may go ahead of a pool.
func (s *solver) upgrade(upgrades []*upgrade, running versions, force bool) error {
	// planes has the version that each control plane is taken to.
	planes := map[string]aksrules.Version{}
	s.mustStay = func(setting site.Setting, value cty.Value) bool {
		// Where the code gives a cluster and its pools one version, they move together.
		now, version, moves := running.moves(setting, value)
		return moves && (!planes[now.cluster].Known() || planes[now.cluster].MinorsTo(version) != 0)
	}
	for pending := pick.All(upgrades, func(u *upgrade) bool { return !u.withheld }); ; {
		clear(planes)
		var all []*request
		for _, u := range pending {
			if len(u.Steps) > 0 {
				u.requests, planes[u.Address] = requestsOfStep(u.Steps[0], force), planeOf(u.Steps[0])
				all = append(all, u.requests...)
			}
		}
		if err := s.solve(all); err != nil {
			return err
		}
		changed, after, err := s.sideEffects()
		if err != nil {
			return err
		}
		count, carried := len(pending), running.movedBy(changed, after)
		if pending = slices.DeleteFunc(pending, func(u *upgrade) bool {
			// Pools that go along meet now what was in the way of their own step.
			u.withheld = carried[u.Address] && slices.ContainsFunc(u.blockers, isError)
			return u.withheld || u.dropIfTorn()
		}); len(pending) == count {
			return nil
		}
	}
}

func (u *upgrade) dropIfTorn() bool {
	torn := slices.ContainsFunc(u.requests, func(r *request) bool { return r.obstacle != "" && !isPoolVersion(r.Argument) })
	for _, r := range u.requests {
		if torn {
			r.file = ""
		}
	}
	return torn
}

func isPoolVersion(argument string) bool {
	return strings.HasSuffix(argument, "orchestrator_version") || strings.HasSuffix(argument, "orchestratorVersion")
}

func requestsOfStep(step report.Step, force bool) (requests []*request) {
	for _, e := range step.Edits {
		r := &request{Edit: amend.Set(e.Name, e.Value).At(e.Address), rule: plancheck.RuleUpgrade, force: force}
		if isPoolVersion(e.Name) {
			r.derive = deriveVersion
		}
		if e.Value == "null" {
			r.Edit = amend.Unset(e.Name).At(e.Address)
		}
		if strings.Contains(e.Address+e.Name+e.Value, secret.Mask) {
			r.obstacle = "The state marks a part of the edit as sensitive."
		}
		requests = append(requests, r)
	}
	return requests
}

func (r *Report) addUpgrade(u *upgrade) {
	if r.addBlockers(u); u.withheld {
		return
	}
	r.Routes = append(r.Routes, u.Route)
	if len(u.Steps) == 0 {
		return
	}
	step := u.Steps[0]
	left := func(summary, remedy string, why ...string) {
		r.Left = append(r.Left, Choice{Why: why, Finding: plancheck.Finding{
			Rule: plancheck.RuleUpgrade, Severity: plancheck.SeverityError, Address: u.Address, Summary: summary, Cause: step.Summary, Remedy: remedy}})
	}
	if obstacles := r.addEdits(u.requests); obstacles != nil {
		var edits []string
		for _, request := range u.requests {
			if !request.isMade() {
				edits = append(edits, oneLine(request.Edit)+".")
			}
		}
		left("needs an edit by hand for its next step", strings.Join(edits, "\n"), obstacles...)
	}
	if step.Command != "" {
		left("needs more than an edit for its next step", "Before you plan, run: "+step.Command, "fix reaches no Azure.")
	}
}
