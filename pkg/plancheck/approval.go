package plancheck

import (
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/text/unicode/norm"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

// Approval accepts one change to one address, or the removal of a module call. See [ParseApprovals].
type Approval struct {
	// File and Line say where the entry is, and Start and End which bytes it takes.
	File             string
	Line, Start, End int

	address, digest, reason string
	rule                    Rule
	changes                 []FieldChange
	nodesLost               *int
}

// String names the entry's address and rule.
func (a Approval) String() string {
	return wording.Printable(a.address + " [" + string(a.rule) + "]")
}

// Digest is the same in two entries for the very same change.
func (a Approval) Digest() string { return a.digest }

// names compares what the reviewer read as well as the digest, so that the two cannot disagree.
func (a Approval) names(f Finding) bool {
	if f.earlier != nil && a.digest == f.earlier.digest {
		f.Digest, f.Changes = f.earlier.digest, f.earlier.changes
	}
	if a.digest == f.otherDigest {
		f.Digest = f.otherDigest
	}
	if f.changesAreOptional && len(a.changes) == 0 {
		f.Changes = nil
	}
	same := func(approved, literal string) bool {
		// HCL hands strings over in Unicode form NFC. What amend.Quote writes is a Go literal too.
		got, _ := strconv.Unquote(amend.Quote(approved))
		want, err := strconv.Unquote(literal)
		return err == nil && got == norm.NFC.String(want)
	}
	return a.digest == f.Digest && a.rule == f.Rule && same(a.address, amend.Quote(f.Address)) &&
		slices.EqualFunc(a.changes, f.Changes, func(approved, found FieldChange) bool {
			return same(approved.Field, amend.Quote(found.Field)) &&
				same(approved.Before, asHCLString(found.Before)) && same(approved.After, asHCLString(found.After))
		})
}

// subject is what the entry would approve of a finding: the finding, or the removal that it is a part of.
func (a Approval) subject(f Finding) Finding {
	if f.Removal != nil && a.digest == f.Removal.Digest {
		return f.Removal.asFinding()
	}
	return f
}

func (a Approval) covers(f Finding) bool {
	subject := a.subject(f)
	return f.Digest != "" && a.names(subject) && !a.isOutgrownBy(subject)
}

// digests lists all that an entry for the finding may have.
func (f Finding) digests() []string {
	digests := []string{f.Digest, f.otherDigest, f.earlierDigest()}
	if f.Removal != nil {
		digests = append(digests, f.Removal.Digest)
	}
	return digests
}

// Approve marks the findings that the approvals cover, as [Check] does with Options.Approvals.
func Approve(findings []Finding, approvals []Approval) {
	approve(findings, approvals, func(reason string) string { return reason })
}

func approve(findings []Finding, approvals []Approval, redact func(string) string) {
	if len(approvals) == 0 {
		return
	}
	byDigest := map[string][]Approval{}
	for _, approval := range approvals {
		byDigest[approval.digest] = append(byDigest[approval.digest], approval)
	}
	for i, finding := range findings {
		for _, digest := range finding.digests() {
			if found := slices.IndexFunc(byDigest[digest], func(a Approval) bool { return a.covers(finding) }); found >= 0 {
				f := &findings[i]
				f.Severity, f.Reason, f.Policy = SeverityApproved, redact(byDigest[digest][found].reason), ""
				break
			}
		}
	}
}

func (j *judge) applyApprovals() {
	for i := range j.findings {
		if f := &j.findings[i]; f.otherDigest != "" && f.Digest != "" {
			f.Digest, f.otherDigest = f.otherDigest, f.Digest
		}
	}
	j.groupRemovals()
	approve(j.findings, j.options.Approvals, j.Redact)
}

// StaleApprovals returns a warning for each approval that covers nothing in any of the reports.
// If a condition stopped one of the plans, there is no telling, and it returns none.
func StaleApprovals(approvals []Approval, reports ...Report) []Finding {
	var warnings []Finding
	eachStale(approvals, reports, func(a Approval, cause string) {
		warnings = append(warnings, Finding{Rule: RuleStaleApproval, Severity: SeverityWarning, Address: a.address, Summary: "has a stale approval",
			Cause: cause, Remedy: fmt.Sprintf("Remove the entry at %s:%d, or run holdfast approve with --prune.", wording.Printable(a.File), a.Line)})
	})
	return warnings
}

// Stale returns the approvals that [StaleApprovals] warns of.
func Stale(approvals []Approval, reports ...Report) []Approval {
	var stale []Approval
	eachStale(approvals, reports, func(a Approval, _ string) { stale = append(stale, a) })
	return stale
}

func eachStale(approvals []Approval, reports []Report, visit func(stale Approval, cause string)) {
	if len(approvals) == 0 {
		return
	}
	byDigest, unapproved := map[string][]Finding{}, map[string]bool{}
	for _, report := range reports {
		for _, finding := range report.Findings {
			if finding.Rule == RuleConditionFailed {
				return
			}
			for _, digest := range finding.digests() {
				byDigest[digest] = append(byDigest[digest], finding)
			}
			if finding.approvable() {
				if unapproved[finding.Address] = true; finding.Removal != nil {
					unapproved[finding.Removal.Address] = true
				}
			}
		}
	}
	for _, a := range approvals {
		alike := byDigest[a.digest]
		switch named := slices.IndexFunc(alike, func(f Finding) bool { return a.names(a.subject(f)) }); {
		case slices.ContainsFunc(alike, a.covers):
		case named >= 0:
			visit(a, a.growth(a.subject(alike[named])))
		case unapproved[a.address]:
			visit(a, "The plan's change to this address is not the one that was approved.")
		default:
			visit(a, "No plan has the approved change: it has been applied, or withdrawn.")
		}
	}
}
