package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// jsonFormatVersion gains a minor number with a new member, and a major one with any other change.
const jsonFormatVersion = "1.3"

type jsonError struct {
	Kind    plancheck.InputKind `json:"kind"`
	Message string              `json:"message"`
}

type jsonFinding struct {
	plancheck.Finding
	Approval string `json:"approval,omitempty"`
}

// jsonStream writes the outer levels itself, so that only one finding is in memory as JSON.
type jsonStream struct {
	out *bufio.Writer
	err error
}

func put[T any](s *jsonStream, before string, value T, indent string) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, "  ")
	s.err = errors.Join(s.err, encoder.Encode(value))
	// This keeps "##vso[" and "##[" out of a CI log. Inside a string, the escape means the same.
	fmt.Fprintf(s.out, "%s%s", before, bytes.ReplaceAll(bytes.TrimSpace(text.Bytes()), []byte("##"), []byte(`\u0023\u0023`)))
}

func member[T any](s *jsonStream, indent, name string, value T) {
	put(s, indent+`"`+name+`": `, value, indent)
	fmt.Fprint(s.out, ",\n")
}

func (s *jsonStream) findings(indent, name string, findings []plancheck.Finding) {
	fmt.Fprint(s.out, indent, `"`, name, `": [`)
	separator, end := "\n", "]\n"
	for _, finding := range findings {
		put(s, separator+indent+"  ", jsonFinding{finding, finding.ApprovalEntry()}, indent+"  ")
		separator, end = ",\n", "\n"+indent+"]\n"
	}
	fmt.Fprint(s.out, end)
}

func (r Run) writeJSON(out *bufio.Writer) error {
	const inRun, inPlan = "  ", "      "
	s := &jsonStream{out: out}
	fmt.Fprint(out, "{\n")
	member(s, inRun, "format_version", jsonFormatVersion)
	member(s, inRun, "status", r.Status())
	member(s, inRun, "counts", r.counts())
	if r.needsApproval() {
		member(s, inRun, "approve_command", r.Approving.Command)
	}
	if r.Audit != nil {
		member(s, inRun, "on", r.Audit.On)
		member(s, inRun, "clusters", r.Audit.Clusters)
	}
	fmt.Fprint(out, inRun, `"`, r.wording().input, `s": [`)
	separator := ""
	for _, plan := range r.Plans {
		fmt.Fprint(out, separator, "\n    {\n")
		found := plan.contents()
		member(s, inPlan, "name", plan.Name)
		member(s, inPlan, "status", r.statusOf(plan))
		if plan.Err != nil {
			member(s, inPlan, "error", jsonError{Kind: kindOf(plan.Err), Message: plan.Err.Error()})
		} else {
			if r.Audit == nil {
				member(s, inPlan, "summary", plan.Report.Summary)
			}
			if len(found.Routes) > 0 {
				member(s, inPlan, "routes", found.Routes)
			}
			if len(plan.Report.NotChecked) > 0 {
				member(s, inPlan, "not_checked", plan.Report.NotChecked)
			}
			if len(plan.Report.NotSeen) > 0 {
				member(s, inPlan, "not_seen", plan.Report.NotSeen)
			}
			if plan.Report.SnapshotAge != "" {
				member(s, inPlan, "snapshot_age", plan.Report.SnapshotAge)
			}
			if len(plan.Report.Unjudged) > 0 {
				member(s, inPlan, "not_judged", plan.Report.Unjudged)
			}
			if plan.Report.CatalogueDate != "" {
				member(s, inPlan, "catalogue_date", plan.Report.CatalogueDate)
			}
		}
		s.findings(inPlan, "findings", found.Findings)
		fmt.Fprint(out, "    }")
		separator = ","
	}
	fmt.Fprint(out, "\n  ],\n")
	s.findings(inRun, "stale_approvals", r.Stale)
	fmt.Fprint(out, "}\n")
	return s.err
}

func kindOf(err error) plancheck.InputKind {
	var input *plancheck.InputError
	if errors.As(err, &input) {
		return input.Kind
	}
	return "unreadable"
}
