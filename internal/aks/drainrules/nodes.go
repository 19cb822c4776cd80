package drainrules

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/arm"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/workloads"
)

// place returns the pods that have no node after the apply, and those that only have none while
// their pool or node is away, or the pool stands under its temporary name.
func (j *judgement) place() (stranded, waiting []workloads.Stranded) {
	drained, away, hasInterim := map[string]bool{}, map[string]bool{}, false
	for _, d := range j.drains {
		// A scale set gives up its newest machines first, and their names sort last.
		for _, node := range d.nodes[len(d.nodes)-d.going:] {
			drained[node.Name] = true
		}
		hasInterim = hasInterim || d.Move == aksrules.Rotated || d.Move == aksrules.Recreated
		if d.Renews() && d.After.Surge(len(d.nodes)) == 0 {
			away[j.busiest(d.nodes)], hasInterim = true, true
		}
	}
	stranded = j.Workloads.Place(drained, j.nodesAfter(false))
	if !hasInterim {
		return stranded, nil
	}
	forGood := map[workloads.Workload]bool{}
	for _, s := range stranded {
		forGood[s.Group.Workload] = true
	}
	meanwhile := slices.DeleteFunc(j.nodesAfter(true), func(n workloads.Node) bool { return away[n.Name] })
	return stranded, slices.DeleteFunc(j.Workloads.Place(drained, meanwhile), func(s workloads.Stranded) bool { return forGood[s.Group.Workload] })
}

// busiest names the node whose pods request the most CPU. In an upgrade without surge nodes, it is the hardest to do without.
func (j *judgement) busiest(nodes []workloads.Node) string {
	load := map[string]int64{}
	for _, g := range j.Workloads.Groups {
		for _, pod := range g.Pods {
			load[pod.Node] += 1 + g.Needs.Requests.CPU
		}
	}
	return slices.MaxFunc(nodes, func(a, b workloads.Node) int { return cmp.Compare(load[a.Name], load[b.Name]) }).Name
}

// nodesAfter lists the nodes that the cluster has after the apply or in the middle of it, with all
// that the autoscaler may add. The nodes that are yet to come are last.
func (j *judgement) nodesAfter(interim bool) []workloads.Node {
	var kept, coming []workloads.Node
	moves, earlier, settled := map[*aksrules.Pool]aksrules.Move{}, map[string]*aksrules.Pool{}, map[string]bool{}
	for _, m := range j.movements {
		moves[m.After] = m.Move
	}
	for _, p := range j.Before.Pools {
		earlier[p.Address], settled[p.Name] = p, true
	}
	for _, p := range slices.Concat(j.After.Pools, j.otherPools()) {
		move, isMoving := moves[p]
		settled[p.Name] = true
		switch {
		case interim && move == aksrules.Recreated:
		case interim && move == aksrules.Rotated:
			temporary := *p
			temporary.Name = cmp.Or(p.TemporaryName, "temporary")
			coming = append(coming, j.newNodes(&temporary, earlier[p.Address])...)
		case isMoving && move == aksrules.Created, p.Arrival != aksrules.InPlace:
			coming = append(coming, j.newNodes(p, earlier[p.Address])...)
		case len(j.pools[p.Name]) == 0:
			coming = append(coming, j.newNodes(p, nil)...)
		default:
			own := j.keptNodes(p, cmp.Or(earlier[p.Address], p), move)
			kept = append(kept, own...)
			if p.Autoscaled || move == aksrules.Grown {
				coming = append(coming, j.moreNodes(p, own)...)
			}
		}
	}
	for _, node := range j.Workloads.Nodes {
		if !settled[node.Pool] {
			kept = append(kept, node)
		}
	}
	return append(kept, coming...)
}

// keptNodes are the nodes that a pool goes on with, under its new labels and taints.
func (j *judgement) keptNodes(p, was *aksrules.Pool, move aksrules.Move) []workloads.Node {
	nodes := slices.Clone(j.pools[p.Name])
	if p.Count != aksrules.UnknownNumber && p.Max != aksrules.UnknownNumber && p.Running() < was.Running() {
		nodes = nodes[:min(len(nodes), p.Running())]
	}
	for i := range nodes {
		n := &nodes[i]
		labels := map[string]string{}
		maps.Copy(labels, n.Labels)
		if !p.PlacementUnknown {
			maps.DeleteFunc(labels, func(key, _ string) bool { _, had := was.LabelValues[key]; return had })
			maps.Copy(labels, p.LabelValues)
		}
		if _, has := labels[modeLabel]; has {
			labels[modeLabel] = modeOf(p)
		}
		own := taintsOf(p)
		// A renewed node joins afresh, without its cordon or a taint that was set by hand.
		if move != aksrules.Upgraded && move != aksrules.Reimaged {
			former := taintsOf(was)
			own = append(own, slices.DeleteFunc(slices.Clone(n.Taints), func(t workloads.Taint) bool { return slices.Contains(former, t) })...)
		}
		n.Labels, n.Taints = labels, own
	}
	return nodes
}

// moreNodes are those that a pool may add to its own, which they take after.
func (j *judgement) moreNodes(p *aksrules.Pool, own []workloads.Node) (nodes []workloads.Node) {
	if len(own) == 0 {
		return j.newNodes(p, nil)
	}
	zones := j.zonesOf(p, own, false)
	for i := range mostNodes(p) - len(own) {
		n := own[0]
		n.Taints, n.Unsettled = taintsOf(p), func(string) bool { return false }
		nodes = append(nodes, situated(n, i, zones))
	}
	return nodes
}

// otherPools are those that Azure shows and this stack does not manage.
func (j *judgement) otherPools() (pools []*aksrules.Pool) {
	texts := func(list []arm.Property) (found []string) {
		for _, item := range list {
			found = append(found, item.Peek(""))
		}
		return found
	}
	for _, profile := range arm.Open(j.Body).Items("properties.agentPoolProfiles") {
		number := func(path string) int { n, _ := strconv.Atoi(profile.Peek(path)); return n }
		p := &aksrules.Pool{
			Name: profile.Peek("name"), Size: profile.Peek("vmSize"), Count: number("count"), Max: number("maxCount"), MaxPods: number("maxPods"),
			Autoscaled: profile.Peek("enableAutoScaling") == "true", System: profile.Peek("mode") == "System", Windows: profile.Peek("osType") == "Windows",
			Spot: profile.Peek("scaleSetPriority") == "Spot", Zones: texts(profile.Items("availabilityZones")), Taints: texts(profile.Items("nodeTaints")),
			LabelValues: map[string]string{},
		}
		labels := profile.At("nodeLabels")
		for _, name := range labels.Names() {
			p.LabelValues[name] = labels.Field(name).Peek("")
		}
		isIt := func(managed *aksrules.Pool) bool { return strings.EqualFold(managed.Name, p.Name) }
		if !slices.ContainsFunc(j.Before.Pools, isIt) && !slices.ContainsFunc(j.After.Pools, isIt) {
			pools = append(pools, p)
		}
	}
	return pools
}
