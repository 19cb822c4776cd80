// Package drainrules says what a change that drains nodes does to the workloads that a snapshot
// has read: which budgets stop it, and which workloads go down.
package drainrules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/arm"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/workloads"
)

// The rules. Each is described in internal/command/rulebook.
const (
	RuleDrainBlocked = "drain-blocked"
	RulePodsStranded = "pods-stranded"
	RuleDowntime     = "downtime"
)

// Seen is what a snapshot has of one cluster.
type Seen struct {
	// Workloads is nil if they were not read.
	Workloads *workloads.Cluster
	// Body is the cluster as Azure gives it, with the pools that other stacks manage. It may be nil.
	Body arm.Body
	On   time.Time
}

// drain is one pool that has nodes drained.
type drain struct {
	aksrules.Movement
	// nodes are all that the pool has, and going is the number of them that are drained.
	nodes []workloads.Node
	going int
}

// partial is true if Azure picks some of the nodes, and nobody can say which.
func (d *drain) partial() bool { return d.going < len(d.nodes) }

// judgement is one run of the rules.
type judgement struct {
	aksrules.Transition
	Seen
	movements []aksrules.Movement
	// pools has the nodes by the name of their pool, and drainOf the drains by the name of a node.
	pools   map[string][]workloads.Node
	drains  []*drain
	drainOf map[string]*drain

	problems []aksrules.Problem
	unseen   []string
}

// Check judges one apply. It also names, in a few words each, the facts that it lacked.
func Check(t aksrules.Transition, seen Seen) (problems []aksrules.Problem, unseen []string) {
	if seen.Workloads == nil {
		if t.Drains() {
			return nil, []string{"workloads"}
		}
		return nil, nil
	}
	j := &judgement{Transition: t, Seen: seen, movements: t.Movements(), pools: map[string][]workloads.Node{}, drainOf: map[string]*drain{}}
	if j.findDrains(); len(j.drains) == 0 {
		return nil, j.unseen
	}
	for _, list := range seen.Workloads.Lacks {
		j.unseen = append(j.unseen, map[workloads.List]string{workloads.Pods: "pods", workloads.Budgets: "disruption budgets", workloads.Volumes: "the zones of disks"}[list])
	}
	stranded, waiting := j.place()
	held := j.budgets(stranded, waiting)
	j.stranded(stranded)
	j.downtime(held, stranded, waiting)
	return j.problems, slices.Compact(slices.Sorted(slices.Values(j.unseen)))
}

func (j *judgement) findDrains() {
	for _, node := range j.Workloads.Nodes {
		j.pools[node.Pool] = append(j.pools[node.Pool], node)
	}
	for _, m := range j.movements {
		if m.Move == aksrules.Created || m.Move == aksrules.Grown {
			continue
		}
		d := &drain{Movement: m, nodes: j.pools[m.Before.Name]}
		if d.going = len(d.nodes); m.Move == aksrules.Shrunk {
			d.going -= m.After.Running()
		}
		if len(d.nodes) == 0 && m.Drained > 0 {
			j.unseen = append(j.unseen, "the workloads of the pool "+m.Before.Name)
		}
		if d.going > 0 {
			j.drains = append(j.drains, d)
			for _, node := range d.nodes {
				j.drainOf[node.Name] = d
			}
		}
	}
}

// item is one line of a finding, with its way out.
type item struct {
	// subject is the budget or workload, to which an approval is bound.
	subject, line, remedy string
	// unsure is set if it may not come to pass.
	unsure bool
}

// mostLines keeps a finding readable in a cluster with thousands of workloads.
const mostLines = 20

// report adds a problem for the items that are sure, and one for the others. The summary has a verb
// for "will" or "may" to precede, and a place for the pool's name. The closing follows the sure ones.
func (j *judgement) report(d *drain, rule string, outcome aksrules.Outcome, summary string, items []item, closing string) {
	for _, unsure := range []bool{false, true} {
		problem := aksrules.Problem{Rule: rule, Outcome: outcome, Address: d.Pool().Address, Arguments: d.Arguments()}
		var lines, remedies []string
		for _, it := range items {
			if it.unsure != unsure {
				continue
			}
			if problem.Subjects = append(problem.Subjects, it.subject); len(lines) < mostLines {
				lines = append(lines, it.line)
			}
			if !slices.Contains(remedies, it.remedy) {
				remedies = append(remedies, it.remedy)
			}
		}
		if len(lines) == 0 {
			continue
		}
		if more := len(problem.Subjects) - len(lines); more > 0 {
			lines = append(lines, fmt.Sprintf("There are %d more.", more))
		}
		if closing != "" && !unsure {
			lines = append(lines, closing)
		}
		switch summary := fmt.Sprintf(summary, d.Before.Name); {
		case j.Next:
			problem.Summary = "would " + summary + " in its next upgrade"
		case unsure:
			problem.Summary = "may " + summary
		default:
			problem.Summary = "will " + summary
		}
		if unsure {
			problem.Outcome = aksrules.MayFail
		}
		if rule == RuleDrainBlocked {
			remedies = append(remedies, "After a change in the cluster, take a new snapshot.")
		}
		problem.Cause, problem.Remedy = aksrules.Say("%s", strings.Join(lines, "\n")), aksrules.Say("%s", strings.Join(remedies, "\n"))
		j.problems = append(j.problems, problem)
	}
}

// gather sorts values into the drains of their nodes and, within each, by a key, in the order in which the keys first come.
func gather[V any, K comparable](j *judgement, values []V, of func(V) (node string, key K)) map[*drain][][]V {
	type place struct {
		*drain
		key K
	}
	gathered, at := map[*drain][][]V{}, map[place]int{}
	for _, value := range values {
		node, key := of(value)
		p := place{j.drainOf[node], key}
		if p.drain == nil {
			continue
		}
		if _, known := at[p]; !known {
			at[p], gathered[p.drain] = len(gathered[p.drain]), append(gathered[p.drain], nil)
		}
		gathered[p.drain][at[p]] = append(gathered[p.drain][at[p]], value)
	}
	return gathered
}
