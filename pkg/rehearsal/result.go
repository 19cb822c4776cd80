package rehearsal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/plandiff"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// Verdict sums up a rehearsal.
type Verdict string

const (
	// Safe means that the plan has no unapproved error, applies, and leaves nothing to change.
	Safe Verdict = "safe"
	// Findings means that it does not.
	Findings Verdict = "findings"
	// Incomplete means that the plan has no error, but the rest needs more than the simulator has.
	Incomplete Verdict = "incomplete"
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
	// Missing lists the state's Azure resources that the simulator does not hold.
	Missing []string `json:"missing"`
	Plan    Plan     `json:"plan"`
	// Apply is nil if the plan stopped, or is empty.
	Apply *Apply `json:"apply"`
	// SecondPlan is nil unless the apply succeeded.
	SecondPlan *Plan `json:"second_plan"`
	// NotSimulated lists the routes and hosts that a failed apply or second plan needed, and the
	// Azure resources that were left out because azapi manages them.
	NotSimulated []string `json:"not_simulated"`
}

// Plan is a judged plan.
type Plan struct {
	Stopped bool `json:"stopped"`
	plancheck.Report
	Changes []Change `json:"changes"`
	// Error says why a second plan failed.
	Error string `json:"error,omitempty"`
}

// Apply is the outcome of applying the plan. It is applied even if it has findings.
type Apply struct {
	Errors []string `json:"errors"`
	// Writes are in the order in which Azure got them.
	Writes []Write `json:"writes"`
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
	return &Result{FormatVersion: 1, LeftOut: []Omission{}, NotSimulated: []string{}}
}

// leaveOut adds omissions, in place of the old code's of the same thing.
func (r *Result) leaveOut(omitted []Omission) {
	again := map[string]bool{}
	for _, omission := range omitted {
		again[omission.What] = true
	}
	r.LeftOut = append(slices.DeleteFunc(r.LeftOut, func(old Omission) bool { return again[old.What] }), omitted...)
}

// azapiResource matches the one type of that provider whose loss is the loss of an Azure resource.
var azapiResource = regexp.MustCompile(`^(module\..*\.)?azapi_resource\.[^. ]+$`)

// finish hides secrets in the texts that came from the engine and Azure, and sets the verdict.
func (r *Result) finish(redact func(string) string) {
	lacking := len(r.NotSimulated) > 0
	for i, route := range r.NotSimulated {
		r.NotSimulated[i] = redact(route)
	}
	for _, omission := range r.LeftOut {
		if azapiResource.MatchString(omission.What) && !strings.Contains(omission.What, ".data.azapi_resource.") {
			r.NotSimulated = append(r.NotSimulated, omission.What)
		}
	}
	for _, plan := range []*Plan{&r.Plan, r.SecondPlan} {
		if plan == nil {
			continue
		}
		plan.Error = redact(plan.Error)
		for i, finding := range plan.Findings {
			if finding.Rule == plancheck.RuleConditionFailed {
				plan.Findings[i].Cause = redact(finding.Cause)
			}
		}
	}
	failed := r.SecondPlan != nil && (r.SecondPlan.Error != "" || r.SecondPlan.Stopped || len(r.SecondPlan.Changes) > 0)
	if r.Apply != nil {
		for i, text := range r.Apply.Errors {
			r.Apply.Errors[i], failed = redact(text), true
		}
		for i, write := range r.Apply.Writes {
			r.Apply.Writes[i].ID = redact(write.ID)
		}
	}
	switch {
	case !r.Plan.Safe(), len(r.Missing) > 0, failed && !lacking:
		r.Verdict = Findings
	case len(r.NotSimulated) > 0:
		r.Verdict = Incomplete
	default:
		r.Verdict = Safe
	}
}
