package recovery_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
)

const (
	cluster     = "module.aks.azurerm_kubernetes_cluster.main"
	workspace   = "module.aks.azurerm_log_analytics_workspace.main[0]"
	createFirst = `module.aks.azurerm_kubernetes_cluster_node_pool.node_pool_create_before_destroy["a"]`
	deleteFirst = `module.aks.azurerm_kubernetes_cluster_node_pool.node_pool_create_after_destroy["b"]`
)

func bothOrders() pools {
	return pools{"a": {"name": "work"}, "b": {"name": "batch", "create_before_destroy": false}}
}

// failReplacement expects a targeted replacement to collide with what is deployed.
func (s single) failReplacement(address string) {
	s.t.Helper()
	output, err := s.ApplyE("-replace="+address, "-target="+address)
	require.Error(s.t, err)
	assert.Contains(s.t, strings.Join(strings.Fields(output), " "), "already exists")
	assert.Empty(s.t, s.deletions("aks"))
}

func TestNoOptionGetsPastAGuard(t *testing.T) {
	s := deploySingle(t, inputs{"workspace": true, "pools": bothOrders()})
	bothPools := []string{"-replace=" + createFirst, "-target=" + createFirst, "-replace=" + deleteFirst, "-target=" + deleteFirst}

	holdfasttest.AssertStopped(t, s.Plan("-replace="+cluster, "-target="+cluster, "-refresh=false"), "would replace the cluster")
	holdfasttest.AssertStopped(t, s.Plan("-replace="+workspace, "-target="+workspace, "-refresh=false"), "would replace the workspace")
	holdfasttest.AssertStopped(t, s.Plan(append(bothPools, "-refresh=false")...), `replace the pool node_pools["b"]`)
	holdfasttest.AssertStopped(t, s.Plan("-replace="+createFirst, "-target=module.aks", "-refresh=false"), `replace the pool node_pools["a"]`)

	// Targeting the module keeps all of its rules.
	s.set("pools", pools{"a": {"name": "batch"}, "b": bothOrders()["b"]})
	holdfasttest.AssertStopped(t, s.Plan("-target=module.aks"), `node_pools["a"].name differs`)
	s.set("pools", bothOrders())

	// Nor does a look-up that is postponed get past them.
	s.set("epoch", 1)
	holdfasttest.AssertStopped(t, s.Plan("-replace="+cluster, "-target="+cluster), "would replace the cluster")
	holdfasttest.AssertStopped(t, s.Plan("-replace="+workspace, "-target="+workspace), "would replace the workspace")
	holdfasttest.AssertStopped(t, s.Plan(bothPools...), `replace the pool node_pools["b"]`)
	holdfasttest.AssertStopped(t, s.Plan("-replace="+createFirst), `replace the pool node_pools["a"]`)
	s.set("epoch", 0)

	// azurerm replaces a cluster that loses its drain timeout.
	s.set("upgrade_defaults", false)
	holdfasttest.AssertStopped(t, s.Plan("-target=terraform_data.reader"), "would replace the cluster")
	s.set("upgrade_defaults", true)

	s.addForeignPool("systemtmp")
	s.set("size", "Standard_D4s_v5")
	holdfasttest.AssertStopped(t, s.Plan("-target="+cluster), "Choose another temporary_name_for_rotation")
}

func TestALaggingLookUpDestroysNothing(t *testing.T) {
	s := newSingle(t, inputs{"workspace": true, "looked_up": true, "pools": bothOrders()})
	lag := s.Azure.Inject(armsim.Fault{Kind: armsim.StaleList})
	s.Apply()
	s.grow(25)

	// The list has neither the cluster nor the workspace, and the cluster lists neither pool.
	for _, name := range []string{s.poolCalled("work"), "batch"} {
		s.Azure.Inject(armsim.Fault{Kind: armsim.OmitPool, Name: name})
	}
	s.applyQuietly()
	holdfasttest.AssertStopped(t, s.Plan("-replace="+cluster), "would replace the cluster")
	holdfasttest.AssertStopped(t, s.Plan("-replace="+workspace), "would replace the workspace")
	holdfasttest.AssertStopped(t, s.Plan("-replace="+deleteFirst, "-target="+deleteFirst), "the cluster does not list it")
	s.Run("taint", deleteFirst)
	holdfasttest.AssertStopped(t, s.Plan(), "the cluster does not list it")
	s.Run("untaint", deleteFirst)

	// Where no guard can see it, the replacement fails before it deletes anything.
	s.failReplacement(cluster)
	s.failReplacement(createFirst)

	require.NoError(t, s.Azure.AddTags(s.id("aks"), map[string]string{"owner": "policy"}))
	s.wayOut("(would undo .* plan again later)")
	lag.Clear()
	assert.Empty(t, s.Plan().Report().Findings)
}

func TestRolesOnOneGroupAreEnough(t *testing.T) {
	s := newSingle(t, inputs{"looked_up": true, "workspace": true, "pools": pools{"a": {"name": "work"}}})
	s.Azure.Inject(armsim.Fault{Kind: armsim.OneGroupOnly, Name: "rg"})
	s.Apply()
	require.NoError(t, s.Azure.AddTags(s.id("aks"), map[string]string{"owner": "policy"}))
	holdfasttest.AssertEmptyPlan(t, s.Plan())
	holdfasttest.AssertStopped(t, s.Plan("-replace="+cluster, "-target="+cluster), "would replace the cluster")
}

func TestAnImportIsGuardedFromItsFirstPlan(t *testing.T) {
	s := deploySingle(t, inputs{"looked_up": true, "pools": bothOrders()})
	s.grow(25)
	s.Run("state", "rm", "module.aks", "azurerm_resource_group.this")
	s.Run("import", cluster, s.id("aks"))
	s.Run("import", "azurerm_resource_group.this", s.Azure.GroupID("rg"))
	s.Run("import", createFirst, s.id("aks/agentPools/"+s.poolCalled("work")))

	s.set("default_pool", "system")
	holdfasttest.AssertStopped(t, s.Plan("-target="+cluster), "would replace the cluster")
	s.set("default_pool", "nodepool")

	s.set("epoch", 1)
	s.wayOut("look at a deployed cluster.*(apply those first with -target)")
	s.Apply("-target=terraform_data.dependency")

	s.set("pools", pools{"a": {"name": "work"}, "b": {"name": "next", "create_before_destroy": false}})
	s.wayOut("(to the name of its deployed pool)")
	s.set("pools", bothOrders())
	s.WriteFile("import.tf", s.wayOut(`(?s)(import \{.*\})`))
	s.Apply()
	assert.Equal(t, map[string]int{"nodepool": 25, s.poolCalled("work"): 25, "batch": 25}, s.counts())

	// The module did not name an imported pool. A replacement still collides with it, also if the look-ups are postponed.
	s.set("epoch", 2)
	s.failReplacement(createFirst)

	// And if another pool has a name like it.
	s.addForeignPool("work00ff")
	s.failReplacement(createFirst)
	require.NoError(t, s.Azure.Delete(s.id("aks/agentPools/work00ff")))

	// And an absence is proof of nothing.
	require.NoError(t, s.Azure.Delete(s.id("aks/agentPools/"+s.poolCalled("work"))))
	s.Run("plan", "-refresh-only")
	s.Apply(s.wayOut(`it is gone: .* (-replace='[^']+')`))
	assert.Empty(t, s.deletions("aks"))
	holdfasttest.AssertEmptyPlan(t, s.Plan())
}
