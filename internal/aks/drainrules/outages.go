package drainrules

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/workloads"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
)

func (j *judgement) byWorkload(stranded []workloads.Stranded) map[*drain][][]workloads.Stranded {
	type key struct {
		workloads.Workload
		workloads.Obstacle
	}
	return gather(j, stranded, func(s workloads.Stranded) (string, key) { return s.Pod.Node, key{s.Group.Workload, s.Obstacle} })
}

// stranded reports the pods that have no node once the apply is over.
func (j *judgement) stranded(stranded []workloads.Stranded) {
	gathered := j.byWorkload(stranded)
	for _, d := range j.drains {
		var items []item
		for _, alike := range gathered[d] {
			s := alike[0]
			it := item{subject: s.Group.String(), unsure: j.mayFindNode(d, s), remedy: wayToNode(s)}
			it.line = fmt.Sprintf("%s loses %s: %s.", s.Group.Workload, wording.Count(len(alike), "pod"), obstacle(s))
			if label := j.labelFromElsewhere(s); label != "" {
				it.line += " No pool sets " + label + ", so new nodes lack it unless something in the cluster adds it."
			}
			if j.After.AutoProvisioning {
				it.line += " Node auto-provisioning may add one."
			}
			items = append(items, it)
		}
		j.report(d, RulePodsStranded, aksrules.Fails, "leave pods of the pool %s with no node", items, "")
	}
}

// mayFindNode reports whether something that the snapshot does not show could save the pod.
func (j *judgement) mayFindNode(d *drain, s workloads.Stranded) bool {
	// A scale-in leaves too little room whichever nodes it takes. Any other obstacle depends on its choice.
	byChoice := d.partial() && s.Obstacle != workloads.NoRoom && s.Obstacle != workloads.Crowded
	return byChoice || j.After.AutoProvisioning || j.labelFromElsewhere(s) != ""
}

// labelFromElsewhere names a label that the pod misses on new nodes, and that its node has from a
// person or a controller.
func (j *judgement) labelFromElsewhere(s workloads.Stranded) string {
	d := j.drainOf[s.Pod.Node]
	if s.Unmet == nil || !slices.ContainsFunc(j.movements, func(m aksrules.Movement) bool {
		return m.Move == aksrules.Created || m.Move == aksrules.Rotated || m.Move == aksrules.Swapped || m.Move == aksrules.Recreated
	}) {
		return ""
	}
	node := d.nodes[slices.IndexFunc(d.nodes, func(n workloads.Node) bool { return n.Name == s.Pod.Node })]
	for _, term := range s.Unmet {
		for _, r := range term {
			_, onNode := node.Labels[r.Key]
			if _, ofPool := d.Before.LabelValues[r.Key]; onNode && !ofPool && !isOfPlatform(r.Key) {
				return r.Key
			}
		}
	}
	return ""
}

// obstacle says in a clause why the pod finds no node.
func obstacle(s workloads.Stranded) string {
	switch s.Obstacle {
	case workloads.Unselected:
		return "no node that is left has " + s.Unmet.String()
	case workloads.Tainted:
		nodes := "the nodes that are left"
		if s.Unmet != nil {
			nodes = "the only nodes with " + s.Unmet.String()
		}
		return nodes + " have taints that the pods do not tolerate, such as " + s.Taint.String()
	case workloads.DiskOutOfReach:
		switch zones, byZone := zonesOf(s.Unmet); {
		case !byZone:
			return "the disk of " + s.Claim + " needs a node with " + s.Unmet.String() + ", and none is left"
		case len(zones) == 0:
			return "the disk of " + s.Claim + " is in no zone, and the nodes that are left all are"
		default:
			return "the disk of " + s.Claim + " is tied to the zone " + strings.Join(zones, " or ") + ", where no node is left for it"
		}
	case workloads.Crowded:
		return "the pods' nodes must differ in " + strings.Join(s.Group.Needs.Apart, " and ") + ", and too few are left"
	case workloads.NoRoom:
		return "no node has room for a pod" + amounts(s.Group.Needs.Requests)
	case workloads.NoNodes:
	}
	return "no node is left"
}

