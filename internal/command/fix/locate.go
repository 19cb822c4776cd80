package fix

import (
	"cmp"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/site"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// Locator returns a function that gives the path and the line at which a finding's value is written,
// or else those of its block. The path is "" if the folder does not have the plan's code.
func Locator(dir string, plan *plancheck.Plan) func(plancheck.Finding) (path string, line int) {
	s, err := open(Options{Dir: dir})
	planned := plan.ForFix()
	var code *site.Code
	if err == nil {
		values := variablesOf(planned)
		s.Outside = outside(s.original, values)
		if path := s.varFileOf(values); path != "" {
			s.VarFiles, s.Outside = []string{path}, nil
		}
		code, err = s.load(nil)
	}
	if err != nil {
		// Without its code, a finding is still reported.
		return func(plancheck.Finding) (string, int) { return "", 0 }
	}
	return func(finding plancheck.Finding) (string, int) {
		for _, e := range aboutWhat(finding) {
			r := &request{Edit: e}
			if r.aim(code, func(module string) bool { return planned.Ours[module] }); r.obstacle == "" {
				if at, found := r.instance(code).Origin(r.steps); found {
					return s.files.Path(at.File.Name), at.Line
				}
			}
		}
		for _, e := range append(aboutWhat(finding), amend.Edit{Address: finding.Address}) {
			if in, _ := code.Find(site.ParseAddress(cmp.Or(e.To, e.Address))); in != nil && in.At() != nil {
				return s.files.Path(in.At().File.Name), in.At().Line
			}
		}
		return "", 0
	}
}

// aboutWhat lists the arguments that a finding speaks of: those that change, and then those of its remedy.
func aboutWhat(finding plancheck.Finding) (edits []amend.Edit) {
	for _, change := range finding.Changes {
		edits = append(edits, amend.Unset(change.Field).At(finding.Address))
	}
	for _, e := range finding.Edits {
		edits = append(edits, e.At(cmp.Or(e.Address, finding.Address)))
	}
	return edits
}
