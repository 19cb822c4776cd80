package plancheck

import (
	"regexp"
	"slices"
	"time"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/catalogue"
)

// refusals reports what Azure will refuse of each AKS cluster that the plan touches.
func (j *judge) refusals() {
	changed, networkChanged := map[string]bool{}, false
	for _, r := range j.resources {
		switch {
		case r.data || r.Action == NoOp:
		case r.Type == clusterType || r.Type == poolType:
			changed[r.Address] = true
		case r.Type == aksrules.SubnetType || r.Type == aksrules.NetworkType:
			networkChanged = true
		}
	}
	if len(changed) == 0 && !networkChanged {
		return
	}
	stacks := j.stacks()
	for _, after := range stacks.after {
		before := stacks.before[after.ID]
		touched := changed[after.Address] || slices.ContainsFunc(after.Pools, func(p *aksrules.Pool) bool { return changed[p.Address] })
		if !touched && (!networkChanged || before == nil) {
			continue
		}
		problems := aksrules.Check(before, after, j.options.On)
		if touched {
			j.catalogueDate = catalogue.Date.Format(time.DateOnly)
		} else if len(problems) > 0 {
			// Only the network changes, so what was amiss before is no part of this plan.
			old := aksrules.Standing(before)
			problems = slices.DeleteFunc(problems, func(p aksrules.Problem) bool {
				return slices.ContainsFunc(old, func(other aksrules.Problem) bool { return other.Cause == p.Cause })
			})
		}
		for _, problem := range problems {
			j.reportProblem(stacks.resources[problem.Address], problem, before)
		}
	}
}

var (
	numbers = regexp.MustCompile(`\d+`)
	// versionRules name all that matters in their fields, whether or not those change.
	versionRules = []Rule{RuleVersionDowngrade, RuleVersionSkip, RulePoolAhead, RuleVersionUnsupported}
)

func (j *judge) reportProblem(r *resource, problem aksrules.Problem, before *aksrules.Cluster) {
	rule := Rule(problem.Rule)
	switch {
	case problem.Outcome == aksrules.NotChecked:
		j.notChecked[problem.Summary] = true
		return
	// A stopped plan lacks resources, such as role assignments, and its message comes first.
	case r == nil, j.stoppedModuleOf(r) != "", j.errored && rule == RuleMissingRole:
		return
	}
	finding := Finding{Rule: rule, Summary: problem.Summary, Cause: j.secrets.redact(problem.Cause), Remedy: j.secrets.redact(problem.Remedy)}
	if problem.Outcome != aksrules.Fails {
		finding.Severity = SeverityWarning
	}
	var fields []field
	for _, argument := range problem.Arguments {
		f := r.root().find(argument)
		if argument == "kubernetes_version" && before != nil && aksrules.ParseVersion(f.before.Text()) != before.Version {
			f.before = r.before.Get("current_kubernetes_version")
		}
		if j.hidden(f) {
			finding.Cause = "The details are left out, because " + j.nameOf(f) + " is sensitive."
			finding.Remedy = "Look up " + problem.Rule + " in the list of rules, and compare the value with it."
		}
		if !f.isUnknown() && len(f.differences()) > 0 || slices.Contains(versionRules, rule) {
			fields = append(fields, f)
		}
	}
	// An approval accepts this arithmetic, and not a larger shortage.
	var terms []string
	if !slices.Contains(versionRules, rule) {
		terms = slices.Concat(problem.Arguments, numbers.FindAllString(finding.Cause, -1))
	}
	if problem.Code != "" {
		finding.Cause += " Azure's error is " + problem.Code + "."
	}
	j.report(r, finding, fields, terms...)
}

// stacks is the plan's AKS clusters as they are deployed, by id, and as they will be.
type stacks struct {
	before    map[string]*aksrules.Cluster
	after     []*aksrules.Cluster
	resources map[string]*resource
}

func (j *judge) stacks() stacks {
	var before, after aksrules.Stack
	found, origins := stacks{before: map[string]*aksrules.Cluster{}, resources: map[string]*resource{}}, newIDOrigins(j)
	for _, read := range j.read {
		before.Add(read)
		after.Add(read)
	}
	for _, r := range j.resources {
		if r.data || r.deposed != "" || !aksrules.Reads(r.Type) {
			continue
		}
		found.resources[r.Address] = r
		deployed := aksrules.Resource{Address: r.Address, Type: r.Type, Values: r.before}
		// A cluster's successor starts afresh.
		if !r.before.IsNull() && (r.Type != clusterType || r.Action == NoOp || r.Action == Update) {
			before.Add(deployed)
		}
		if r.Type == aksrules.SubnetType && r.destroyed() && r.id != "" {
			after.DeleteSubnet(r.id)
		}
		if r.after.IsNull() {
			continue
		}
		planned := aksrules.Resource{Address: r.Address, Type: r.Type, Values: r.after, Unknown: r.unknown, Arrival: j.arrivalOf(r), VersionEdited: j.versionEdited[r] || r.Action == Replace}
		if r.unknown != "" {
			planned.Origin = func(argument string) string { return origins.of(r, argument) }
		}
		after.Add(planned)
	}
	for _, cluster := range before.Clusters() {
		found.before[cluster.ID] = cluster
	}
	found.after = after.Clusters()
	return found
}

func (j *judge) arrivalOf(r *resource) aksrules.Arrival {
	switch {
	case j.rotates[r]:
		return aksrules.Rotates
	case r.Action == Replace && r.createsFirst:
		return aksrules.ReplacedBeforeDeletion
	case r.Action == Replace:
		return aksrules.ReplacedAfterDeletion
	}
	return aksrules.InPlace
}
