package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/site"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

var (
	// unmeant are the causes that are no edit of the user's, so that even a warning's remedy undoes nothing that was meant.
	unmeant = []plancheck.CauseID{plancheck.CauseKeyRespelled, plancheck.CauseLetterCase, plancheck.CauseLeftUnset, plancheck.CauseSetElsewhere}
	// respellings leave the value what it is, so the deployed spelling may take the place of any expression.
	respellings = []plancheck.CauseID{plancheck.CauseKeyRespelled, plancheck.CauseLetterCase}
)

func causedOnlyBy(finding plancheck.Finding, causes ...plancheck.CauseID) bool {
	return len(finding.CauseIDs) > 0 && !slices.ContainsFunc(finding.CauseIDs, func(id plancheck.CauseID) bool { return !slices.Contains(causes, id) })
}

// Plan works out the edits for a plan's findings.
func Plan(options Options, plan *plancheck.Plan, findings []plancheck.Finding) (*Fix, error) {
	s, err := open(options)
	if err != nil {
		return nil, err
	}
	planned := plan.ForFix()
	values := variablesOf(planned)
	s.Outside = outside(s.original, values)
	forgotten := s.varFileOf(values)
	var all []*request
	byFinding := make([][]*request, len(findings))
	for i, finding := range findings {
		byFinding[i] = requestsOf(finding, slices.Contains(options.Accept, string(finding.Rule)))
		all = append(all, byFinding[i]...)
	}
	keeps, ours := planned.Keeps, planned.Ours
	solver := &solver{stack: s, isOurs: func(module string) bool { return ours[module] },
		whereElse: func(variable string) string {
			if forgotten != "" {
				return "The plan seems to be made with " + s.files.Name(forgotten) + ", so name that with --var-file."
			}
			return "The plan has another value for it than the files. If -var or TF_VAR_" + variable + " sets it, edit it there. If a file does, name that with --var-file."
		},
		mustStay: func(setting site.Setting, _ cty.Value) bool {
			if fed := fedBy(setting); ours[setting.Address] && fed != nil {
				return slices.ContainsFunc(fed, func(argument site.Setting) bool { return keeps(argument.Address, argument.Argument) })
			}
			return keeps(setting.Address, setting.Argument)
		}}
	if forgotten == "" && len(s.Outside) > 0 {
		solver.current = s.original
	}
	if err := solver.solve(all); err != nil {
		return nil, err
	}
	report := reportOn(findings, byFinding)
	if plan.Stopped() && slices.ContainsFunc(report.Edits, func(made Made) bool { return made.Kind != amend.KindMove }) {
		report.note("A plan that was stopped shows only its first faults, so the next may have more to fix.")
	}
	changed, _, err := solver.sideEffects()
	report.noteSideEffects(changed)
	if len(s.Outside) > 0 && len(report.Edits) == 0 && len(report.Left) == 0 && len(all) > 0 {
		report.Notes = append(report.Notes, "The plan was made with other values than the files have now. If -var or TF_VAR_ gives them, edit them there.")
	}
	return s.finish(report, plan.Redact), err
}

// requestsOf returns the edits of a finding that are to be written.
func requestsOf(finding plancheck.Finding, accepted bool) (requests []*request) {
	wanted := finding.Severity == plancheck.SeverityError || finding.Severity == plancheck.SeverityWarning && causedOnlyBy(finding, unmeant...)
	if finding.Severity == plancheck.SeverityApproved || !wanted && !accepted {
		return nil
	}
	for _, e := range finding.Edits {
		r := &request{Edit: e, rule: finding.Rule, force: accepted || causedOnlyBy(finding, respellings...)}
		if r.Address = cmp.Or(e.Address, finding.Address); isSpareName(amend.Steps(e.Argument)) {
			r.derive = deriveSpareName
		}
		if accepted || !e.Choice {
			requests = append(requests, r)
		}
	}
	return requests
}

