package plancheck

import (
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
)

const lockdown = "To protect the group, use AKS's node resource group lockdown, which lets AKS itself through."

// nodeGroupOf is the id of a deployed cluster's node resource group in lower case, or "".
func nodeGroupOf(clusterID, name string) string {
	subscription, _, isID := strings.Cut(clusterID, "/resourcegroups/")
	if !isID || name == "" {
		return ""
	}
	return subscription + "/resourcegroups/" + strings.ToLower(name)
}

// reportNodeLocks reports each pool whose nodes a deployed lock on the node resource group keeps
// AKS from deleting, or from making.
func (s *stacks) reportNodeLocks(transitions []aksrules.Transition) {
	j := s.judge
	for _, t := range transitions {
		if t.Before == nil || len(j.locks) == 0 {
			continue
		}
		for _, l := range j.locksByScope()[nodeGroupOf(t.Before.ID, t.Before.NodeResourceGroup)] {
			if l.created != nil {
				continue
			}
			name := wording.Printable(l.address)
			finding := Finding{Rule: RuleNodeGroupLocked, Remedy: "Remove " + name + " and apply that alone. Then apply this change.\n" + lockdown}
			reported := false
			for _, m := range t.Movements() {
				if r := s.resourceAt(m.Pool().Address); r != nil && (m.Drained > 0 || l.readOnly) && j.stoppedModuleOf(r) == "" {
					finding.Summary, reported = "will fail to apply: a lock forbids the "+m.Noun()+" of its nodes", true
					finding.Cause = "The nodes are in the node resource group, and " + name + " locks that against AKS too. Azure's error is ScopeLocked."
					j.report(r, finding, nil, l.address, m.Noun())
				}
			}
			if r := s.resourceAt(t.After.Address); r != nil && !reported && t.Before.Version.Below(t.After.Version) {
				finding.Severity, finding.Summary = SeverityWarning, "may fail to apply: a lock is in the way of its upgrade"
				finding.Cause = "Before an upgrade, AKS checks the node resource group for locks, and " + name + " is one."
				j.report(r, finding, nil, l.address)
			}
			break
		}
	}
}

// newNodeLocks warns of a lock that the plan puts on a cluster's node resource group.
func (j *judge) newNodeLocks() {
	var groups map[string]bool
	for _, r := range j.resources {
		if r.Type != lockType || r.data || r.Action != Create {
			continue
		}
		if groups == nil {
			groups = j.nodeGroups()
		}
		references := j.trace().expressionOf(r, field{attributes: []string{"scope"}}).references
		scope := strings.ToLower(r.after.Get("scope").Text())
		// A longer id may be built from the group's, so the reference counts only while it is the sole one.
		if groups[scope] || scope == "" && strings.HasSuffix(soleOf(references), ".node_resource_group_id") {
			j.report(r, Finding{Rule: RuleNodeGroupLocked, Severity: SeverityWarning, Summary: "locks the node resource group of a cluster",
				Cause:  "AKS deletes machines in that group, so every later upgrade, rotation and scale-in fails, the autoscaler's too.",
				Remedy: "Lock the cluster itself in its place.\n" + lockdown}, nil)
		}
	}
}

func (j *judge) nodeGroups() map[string]bool {
	groups := map[string]bool{}
	for _, r := range slices.Concat(j.resources, j.lookedUp) {
		if r.Type != clusterType {
			continue
		}
		if group := nodeGroupOf(strings.ToLower(r.before.Get("id").Text()), r.before.Get("node_resource_group").Text()); group != "" {
			groups[group] = true
		}
	}
	return groups
}