func wayToNode(s workloads.Stranded) string {
	switch _, byZone := zonesOf(s.Unmet); {
	case s.Obstacle == workloads.Unselected:
		return "Give a pool the labels that the pods ask for, or change their selector first."
	case s.Obstacle == workloads.Tainted && s.Unmet != nil:
		return "Give a pool without that taint the labels that the pods ask for, or have them tolerate it first."
	case s.Obstacle == workloads.Tainted:
		return "Keep a pool without that taint, or have the pods tolerate it first."
	case s.Obstacle == workloads.DiskOutOfReach && byZone:
		return "Keep nodes in the zone of each disk, or move the data first."
	case s.Obstacle == workloads.DiskOutOfReach:
		return "Move the data off the node first."
	}
	return "Give the pools that are left more nodes, or larger ones."
}

// zonesOf lists the zones that a disk can reach, if it asks about nothing but where a node is.
func zonesOf(selector workloads.Selector) (zones []string, byZone bool) {
	for _, term := range selector {
		for _, r := range term {
			switch {
			case strings.HasSuffix(r.Key, "/zone") && r.Operator == "In":
				zones, byZone = append(zones, r.Values...), true
			case !strings.HasSuffix(r.Key, "/region"):
				return nil, false
			}
		}
	}
	return slices.DeleteFunc(zones, func(zone string) bool { return zone == "" || zone == noZone }), byZone
}

func amounts(r workloads.Resources) string {
	var parts []string
	if r.CPU > 0 {
		parts = append(parts, strconv.FormatFloat(float64(r.CPU)/1000, 'f', -1, 64)+" CPU")
	}
	if r.Memory > 0 {
		parts = append(parts, fmt.Sprintf("%d MiB", r.Memory>>20))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Devices)) {
		parts = append(parts, fmt.Sprint(r.Devices[name], " ", name))
	}
	if len(parts) == 0 {
		return ""
	}
	return " that requests " + strings.Join(parts, " and ")
}

// downtime warns of the workloads that are down during the apply. Those that a budget holds in
// place, and those that stay down, have their own findings.
func (j *judgement) downtime(told map[workloads.Workload]bool, stranded, waiting []workloads.Stranded) {
	for _, s := range stranded {
		told[s.Group.Workload] = true
	}
	items := map[*drain][]item{}
	add := func(d *drain, w workloads.Workload, unsure bool, remedy, format string, values ...any) {
		if !told[w] {
			told[w] = true
			items[d] = append(items[d], item{subject: w.String(), line: w.String() + " " + fmt.Sprintf(format, values...), remedy: remedy, unsure: unsure})
		}
	}
	waits := j.byWorkload(waiting)
	refusals := gather(j, j.Workloads.Refusals(), func(r workloads.Refusal) (string, workloads.Workload) { return r.Pod.Node, r.Group.Workload })
	for _, d := range j.drains {
		for _, alike := range waits[d] {
			s := alike[0]
			until := "the pool is rebuilt"
			if d.Renews() {
				until = "a node is back, since the pool has no surge"
			}
			add(d, s.Group.Workload, j.mayFindNode(d, s), wayToNode(s), "is without %s until %s: meanwhile %s.", wording.Count(len(alike), "pod"), until, obstacle(s))
		}
		for _, alike := range refusals[d] {
			if g := alike[0].Group; j.forces(d) {
				add(d, g.Workload, false, "To have budgets honoured, set force_upgrade_enabled = false.", "is evicted against its budget %s, because the upgrade is forced.", strings.Join(g.Budgets, ", "))
			}
		}
	}
	for _, i := range j.Workloads.Interruptions() {
		switch d := j.drainOf[i.Node]; {
		case d == nil:
		case i.Kind == workloads.Bare:
			add(d, i.Workload, d.partial(), "Run a pod that must come back from a Deployment or a StatefulSet.", "has no controller, so nothing starts it again.")
		case i.Pods == 1:
			add(d, i.Workload, d.partial(), "Run a second replica, on another node, of what must stay up.", "has a single ready replica, so it is down until that starts again.")
		default:
			add(d, i.Workload, d.partial(), "Spread replicas over nodes, or give them a budget.", "has all its %d ready replicas on one node, and no budget.", i.Pods)
		}
	}
	for _, d := range j.drains {
		j.report(d, RuleDowntime, aksrules.MayFail, "take workloads in the pool %s down", items[d], "")
	}
}