func variablesOf(planned amend.Planned) map[string]cty.Value {
	values := map[string]cty.Value{}
	for name, text := range planned.Variables {
		if value, err := stdlib.JSONDecode(cty.StringVal(text)); err == nil {
			values[name] = value
		}
	}
	return values
}

// outside returns the plan's value of each variable to which the files give another, or none.
func outside(code *site.Code, planned map[string]cty.Value) map[string]cty.Value {
	values := map[string]cty.Value{}
	for _, name := range code.Variables() {
		value, isPlanned := planned[name]
		if written := code.Variable(name); isPlanned && (!written.IsKnown() || written.IsWhollyKnown() && !site.Same(written, code.Typed(name, value))) {
			values[name] = value
		}
	}
	return values
}

// varFileOf returns, if the user has named none, the variable file that explains most of a plan's values, or "".
func (s *stack) varFileOf(planned map[string]cty.Value) (best string) {
	fewest := len(s.Outside)
	for _, path := range s.unnamed {
		code, err := site.Load(s.files.Revise(nil), site.Deployment{Dir: s.Dir, VarFiles: []string{path}, Closed: s.Closed})
		if err != nil || len(s.VarFiles) > 0 {
			continue
		}
		if left := len(outside(code, planned)); left < fewest {
			best, fewest = path, left
		}
	}
	return best
}

func reportOn(findings []plancheck.Finding, byFinding [][]*request) (report Report) {
	var settled []string
	var open []int
	for i, finding := range findings {
		obstacles := report.addEdits(byFinding[i])
		switch {
		case len(byFinding[i]) > 0 && obstacles == nil:
			if settled = append(settled, finding.Address); slices.ContainsFunc(byFinding[i], (*request).isMade) {
				report.note(aftermath(finding, byFinding[i][0]))
			}
		case finding.Severity == plancheck.SeverityError || obstacles != nil:
			open = append(open, i)
		case finding.Severity == plancheck.SeverityWarning && len(finding.Edits) > 0:
			report.note("A warning stops no plan, so it is left alone. To write the remedy of " + string(finding.Rule) + " too, add --accept " + string(finding.Rule) + ".")
		}
	}
	// What is unknown only because of a replacement goes with that.
	for before := -1; before != len(open); {
		before = len(open)
		open = slices.DeleteFunc(open, func(i int) bool {
			follows := causedOnlyBy(findings[i], plancheck.CauseUnknownValue) && slices.ContainsFunc(settled, func(origin string) bool {
				return strings.Contains(findings[i].Cause, " from "+wording.Printable(origin)+", which is being replaced")
			})
			if follows {
				settled = append(settled, findings[i].Address)
			}
			return follows
		})
	}
	for _, i := range open {
		report.Left = append(report.Left, choiceOf(findings[i], byFinding[i]))
	}
	return report
}

// aftermath says what a user may not expect of a finding's edits, or is "".
func aftermath(finding plancheck.Finding, first *request) string {
	switch {
	case isSpareName(first.steps) && first.Planned == "null":
		return "With its temporary name a pool can rotate, which rebuilds its nodes. The next plan needs an approval for that."
	case first.Kind == amend.KindSet && finding.Digest != "" && slices.Contains(finding.CauseIDs, plancheck.CauseValueChanged):
		return "To set a deployed value undoes your change. If you meant one, run holdfast approve, and give fix the file with --approvals."
	}
	return ""
}

func choiceOf(finding plancheck.Finding, requests []*request) Choice {
	choice := Choice{Finding: finding, Why: obstaclesOf(requests)}
	switch {
	case len(requests) < len(finding.Edits):
		choice.Why = append(choice.Why, "This is your decision. For the first way out, add --accept "+string(finding.Rule)+".")
	case len(requests) == 0:
		choice.Why = []string{"This is your decision, or takes more than an edit."}
	}
	return choice
}
