// Package report writes the judgement of one plan, or of a fleet's, for people and for CI systems.
// Every name and value in a finding is somebody else's text, which each format keeps inert.
package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// Status is the verdict on a plan or a run.
type Status string

// The verdicts, from best to worst.
const (
	Safe Status = "safe"
	// Incomplete has no error, but a part that could not be judged. For a check, that must be a cluster's whole change.
	Incomplete Status = "incomplete"
	Findings   Status = "findings"
	Unreadable Status = "error"
)

// Plan is one input: its report, or why it has none.
type Plan struct {
	Name   string
	Report plancheck.Report
	Err    error
	// Positions has the findings that were found in the code, by their [Identity].
	Positions map[string]Position
	// Routes are an audit's.
	Routes []Route

	shelved *shelved
	// conclusion and steps are a rehearsal's.
	conclusion, steps string
}

// Run is everything that one `holdfast check`, `audit` or `rehearse` found.
type Run struct {
	Plans []Plan
	Stale []plancheck.Finding
	// Strict makes warnings fail the run, as errors do.
	Strict bool
	// Approving is shown if a plan has something to approve.
	Approving Approving
	// Audit is set if the inputs are the states of `holdfast audit`.
	Audit *Audit
	// Rehearsal is set if they come from [Rehearsed].
	Rehearsal bool
}

// Formats lists what [Run.Write] takes. The first is the default.
var Formats = []string{"text", "json", "markdown", "github", "junit"}

// Write renders the run. Only text adapts to the terminal.
func (r Run) Write(out io.Writer, format string, terminal Terminal) error {
	// A bufio.Writer keeps its first error, so the formats need not check each write.
	buffered := bufio.NewWriterSize(out, 64<<10)
	var err error
	switch format {
	case "text":
		r.writeText(buffered, terminal)
	case "json":
		err = r.writeJSON(buffered)
	case "markdown":
		r.writeMarkdown(buffered)
	case "github":
		r.writeGitHub(buffered)
	case "junit":
		err = r.writeJUnit(buffered)
	default:
		err = fmt.Errorf("unknown format %q; choose from %s", format, strings.Join(Formats, ", "))
	}
	for _, plan := range r.Plans {
		if plan.shelved != nil {
			err = cmp.Or(err, plan.shelved.shelf.err)
		}
	}
	if err != nil {
		return err
	}
	return buffered.Flush()
}

// Status is the worst of the plans' verdicts.
func (r Run) Status() Status {
	worst := Safe
	if slices.ContainsFunc(r.Stale, func(f plancheck.Finding) bool { return f.Fails(r.Strict) }) {
		worst = Findings
	}
	for _, plan := range r.Plans {
		switch r.statusOf(plan) {
		case Unreadable:
			return Unreadable
		case Findings:
			worst = Findings
		case Incomplete:
			if worst == Safe {
				worst = Incomplete
			}
		}
	}
	return worst
}

func (r Run) statusOf(plan Plan) Status {
	switch {
	case plan.Err != nil:
		return Unreadable
	case plan.count(plancheck.SeverityError) > 0, r.Strict && plan.count(plancheck.SeverityWarning) > 0:
		return Findings
	case len(plan.Report.Unjudged) > 0 && (r.Rehearsal || r.Audit != nil || plan.Report.Incomplete):
		return Incomplete
	}
	return Safe
}

func (r Run) isFleet() bool { return len(r.Plans) > 1 || r.Audit != nil }

// counts are the run's totals.
type counts struct {
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	Approved   int `json:"approved"`
	Notes      int `json:"notes"`
	Unreadable int `json:"unreadable_plans"`
	Unjudged   int `json:"not_judged"`
}

func (r Run) counts() counts {
	var total counts
	for _, plan := range append([]Plan{{Report: plancheck.Report{Findings: r.Stale}}}, r.Plans...) {
		total.Errors += plan.count(plancheck.SeverityError)
		total.Warnings += plan.count(plancheck.SeverityWarning)
		total.Approved += plan.count(plancheck.SeverityApproved)
		total.Notes += plan.count(plancheck.SeverityNote)
		total.Unjudged += len(plan.Report.Unjudged)
		if plan.Err != nil {
			total.Unreadable++
		}
	}
	return total
}

// vocabulary is what differs between the commands' reports.
type vocabulary struct {
	command, input, subject string
	headlines               map[Status]string
}

