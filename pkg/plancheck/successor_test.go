package plancheck

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
)

// swap replaces a pool of 20 nodes. OpenTofu names no forcing field for one that a trigger replaces.
func swap(successor object, forcing ...any) object {
	before := object{"id": "/c/agentPools/work", "name": "work", "vm_size": "Standard_D16s_v5", "node_count": 20}
	after := object{"name": "work2", "vm_size": "Standard_D16s_v5", "node_count": 20}
	maps.Copy(after, successor)
	return entry(poolType+".p", "create,delete", before, after, object{"reason": "replace_by_triggers", "replace_paths": forcing})
}

func covered(t *testing.T, approvals []Approval, change object) bool {
	t.Helper()
	report := Check(read(t, change), Options{Approvals: approvals})
	assert.Equal(t, report.Safe(), len(StaleApprovals(approvals, report)) == 0)
	return report.Safe()
}

func TestASwapsApprovalIsBoundToItsSuccessor(t *testing.T) {
	printed := entryFor(t, Options{}, swap(nil))
	assert.Contains(t, printed, `after  = "work2"`)
	assert.Regexp(t, `^Set name = "work", as it is deployed`, only(t, swap(nil)).Remedy)
	approvals := parse(t, printed)
	assert.True(t, covered(t, approvals, swap(object{"tags": object{"commit": "1f"}})))
	for _, other := range []object{{"name": "tiny"}, {"vm_size": "Standard_B2s"}, {"node_count": 1}, {"node_taints": list{"a=b:NoSchedule"}}} {
		assert.False(t, covered(t, approvals, swap(other)), other)
	}

	triggered := func(size string) object {
		return entry("x.y", "delete,create", object{"size": "s"}, object{"size": size}, object{"reason": "replace_by_triggers"})
	}
	assert.False(t, covered(t, parse(t, entryFor(t, Options{}, triggered("m"))), triggered("l")), "any other type")
}

func TestAnAutoscaledPoolsSuccessor(t *testing.T) {
	scaled := func(count int) object {
		return swap(object{"auto_scaling_enabled": true, "max_count": 30, "node_count": count})
	}
	assert.Contains(t, only(t, scaled(1)).Cause, "The old pool runs 20 nodes, and the new one starts with 1.")
	assert.True(t, covered(t, parse(t, entryFor(t, Options{}, scaled(20))), scaled(21)), "the autoscaler may move before the apply")
}

// These entries were printed by the first release, which did not bind them to a successor.
func TestEarlierApprovalsHoldWhereTheyWereRight(t *testing.T) {
	unnamed := parse(t, `approve {
  address = "azurerm_kubernetes_cluster_node_pool.p"
  rule    = "replace"
  digest  = "36ab31596a0681e13a95"
  reason  = "rename only"
}`)
	assert.True(t, covered(t, unnamed, swap(nil)), "the new pool is like the old one")
	assert.False(t, covered(t, unnamed, swap(object{"vm_size": "Standard_B2s"})))

	named := parse(t, `approve {
  address = "azurerm_kubernetes_cluster_node_pool.p"
  rule    = "replace"
  digest  = "18512384907b22f20230"
  reason  = "larger nodes"
  change {
    field  = "name"
    before = "work"
    after  = "work2"
  }
}`)
	assert.True(t, covered(t, named, swap(object{"vm_size": "Standard_D32s_v5"}, list{"name"})), "the entry names the new pool")
	assert.False(t, covered(t, named, swap(object{"name": "tiny"}, list{"name"})))
}
