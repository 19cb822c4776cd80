package plancheck

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
)

// Policy is a team's standing severities, from [ParsePolicy]. The last block that matches decides.
// The zero value changes nothing.
type Policy []policyBlock

type policyBlock struct {
	rule, kind, address pattern
	severity            Severity
	place, reason       string
}

// alwaysErrors say that the change was not judged to its end, so no policy lowers them.
// The last three are a rehearsal's.
var alwaysErrors = []Rule{RuleConditionFailed, "plan-failed", "apply-failed", "not-in-azure"}

var severities = []Severity{SeverityError, SeverityWarning, SeverityApproved, SeverityNote}

// Compare is negative if s is the graver severity.
func (s Severity) Compare(other Severity) int {
	return slices.Index(severities, s) - slices.Index(severities, other)
}

// Fails reports whether the finding fails a run. If that is strict, a warning does too.
func (f Finding) Fails(strict bool) bool {
	return f.Severity == SeverityError || strict && f.Severity == SeverityWarning
}

// last returns the index of the block that decides, or -1.
func (p Policy) last(rule Rule, address string) int {
	kind := strings.ToLower(typeOf(address))
	for i, block := range slices.Backward(p) {
		if block.address(address) && block.rule(string(rule)) && block.kind(kind) {
			return i
		}
	}
	return -1
}

// Apply returns the report as the commands show it: with its remarks among the findings, a finding
// for each change that is not judged and that the policy speaks of, and the policy's severities.
func (p Policy) Apply(report Report) Report {
	findings, unjudged, incomplete := report.Findings, []string(nil), false
	// A large plan's findings take as much memory as its text, so they are copied only to be changed.
	if len(p)+len(report.Remarks) > 0 {
		findings = slices.Concat(report.Findings, report.Remarks)
	}
	p.Weigh(findings)
	for _, sentence := range report.Unjudged {
		address, why := cutAddress(sentence)
		if finding, decided := p.NotJudged(address, Update, why); decided {
			findings = append(findings, finding)
		} else {
			unjudged, incomplete = append(unjudged, sentence), incomplete || report.Unread[address] != ""
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Severity.Compare(b.Severity) })
	report.Findings, report.Remarks, report.Unjudged = findings, nil, unjudged
	report.Incomplete = report.Incomplete && incomplete
	return report
}

// Weigh gives findings the policy's severities. It leaves the approved ones alone.
func (p Policy) Weigh(findings []Finding) {
	for i := range findings {
		if f := &findings[i]; len(p) > 0 && f.Severity != SeverityApproved && !slices.Contains(alwaysErrors, f.Rule) {
			p.weigh(f)
		}
	}
}

// weigh goes by the finding's own block. What is lost with the resource has no finding of its own, so
// it counts where a later block holds it higher, and where the plan does not show its loss.
func (p Policy) weigh(f *Finding) {
	own := p.last(f.Rule, f.Address)
	deciding, severity, hidden := own, f.Severity, ""
	if own >= 0 {
		severity = p[own].severity
	}
	for _, casualty := range f.Casualties {
		switch other := p.last(f.Rule, casualty.Address); {
		case other > own && p[other].severity.Compare(severity) < 0:
			deciding, severity = other, p[other].severity
		case other < 0 && casualty.Action != Replace && casualty.Action != Delete:
			hidden = casualty.Address
		}
	}
	switch {
	case severity == f.Severity:
	case hidden != "" && severity.Compare(f.Severity) > 0:
		f.Cause = addLine(f.Cause, fmt.Sprintf("The policy at %s does not cover %s, which is lost too.", p[own].place, wording.Printable(hidden)))
	default:
		f.Severity, f.Policy, f.Reason = severity, p[deciding].place, p[deciding].reason
	}
}

// NotJudged returns the finding for a change that could not be judged, if a block matches it. A
// deletion goes by the rule delete, so that a block for a release's values does not let the release go.
func (p Policy) NotJudged(address string, action Action, why string) (Finding, bool) {
	finding := Finding{Rule: RuleNotJudged, Address: address, Summary: "is not judged", Cause: why, Remedy: "Review this change by other means."}
	if address == "" {
		finding.Summary = "a change " + finding.Summary
	}
	if action == Delete {
		finding.Rule, finding.Summary, finding.Remedy = RuleDelete, "would be deleted", "Restore it, unless it is meant to go."
	}
	i := p.last(finding.Rule, address)
	if i < 0 {
		return Finding{}, false
	}
	finding.Severity, finding.Policy, finding.Reason = p[i].severity, p[i].place, p[i].reason
	return finding, true
}

var leadingAddress = regexp.MustCompile(`(?s)^((?:[^\s"]|"(?:[^"\\]|\\.)*")+): (.*)`)

// cutAddress splits a sentence of Report.Unjudged. One about no resource has no address.
func cutAddress(sentence string) (address, why string) {
	if match := leadingAddress.FindStringSubmatch(sentence); match != nil {
		address, sentence = match[1], match[2]
	}
	return address, wording.Sentence(sentence)
}

// typeOf returns the type in a resource's address, or "". The audit of a snapshot calls a cluster
// group/name, and a pool group/name/pool.
func typeOf(address string) string {
	if slashes := strings.Count(withoutKey(address), "/"); slashes > 0 {
		return map[int]string{1: clusterType, 2: poolType}[slashes]
	}
	steps := splitAddress(address)
	for len(steps) > 1 && steps[0] == "module" {
		steps = steps[2:]
	}
	if len(steps) < 2 {
		return ""
	}
	return steps[len(steps)-2]
}