func (r Run) wording() vocabulary {
	if r.Audit != nil {
		return vocabulary{"audit", "state", "cluster", map[Status]string{
			Safe: "Nothing is due", Findings: "Action is needed", Incomplete: "Could not audit it all", Unreadable: "Could not audit it all",
		}}
	}
	if r.Rehearsal {
		return vocabulary{"rehearse", "environment", "change", map[Status]string{
			Safe: "Safe", Findings: "Not safe", Incomplete: "Incomplete", Unreadable: "Could not rehearse",
		}}
	}
	return vocabulary{"check", "plan", "change", map[Status]string{
		Safe: "Safe to apply", Findings: "Not safe to apply", Incomplete: "Could not check it all", Unreadable: "Could not check",
	}}
}

func (r Run) headline() string { return r.wording().headlines[r.Status()] }

// tally follows the headline: "1 error, 2 warnings. Plan: 1 to replace."
func (r Run) tally() string {
	total, input := r.counts(), r.wording().input
	var parts []string
	for _, counted := range []struct {
		count int
		noun  string
	}{{total.Unreadable, "unreadable " + input}, {total.Errors, "error"}, {total.Warnings, "warning"}, {total.Approved, "approved change"}, {total.Notes, "note"}} {
		if counted.count > 0 {
			parts = append(parts, wording.Count(counted.count, counted.noun))
		}
	}
	if len(parts) == 0 {
		parts = []string{"no findings"}
	}
	text := strings.Join(parts, ", ") + "." + r.scope()
	if total.Unjudged > 0 {
		text += " Not judged: " + wording.Count(total.Unjudged, r.wording().subject) + "."
	}
	return text
}

// lastLine is the verdict in words.
func (r Run) lastLine() string {
	if len(r.Plans) == 1 && r.Plans[0].conclusion != "" {
		return r.Plans[0].conclusion
	}
	return r.headline() + ": " + r.tally()
}

func (r Run) scope() string {
	if r.Audit != nil {
		return r.Audit.scope()
	}
	if r.isFleet() {
		safe := 0
		for _, plan := range r.Plans {
			if r.statusOf(plan) == Safe {
				safe++
			}
		}
		return fmt.Sprintf(" Safe %ss: %d of %d.", r.wording().input, safe, len(r.Plans))
	}
	if len(r.Plans) == 1 && r.Plans[0].Err == nil && !r.Rehearsal {
		return " Plan: " + r.Plans[0].Report.Summary.String() + "."
	}
	return ""
}

// Notes joins those of all the plans, so that each is said once.
func (r Run) Notes() []string {
	var all plancheck.Report
	for _, plan := range r.Plans {
		all.NotChecked = append(all.NotChecked, plan.Report.NotChecked...)
		all.CatalogueDate = max(all.CatalogueDate, plan.Report.CatalogueDate)
		all.NotSeen = append(all.NotSeen, plan.Report.NotSeen...)
		if age := plan.Report.SnapshotAge; all.SnapshotAge == "" || age != "" && age < all.SnapshotAge {
			// The sentences differ first in their dates, so this is the oldest.
			all.SnapshotAge = age
		}
	}
	all.NotSeen = slices.Compact(slices.Sorted(slices.Values(all.NotSeen)))
	all.NotChecked = slices.Compact(slices.Sorted(slices.Values(all.NotChecked)))
	notes := all.Notes()
	if r.Audit != nil && len(all.NotChecked) > 0 {
		notes[0] = "Not checked: " + strings.Join(all.NotChecked, "; ") + "."
	}
	return notes
}

// outcome is a plan's line in a fleet report.
func (r Run) outcome(plan Plan) string {
	switch status := r.statusOf(plan); {
	case status == Unreadable:
		return "could not " + r.wording().command
	case r.Audit != nil, r.Rehearsal:
		return strings.ToLower(r.wording().headlines[status])
	case status == Findings:
		return "not safe; " + plan.Report.Summary.String()
	case status == Incomplete:
		return "could not check it all; " + plan.Report.Summary.String()
	}
	return "safe; " + plan.Report.Summary.String()
}

// Failure is why the plan could not be judged. It may quote a file's name, which is somebody else's text too.
func (p Plan) Failure() string { return printableLines(p.Err.Error()) }

// printableLines is wording.Printable for text of several lines.
func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = wording.Printable(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}
