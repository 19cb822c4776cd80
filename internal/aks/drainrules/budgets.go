package drainrules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/workloads"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
)

// defaultDrainMinutes is how long AKS waits for a node whose pool sets no drain timeout.
const defaultDrainMinutes = 30

// budgets reports the budgets that stop a drain, and returns the workloads that they hold in place.
func (j *judgement) budgets(stranded, waiting []workloads.Stranded) (held map[workloads.Workload]bool) {
	held, named := map[workloads.Workload]bool{}, map[string]bool{}
	refusals := gather(j, j.Workloads.Refusals(), func(r workloads.Refusal) (string, string) { return r.Pod.Node, strings.Join(r.Group.Budgets, ", ") })
	exhausted := gather(j, j.Workloads.Exhausted(slices.Concat(stranded, waiting)), func(e workloads.Exhaustion) (string, string) {
		return e.Lost[len(e.Lost)-1].Pod.Node, e.Budget.Name
	})
	items := map[*drain][]item{}
	for _, d := range j.drains {
		if j.forces(d) {
			continue
		}
		blocked := map[string]bool{}
		for _, alike := range refusals[d] {
			for _, r := range alike {
				blocked[r.Pod.Node], held[r.Group.Workload] = true, true
			}
		}
		for _, alike := range refusals[d] {
			it := refused(d, alike)
			it.unsure = len(d.nodes)-len(blocked) >= d.going
			items[d], named[it.subject] = append(items[d], it), true
		}
		for _, alike := range exhausted[d] {
			items[d] = append(items[d], j.usedUp(d, alike[0]))
		}
	}
	j.budgetsElsewhere(items, named)
	for _, d := range j.drains {
		j.report(d, RuleDrainBlocked, aksrules.Fails, "fail to drain the pool %s", items[d], aftermath(d))
	}
	return held
}

// forces reports whether Azure evicts the pool's pods whatever their budgets say.
func (j *judgement) forces(d *drain) bool {
	return d.Move == aksrules.Upgraded && j.After.ForcedUntil.After(j.On)
}

// fails ends a sentence about a budget.
func fails(d *drain) string {
	// A pool that is deleted goes with the settings that it had.
	pool := d.Before
	if d.Renews() || d.Move == aksrules.Shrunk {
		pool = d.After
	}
	return "so the drain fails after " + wording.Count(cmp.Or(pool.DrainMinutes, defaultDrainMinutes), "minute")
}

// refused describes the pods that the same budgets hold back.
func refused(d *drain, alike []workloads.Refusal) item {
	first := alike[0]
	it := item{subject: strings.Join(first.Group.Budgets, ", ")}
	b := first.Budget
	if b == nil {
		it.line = fmt.Sprintf("The budgets %s cover the same pods of %s. Kubernetes evicts no pod that has more than one, %s.", it.subject, first.Group.Workload, fails(d))
		it.remedy = "Delete a budget or narrow its selector, so that each pod has only one."
		return it
	}
	it.line = fmt.Sprintf("The budget %s allows no disruption, %s. ", b.Name, fails(d))
	why, remedy := shortfall(b)
	if !b.Broken && b.Expected > 0 && !slices.ContainsFunc(alike, func(r workloads.Refusal) bool { return r.Pod.State == workloads.Ready }) {
		remedy = "Mend the pods that are not ready, or give their budget unhealthyPodEvictionPolicy: AlwaysAllow."
	}
	it.line, it.remedy = it.line+why, remedy
	return it
}

// shortfall says why a budget allows nothing.
func shortfall(b *workloads.Budget) (why, remedy string) {
	switch needs := "It needs " + wording.Count(b.Needed, "ready pod"); {
	case b.Broken || b.Expected == 0:
		return "Kubernetes cannot tell how many pods it should have.", "Give a budget whose pods have no scalable controller a whole number as its minAvailable."
	case b.Unsatisfiable():
		return fmt.Sprintf("%s, and covers %d.", needs, b.Expected), "Run more replicas than the budget needs, or relax it to maxUnavailable: 1."
	default:
		return fmt.Sprintf("%s, and has %d of %d.", needs, b.Healthy, b.Expected), "Mend the pods that are not ready."
	}
}

func (j *judgement) usedUp(d *drain, e workloads.Exhaustion) item {
	last := e.Lost[len(e.Lost)-1]
	return item{
		subject: e.Budget.Name, unsure: j.mayFindNode(d, last), remedy: wayToNode(last),
		line: fmt.Sprintf("The budget %s allows %s, and %d of its pods find no other node, %s. %s.",
			e.Budget.Name, wording.Count(e.Budget.Allowed, "disruption"), len(e.Lost), fails(d), capital(obstacle(last))),
	}
}

// budgetsElsewhere adds the budgets that may stop the apply although no drained pod is known to have them.
func (j *judgement) budgetsElsewhere(items map[*drain][]item, named map[string]bool) {
	knowsPods := j.Workloads.Has(workloads.Pods)
	at := slices.IndexFunc(j.drains, func(d *drain) bool { return !j.forces(d) && (!knowsPods || d.Move == aksrules.Upgraded) })
	if at < 0 {
		return
	}
	d := j.drains[at]
	for _, b := range j.Workloads.Budgets {
		why, remedy := shortfall(&b)
		it := item{subject: b.Name, remedy: remedy, unsure: true}
		switch {
		case !knowsPods && b.Allowed == 0 && b.Expected > 0:
			it.line = fmt.Sprintf("The budget %s allows no disruption, %s if one of its pods is in this pool. %s", b.Name, fails(d), why)
		case b.Unsatisfiable() && !named[b.Name]:
			it.line = fmt.Sprintf("The budget %s can never allow a disruption. %s It holds no pod in this pool back, "+
				"but Azure checks every budget before an upgrade, and may answer UnsatisfiablePDB.", b.Name, why)
		default:
			continue
		}
		items[d] = append(items[d], it)
	}
}

// aftermath says what a failed drain leaves behind.
func aftermath(d *drain) string {
	switch {
	case d.Renews() && strings.EqualFold(d.After.Undrainable, "Cordon"):
		return "Azure quarantines each node that does not drain and keeps a surge node in its place. The " + d.Noun() + " still does not succeed."
	case d.Renews():
		return "A node that does not drain stays as it was, and the " + d.Noun() + " ends as failed."
	case d.Move == aksrules.Rotated:
		return "A rotation that fails here leaves both the old pool and the temporary one."
	}
	return ""
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
