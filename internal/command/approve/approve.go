// Package approve keeps a team's approvals files: it adds the entries for what a run found, and
// removes the stale ones. All else in a file stays as it was written.
package approve

import (
	"fmt"
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/report"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// Options say what to do.
type Options struct {
	// Files are the approvals files. New entries go into the last one, which need not exist.
	Files []string
	// Reason is that of the new entries. Without one, none is added.
	Reason string
	// Strict approves warnings too, and Prune removes the stale entries.
	Strict, Prune bool
}

// Result names the entries that came and went, each by its address and rule.
type Result struct {
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
	// Left has a sentence for each thing that was asked for, and could not be done.
	Left []string `json:"left"`

	// approved has the titles of the findings that the new entries cover.
	approved []string
}

// Run edits the files for plans that have all been judged. Each file is replaced in one step.
func Run(plans []report.Plan, options Options) (Result, error) {
	result := Result{Added: []string{}, Removed: []string{}, Left: []string{}}
	unlock, err := lock(options.Files[len(options.Files)-1])
	if err != nil {
		return result, err
	}
	defer unlock()
	files, err := openAll(options.Files)
	if err != nil {
		return result, err
	}
	var approvals []plancheck.Approval
	for _, f := range files {
		approvals = append(approvals, f.approvals...)
	}
	for _, plan := range plans {
		plancheck.Approve(plan.Report.Findings, approvals)
	}
	if options.Prune {
		result.prune(plans, approvals, files)
	}
	if options.Reason != "" {
		if err := result.add(plans, options, files); err != nil {
			return result, err
		}
	}
	return result, saveAll(files)
}

func (r *Result) add(plans []report.Plan, options Options, files []*file) error {
	target := files[len(files)-1]
	// Plans may share a change, as the findings of a removed module call share an entry.
	written, size := map[string]bool{}, 0
	for _, plan := range plans {
		for _, finding := range plan.Report.Findings {
			switch {
			case !finding.Fails(options.Strict):
				continue
			case finding.Digest == "":
				r.Left = append(r.Left, fmt.Sprintf("%s: %s [%s], which no approval covers.", plan.Name, finding.Title(), finding.Rule))
				continue
			}
			entry, approval, err := finding.ApprovalFor(options.Reason)
			if err != nil {
				return err
			}
			if r.approved = append(r.approved, plan.Name+": "+finding.Title()); written[entry] {
				continue
			}
			if size += len(entry); size > plancheck.MaxApprovalsSize {
				return fmt.Errorf("%s is unchanged: the new entries alone pass its limit of %d MiB; approve fewer plans, or let a policy accept what is routine",
					target.name, plancheck.MaxApprovalsSize>>20)
			}
			written[entry], target.added, r.Added = true, append(target.added, entry), append(r.Added, approval.String())
			for _, outgrown := range target.byDigest[approval.Digest()] {
				r.remove(target, outgrown)
			}
		}
	}
	return nil
}

func (r *Result) remove(from *file, approval plancheck.Approval) {
	if !from.removed[approval.Start] {
		from.removed[approval.Start], r.Removed = true, append(r.Removed, approval.String())
	}
}

// partial are the rules whose findings say that a plan lacks some of its changes.
var partial = []plancheck.Rule{plancheck.RuleConditionFailed, plancheck.RuleIncompletePlan, "plan-failed"}

func (r *Result) prune(plans []report.Plan, approvals []plancheck.Approval, files []*file) {
	var reports []plancheck.Report
	for _, plan := range plans {
		if reports = append(reports, plan.Report); len(plan.Report.ByRule(partial...)) > 0 {
			r.Left = append(r.Left, plan.Name+" is stopped or targeted, so it does not show which entries are stale. None was pruned.")
			return
		}
	}
	for _, stale := range plancheck.Stale(approvals, reports...) {
		r.remove(files[slices.IndexFunc(files, func(f *file) bool { return f.name == stale.File })], stale)
	}
}

// Text is the result for a person.
func (r Result) Text() string {
	var text []byte
	list := func(label string, lines []string) {
		for _, line := range lines {
			text = fmt.Appendln(text, label, wording.Printable(line))
		}
	}
	list("approved", r.approved)
	list("removed ", r.Removed)
	list("left    ", r.Left)
	if len(r.Added)+len(r.Removed) == 0 {
		return string(text) + "The approvals are unchanged.\n"
	}
	return fmt.Sprintf("%sEntries: %d added, %d removed. Have them reviewed with the change.\n", text, len(r.Added), len(r.Removed))
}
