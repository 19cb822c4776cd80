package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/fatih/color"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

var (
	severityColours = map[plancheck.Severity]color.Attribute{
		plancheck.SeverityError: color.FgRed, plancheck.SeverityWarning: color.FgYellow, plancheck.SeverityApproved: color.FgGreen,
		plancheck.SeverityNote: color.FgCyan,
	}
	statusSeverities = map[Status]plancheck.Severity{
		Safe: plancheck.SeverityApproved, Findings: plancheck.SeverityError, Unreadable: plancheck.SeverityError,
		Incomplete: plancheck.SeverityWarning,
	}
)

// Terminal describes where text goes. The zero value gives plain text with unbroken lines.
type Terminal struct {
	Colour bool
	Width  int
}

func (t Terminal) paint(severity plancheck.Severity, text string) string {
	if !t.Colour {
		return text
	}
	style := color.New(color.Bold, severityColours[severity])
	style.EnableColor()
	return style.Sprint(text)
}

func (t Terminal) text(finding plancheck.Finding) string {
	parts := finding.Parts()
	parts.Label = t.paint(finding.Severity, parts.Label)
	return parts.Wrapped(t.Width)
}

func (r Run) writeText(out *bufio.Writer, terminal Terminal) {
	paint := terminal.paint
	r.Audit.writeTable(out)
	for _, plan := range r.Plans {
		if r.isFleet() && !r.passesOver(plan) {
			heading := "== " + wording.Printable(plan.Name) + ": " + r.outcome(plan)
			fmt.Fprintf(out, "%s\n\n", paint(statusSeverities[r.statusOf(plan)], heading))
		}
		if plan.Err != nil {
			fmt.Fprintf(out, "%s %s\n\n", paint(plancheck.SeverityError, "error:"), plan.Failure())
		}
		found := plan.contents()
		for _, finding := range found.Findings {
			fmt.Fprintln(out, terminal.text(finding))
		}
		for _, route := range found.Routes {
			fmt.Fprintln(out, route.Text())
		}
		if len(plan.Report.Unjudged) > 0 {
			fmt.Fprintf(out, "Not judged:\n  %s\n\n", strings.ReplaceAll(plan.unjudgedText(), "\n", "\n  "))
		}
	}
	if r.isFleet() && len(r.Stale) > 0 {
		fmt.Fprintf(out, "%s\n\n", paint(plancheck.SeverityWarning, "== approvals"))
	}
	for _, finding := range r.Stale {
		fmt.Fprintln(out, terminal.text(finding))
	}
	fmt.Fprint(out, r.HowToApprove())
	for _, note := range r.Notes() {
		fmt.Fprintln(out, note)
	}
	status := r.Status()
	fmt.Fprintln(out, paint(statusSeverities[status], r.headline()+":"), r.tally())
}
