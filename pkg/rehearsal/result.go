package rehearsal

import (
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/secret"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/plandiff"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// Verdict sums up a rehearsal.
type Verdict string

const (
	// Safe means that the plan has no unapproved error, applies, and leaves nothing to change.
	Safe Verdict = "safe"
	// Findings means that it does not.
	Findings Verdict = "findings"
	// Incomplete means that no fault was found, but a part of the change could not be judged.
	Incomplete Verdict = "incomplete"
)

// The rules that take a rehearsal, and not only a plan.
const (
	// RuleUnsettled is a change that the second plan still has.
	RuleUnsettled plancheck.Rule = "unsettled"
	// RuleUnplannedDelete is a deletion in Azure that the plan shows as an update.
	RuleUnplannedDelete plancheck.Rule = "unplanned-delete"
	// RuleEarlyLookUp is a data source that reads what the same plan creates.
	RuleEarlyLookUp plancheck.Rule = "early-look-up"
	// RulePlanFailed is code that cannot be planned.
	RulePlanFailed plancheck.Rule = "plan-failed"
	// RuleApplyFailed is an error of the apply.
	RuleApplyFailed plancheck.Rule = "apply-failed"
	// RuleNotInAzure is a resource of the state that the snapshot lacks.
	RuleNotInAzure plancheck.Rule = "not-in-azure"
)

// Omission is a part of the stack that was not run: What it is, Where, and Why.
type Omission = sandbox.Omission

// Change is what a plan does to one resource instance or output: its Address and Action, where
// it was MovedFrom, whether it is Imported, and the Fields that an update changes.
type Change = plandiff.Difference

// Result is what a rehearsal showed. Its JSON is what `holdfast rehearse --format json` prints.
type Result struct {
	FormatVersion int     `json:"format_version"`
	Verdict       Verdict `json:"verdict"`
	// FirstDeployment is set if nothing was deployed before, so that nothing could be replaced.
	FirstDeployment bool `json:"first_deployment"`
	// Engine is the program's name and version.
	Engine string `json:"engine"`
	// Providers and OldProviders give each side's versions, by source.
	Providers    map[string]string `json:"providers"`
	OldProviders map[string]string `json:"old_providers,omitempty"`
	LeftOut      []Omission        `json:"left_out"`
	// Unread names the parts of a Terragrunt unit that Holdfast does not follow.
	Unread []Omission `json:"unread,omitempty"`
	// LeftOutChanges are the changes to those parts. They are not judged.
	LeftOutChanges []LeftOutChange `json:"left_out_changes"`
	StandIns       []StandIn       `json:"stand_ins"`
	CouldNotRun    []Failure       `json:"could_not_run"`
	// OnlyStored lists the resources that were written although the simulator knows none of their
	// type's rules, so that Azure may yet refuse them.
	OnlyStored []string `json:"only_stored"`
	// Differences has all that differs between what is deployed and the new code. The verdict follows
	// from it and from the findings.
	Differences []Difference `json:"differences"`
	// Shared names the files that the old code had no version of, so that both sides got today's.
	Shared []string `json:"shared"`
	// Notes are the faults that the change has not brought about. They do not count.
	Notes []plancheck.Finding `json:"notes"`
	// Unjudged has the reasons why the verdict is, or without findings would be, Incomplete.
	Unjudged []string `json:"unjudged"`
	// Weighed has a finding for each difference that is not judged, and to which a policy gives a severity.
	Weighed []plancheck.Finding `json:"weighed,omitempty"`
	// Missing lists the state's Azure resources that the simulator does not hold.
	Missing []string `json:"missing"`
	Plan    Plan     `json:"plan"`
	// Apply is nil if the plan stopped, or is empty.
	Apply *Apply `json:"apply"`
	// SecondPlan is nil unless the apply succeeded.
	SecondPlan *Plan `json:"second_plan"`
	// NotSimulated lists the routes and hosts that a failed resource asked for, and the azapi
	// resources whose change matters but could not be judged.
	NotSimulated []string `json:"not_simulated"`

	// records has the addresses of the Holdfast modules' records.
	records map[string]bool
}

// Difference is one thing that the change does, or may do.
type Difference struct {
	// Address is a resource's or an output's, or names a file, a provider or the like.
	Address string           `json:"address"`
	Action  plancheck.Action `json:"action"`
	Judged  bool             `json:"judged"`
	// Why completes a sentence that starts with the address, if it was not judged.
	Why string `json:"why,omitempty"`
	// Weighed is set if a policy decides about it, in place of a judgement.
	Weighed bool `json:"weighed,omitempty"`
}

// Plan is a judged plan.
type Plan struct {
	Stopped bool `json:"stopped"`
	plancheck.Report
	Changes []Change `json:"changes"`
	// Error says why the plan failed as a whole.
	Error string `json:"error,omitempty"`
}

// Apply is the outcome of applying the plan. It is applied even if it has findings.
type Apply struct {
	Errors []string `json:"errors"`
	// Writes are in the order in which Azure got them.
	Writes []Write `json:"writes"`
	// Findings are the deletions that the plan did not show.
	Findings []plancheck.Finding `json:"findings"`
}

// Write is a PUT, PATCH or DELETE. Its body is left out, since that may hold secrets.
type Write struct {
	Method string `json:"method"`
	ID     string `json:"id"`
	// Error is Azure's code, if it refused.
	Error string `json:"error,omitempty"`
	// Echoed is set if the simulator knows none of this type's rules, and stored what it was sent.
	Echoed bool `json:"echoed,omitempty"`
}

func newResult() *Result {
	return &Result{
		FormatVersion: 1, LeftOut: []Omission{}, LeftOutChanges: []LeftOutChange{}, CouldNotRun: []Failure{},
		OnlyStored: []string{}, Unjudged: []string{}, NotSimulated: []string{},
		Differences: []Difference{}, Shared: []string{}, Notes: []plancheck.Finding{}, StandIns: []StandIn{}, Missing: []string{},
	}
}

// leaveOut adds omissions, in place of the old code's of the same thing.
func (r *Result) leaveOut(omitted []Omission) {
	again := map[string]bool{}
	for _, omission := range omitted {
		again[omission.What] = true
	}
	r.LeftOut = append(slices.DeleteFunc(r.LeftOut, func(old Omission) bool { return again[old.What] }), omitted...)
}

// fail ends a rehearsal whose new code cannot be planned, although its old code can.
func (r *Result) fail(broken *brokenCode) {
	r.Plan = Plan{Changes: []Change{}, Error: broken.Error()}
	for _, failure := range broken.failures {
		r.Plan.Findings = append(r.Plan.Findings, planFailed("", failure))
	}
}

// finish sets the verdict, and hides secrets in the texts that came from the engine and Azure.
func (r *Result) finish(redact func(string) string) {
	defer r.judge()
	hide := func(texts ...*string) {
		for _, text := range texts {
			*text = redact(*text)
		}
	}
	for i := range r.NotSimulated {
		hide(&r.NotSimulated[i])
	}
	for i := range r.OnlyStored {
		hide(&r.OnlyStored[i])
	}
	for i := range r.CouldNotRun {
		hide(&r.CouldNotRun[i].Error)
	}
	for i := range r.StandIns {
		s := &r.StandIns[i]
		if s.Source == sandbox.Assumed && holdsSecret(s.Address) {
			s.Value = secret.Mask
		}
		hide(&s.Address, &s.Value, &s.Why)
	}
	lists := [][]plancheck.Finding{r.Notes, r.Weighed}
	if r.Apply != nil {
		lists = append(lists, r.Apply.Findings)
	}
	for _, plan := range []*Plan{&r.Plan, r.SecondPlan} {
		if plan != nil {
			hide(&plan.Error)
			lists = append(lists, plan.Findings)
		}
	}
	// A plan does not mark a secret that came from an assumption, or through Terragrunt.
	for _, findings := range lists {
		for i := range findings {
			f := &findings[i]
			hide(&f.Summary, &f.Cause, &f.Remedy, &f.Snippet)
			if slices.ContainsFunc(f.Edits, func(e plancheck.Edit) bool { return redact(e.Value) != e.Value }) {
				f.Edits = nil
			}
			for j, shown := range f.Changes {
				if hide(&f.Changes[j].Before, &f.Changes[j].After); f.Changes[j] != shown {
					// An approval with the hidden value would not match.
					f.Digest = ""
				}
			}
		}
	}
	if r.Apply != nil {
		for i := range r.Apply.Errors {
			hide(&r.Apply.Errors[i])
		}
		for i := range r.Apply.Writes {
			hide(&r.Apply.Writes[i].ID)
		}
	}
}
