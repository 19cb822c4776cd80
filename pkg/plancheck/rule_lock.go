package plancheck

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/arm"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/pick"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
)

const (
	lockType    = "azurerm_management_lock"
	lockSegment = "/providers/microsoft.authorization/locks/"
)

// lock is a management lock. Both of its levels forbid a deletion.
type lock struct {
	address string
	// scope is the id of what it covers, in lower case.
	scope string
	// created is set for a lock that this plan adds.
	created *resource
	// readOnly is set for a deployed lock that forbids every write too.
	readOnly bool
}

func isAzapiLock(values value) bool {
	return strings.Contains(string(values), "ocks@") && strings.Contains(strings.ToLower(values.Get("id").Text()), lockSegment)
}

func deployedLock(address string, values value) lock {
	scope, _, _ := strings.Cut(strings.ToLower(values.Get("id").Text()), lockSegment)
	level := cmp.Or(values.Get("lock_level").Text(), arm.ReadRequest(arm.Marked{Value: values}).Body.Value.Get("properties").Get("level").Text())
	return lock{address: address, scope: scope, readOnly: level == "ReadOnly"}
}

// indexLocks returns the locks that the plan leaves in place or adds, by scope. A targeted plan
// shows a lock only in its prior state.
func (j *judge) indexLocks() map[string][]lock {
	byScope, lifted := map[string][]lock{}, map[string]bool{}
	locks := slices.Clone(j.locks)
	for _, r := range j.resources {
		switch {
		case r.Type == arm.ResourceType && r.destroyed():
			lifted[r.Address] = true
		case r.Type != lockType || r.data:
		case r.destroyed():
			lifted[r.Address] = true
		case r.Action == Create:
			locks = append(locks, lock{address: r.Address, scope: strings.ToLower(r.after.Get("scope").Text()), created: r})
		}
	}
	for _, l := range locks {
		if !lifted[l.address] && l.scope != "" {
			byScope[l.scope] = append(byScope[l.scope], l)
		}
	}
	return byScope
}

// checkLocks reports a cluster or a pool whose deletion, also within a swap or a rotation, a lock
// forbids. No approval can cover the finding, because none changes Azure's answer.
func (j *judge) checkLocks(u update) {
	if u.Type != clusterType && u.Type != poolType || u.data || !u.rotates && !u.destroyed() || len(u.id) > longestID || j.stoppedModuleOf(u.resource) != "" {
		return
	}
	id := u.id
	if u.rotates && u.Type == clusterType {
		id += "/agentpools/" + strings.ToLower(u.pool.get("name").before.Text())
	}
	var deployed, added []string
	for _, l := range j.locksOver(id) {
		if l.created == nil {
			deployed = append(deployed, wording.Printable(l.address))
		} else if !j.waitsFor(l.created, u.resource) {
			added = append(added, wording.Printable(l.address))
		}
	}
	finding := Finding{Rule: RuleLocked, Severity: SeverityError, Address: u.Address, Summary: "will fail to apply: a lock forbids its deletion"}
	if u.rotates {
		finding.Summary = "will fail to apply: a lock forbids the rebuild of its nodes"
	}
	switch {
	case len(deployed) > 0:
		finding.Cause = "Azure deletes nothing under " + listLocks(deployed) + ". Its error is ScopeLocked."
		finding.Remedy = liftLocks(listLocks(deployed))
	case len(added) > 0:
		finding.Severity, finding.Summary = SeverityWarning, strings.Replace(finding.Summary, "will", "may", 1)
		finding.Cause = "The plan adds " + listLocks(added) + ", and Terraform may do that first."
		finding.Remedy = "Remove " + listLocks(added) + " from this change, and add it in a later one."
	default:
		return
	}
	if u.rotates || u.createsFirst {
		finding.Cause += " The apply would create the second pool, fail, and leave both in Azure."
	}
	j.findings = append(j.findings, finding)
}

// checkReadOnlyLocks reports any other write to a cluster or a pool under a lock that forbids writes.
func (j *judge) checkReadOnlyLocks(u update) {
	if len(j.locks) == 0 || u.Type != clusterType && u.Type != poolType || u.data || u.rotates || j.stoppedModuleOf(u.resource) != "" {
		return
	}
	var id string
	switch {
	case u.Action == Create:
		id = strings.ToLower(u.after.Get("kubernetes_cluster_id").Text())
	// azurerm keeps these two to itself.
	case u.Action == Update && slices.ContainsFunc(slices.Collect(maps.Keys(u.edits)), func(name string) bool { return name != "timeouts" && name != "temporary_name_for_rotation" }):
		id = u.id
	}
	if l := pick.First(j.locksOver(id[:min(len(id), longestID)]), func(l lock) bool { return l.readOnly }); l.readOnly {
		name := wording.Printable(l.address)
		j.findings = append(j.findings, Finding{Rule: RuleLocked, Severity: SeverityError, Address: u.Address, Summary: "will fail to apply: a lock forbids every change",
			Cause: "Azure changes nothing under " + name + ", whose level is ReadOnly. Its error is ScopeLocked.", Remedy: liftLocks(name)})
	}
}

// locksOver returns those at and above an id, the nearest first.
func (j *judge) locksOver(id string) (locks []lock) {
	for scope := id; scope != ""; scope = scope[:max(0, strings.LastIndexByte(scope, '/'))] {
		locks = append(locks, j.locksByScope()[scope]...)
	}
	return locks
}

func liftLocks(names string) string {
	return "Remove " + names + " and apply that alone. Then apply this change, and then put the lock back.\n" +
		"For the Holdfast module's own lock, set its input lock to null."
}

func listLocks(addresses []string) string {
	return strings.Join(addresses[:min(len(addresses), maxFields)], " and ")
}

// waitsFor reports whether r's block names the other, as its scope or in depends_on.
func (j *judge) waitsFor(r, other *resource) bool {
	block := j.blockOf(r)
	references := slices.Concat(referencesIn(block.Get("depends_on"), 0), referencesIn(block.Get("expressions"), 0))
	return slices.ContainsFunc(references, func(reference string) bool {
		reference = inModule(r.module, reference)
		return strings.HasPrefix(other.Address+".", reference+".") || strings.HasPrefix(other.Address, reference+"[")
	})
}
