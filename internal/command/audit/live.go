package audit

import (
	"cmp"
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/drainrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/liverules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/report"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// nextUpgrade warns of what an upgrade would meet, unless a route has had its own steps judged.
func (j *judge) nextUpgrade() {
	if !j.judgedLive {
		j.blockers([]aksrules.Transition{{Before: j.Cluster, After: j.Cluster, Next: true}})
	}
}

// blockers judges applies that follow each other by the live facts, and returns for each
// what it finds. A problem that several of them meet is reported for the first.
func (j *judge) blockers(applies []aksrules.Transition) [][]report.Blocker {
	found := make([][]report.Blocker, len(applies))
	facts, seen, fromState := cmp.Or(j.facts, liverules.None()), map[string]bool{}, len(j.findings)
	for i, apply := range applies {
		verdict := facts.Check(apply)
		j.judgedLive, j.notSeen, j.snapshotAge = true, append(j.notSeen, verdict.Unseen...), cmp.Or(j.snapshotAge, facts.Age(verdict))
		for _, problem := range verdict.Problems {
			key := problem.Rule + "\n" + problem.Address + "\n" + problem.Cause.String()
			// Only azurerm's own state shows the timeouts.
			if seen[key] || problem.Rule == liverules.RuleTimeout && j.resources[problem.Address].Address == "" {
				continue
			}
			seen[key] = true
			severity := plancheck.SeverityWarning
			if problem.Outcome == aksrules.Fails {
				severity = plancheck.SeverityError
			}
			j.add(severity, problem)
			if problem.Rule != drainrules.RuleDowntime {
				found[i] = slices.Compact(append(found[i], report.BlockerOf(j.findings[len(j.findings)-1])))
			}
		}
	}
	j.findings = liverules.Merge(j.findings[:fromState], j.findings[fromState:], func(f plancheck.Finding) (string, string, bool) {
		return string(f.Rule), f.Address, f.Severity == plancheck.SeverityError
	})
	return found
}
