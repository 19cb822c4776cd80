package recovery_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
)

func TestASuccessorStartsWithTheRunningCount(t *testing.T) {
	s := deploySingle(t, inputs{"pools": bothOrders()})
	s.grow(27)

	s.set("pools", pools{"a": {"name": "work"}, "b": {"name": "jobs"}})
	s.wayOut(`(Set node_pools\["b"\].name back)`)

	// One swap goes through. The other deletes its pool, and Azure refuses the new one.
	s.set("pools", pools{"a": {"name": "front"}, "b": {"name": "jobs", "create_before_destroy": false}})
	s.failNewPools(armsim.Reject, "jobs")
	s.failApply()
	s.Apply()
	assert.Equal(t, map[string]int{"nodepool": 27, s.poolCalled("front"): 27, "jobs": 27}, s.counts())

	// If Azure's answer then leaves that pool out, it is neither sent the same count again nor replaced.
	lag := s.Azure.Inject(armsim.Fault{Kind: armsim.OmitPool, Name: "jobs"})
	s.wayOut("(plan again later)", "-target="+deleteFirst)
	s.wayOut("(plan again later)", "-target="+deleteFirst, "-replace="+deleteFirst)
	lag.Clear()

	// So does a pool that a rotation could not create again.
	s.set("pools", pools{"a": {"name": "front"}, "b": {"name": "jobs", "create_before_destroy": false, "max_pods": 60}})
	s.inject("aks/agentPools/jobs", armsim.Fault{Kind: armsim.Reject, Method: http.MethodPut})
	s.failApply()
	s.Apply()
	assert.Equal(t, 27, s.counts()["jobs"])
	holdfasttest.AssertEmptyPlan(t, s.Plan())
}

func TestARenamedKeyKeepsItsPool(t *testing.T) {
	s := deploySingle(t, inputs{"pools": bothOrders()})

	s.set("pools", pools{"front": bothOrders()["a"], "jobs": bothOrders()["b"]})
	s.set("epoch", 1)
	s.wayOut("(apply those first with -target)")
	s.set("epoch", 0)
	s.WriteFile("moved.tf", s.movedBlocks())
	s.applyQuietly()

	// The second time, the message knows the second key.
	s.set("pools", pools{"third": bothOrders()["a"], "jobs": bothOrders()["b"]})
	s.WriteFile("moved.tf", s.movedBlocks())
	s.applyQuietly()

	// Adding a pool and removing one just work, also while the look-ups are postponed.
	s.set("epoch", 1)
	s.set("tags", inputs{"edited": "yes"})
	s.set("pools", pools{"third": bothOrders()["a"], "jobs": bothOrders()["b"], "new": {"name": "extra"}})
	plan := s.Plan()
	assert.Empty(t, plan.Report().Findings)
	plan.Apply()
	s.set("pools", pools{"third": bothOrders()["a"], "new": {"name": "extra"}, "newer": {"name": "more"}})
	assert.Len(t, s.Plan().Report().Findings, 1, "only the deletion")
	s.Apply()
	assert.Equal(t, []string{"batch"}, s.deletions("aks"))
}

func TestARotationStopsBeforeItCanDoHarm(t *testing.T) {
	s := deploySingle(t, inputs{"lock": true, "pools": bothOrders()})
	rotated := bothOrders()
	rotated["b"]["max_pods"] = 60

	s.set("pools", pools{"a": {"name": "next"}, "b": rotated["b"]})
	holdfasttest.AssertStopped(t, s.Plan(), `rotates node_pools["b"]. The lock`, `replaces the pool node_pools["a"], and the lock`)
	s.set("lock", false)

	s.set("pools", rotated)
	s.set("epoch", 1)
	s.wayOut("(apply those first with -target)")
	s.Apply("-target=terraform_data.dependency")

	s.addForeignPool("tmpbatc")
	s.wayOut(`(Choose another node_pools\["b"\].temporary_name_for_rotation)`, "-target="+deleteFirst)
	rotated["b"]["temporary_name_for_rotation"] = "free"
	s.set("pools", rotated)
	s.Apply()
	assert.Equal(t, []string{"do-not-delete", "batch", "free"}, s.deletions("aks"))
	holdfasttest.AssertEmptyPlan(t, s.Plan())
}

func TestTheLogsStayUnlessTheyAreGivenUp(t *testing.T) {
	const workspaces = "Microsoft.OperationalInsights/workspaces"
	s := deploySingle(t, inputs{"workspace": true})
	s.set("workspace", false)
	s.wayOut("(Set log_analytics_workspace_enabled back)", "-target="+workspace)

	givenUp := s.Fork(t)
	givenUp.Apply(s.wayOut(`give up the logs on purpose: apply with (-replace='[^']+')`))
	assert.Empty(t, givenUp.Azure.List(workspaces))

	// In the first plan with this release, no record remembers the workspace.
	first := s.Fork(t)
	first.Run("state", "rm", "module.aks.time_offset.workspace_latch", "module.aks.terraform_data.default_pool_rotation")
	holdfasttest.AssertStopped(t, first.Plan(), "Set log_analytics_workspace_enabled back. Apply that")

	s.Run(strings.Fields(s.wayOut("`terraform (state rm [^`]+)`"))...)
	s.Apply()
	require.Len(t, s.Azure.List(workspaces), 1)
	holdfasttest.AssertEmptyPlan(t, s.Plan())
}
