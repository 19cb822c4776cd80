package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

var (
	annotationLevels = map[plancheck.Severity]string{
		plancheck.SeverityError: "error", plancheck.SeverityWarning: "warning", plancheck.SeverityApproved: "notice",
		plancheck.SeverityNote: "notice",
	}
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Position is a line in a file, which is named from the top of the checkout.
type Position struct {
	File string
	Line int
}

// Identity tells a finding from the others of its plan, as far as they are at different positions.
func Identity(f plancheck.Finding) string { return f.Title() + "\n" + f.Field + "\n" + f.Cause }

// writeGitHub prints workflow commands.
func (r Run) writeGitHub(out *bufio.Writer) {
	annotateAt := func(at Position, severity plancheck.Severity, title, message string) {
		place := ""
		if at.File != "" {
			place = fmt.Sprintf("file=%s,line=%d,", propertyEscapes.Replace(wording.Printable(at.File)), at.Line)
		}
		fmt.Fprintf(out, "::%s %stitle=%s::%s\n", annotationLevels[severity], place,
			propertyEscapes.Replace(wording.Printable(title)), messageEscapes.Replace(strings.TrimSpace(message)))
	}
	annotate := func(severity plancheck.Severity, title, message string) {
		annotateAt(Position{}, severity, title, message)
	}
	for _, plan := range r.Plans {
		if plan.Err != nil {
			annotate(plancheck.SeverityError, plan.Name+": "+r.outcome(plan), plan.Failure())
		}
		found := plan.contents()
		for _, finding := range found.Findings {
			title := finding.Title()
			if r.isFleet() {
				title = plan.Name + ": " + title
			}
			annotateAt(plan.Positions[Identity(finding)], finding.Severity, title, finding.Parts().Text())
		}
		if len(plan.Report.Unjudged) > 0 {
			level := plancheck.SeverityApproved
			if r.statusOf(plan) == Incomplete {
				level = plancheck.SeverityError
			}
			annotate(level, plan.Name+": not judged", plan.unjudgedText())
		}
		for _, route := range found.Routes {
			annotate(plancheck.SeverityApproved, plan.Name+": "+route.title(), route.Text())
		}
	}
	for _, finding := range r.Stale {
		annotate(finding.Severity, finding.Title(), finding.Parts().Text())
	}
	if r.needsApproval() {
		annotate(plancheck.SeverityNote, "How to approve", r.HowToApprove())
	}
	for _, note := range r.Notes() {
		fmt.Fprintln(out, note)
	}
	fmt.Fprintln(out, r.lastLine())
}
