package report

import (
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/rehearsal"
)

// Rehearsed makes a rehearsal's result a part of a Run, for the formats that CI systems read.
func Rehearsed(name string, result *rehearsal.Result, verbose bool) Plan {
	return Plan{
		Name: name, Report: plancheck.Report{Findings: append(result.Findings(), result.Notes...), Unjudged: result.Unjudged},
		conclusion: result.Conclusion(), steps: strings.TrimSpace(result.Steps(verbose)),
	}
}

// unjudgedText lists what could not be judged, as far as a comment or an annotation has room.
func (p Plan) unjudgedText() string {
	return strings.Join(atMost(strings.Split(printableLines(strings.Join(p.Report.Unjudged, "\n")), "\n")), "\n")
}
