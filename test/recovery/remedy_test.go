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

const resetCluster = `(-replace=module\.<name>\.terraform_data\.cluster_pin)`

func TestNoRemedyChangesACount(t *testing.T) {
	s := deploySingle(t, inputs{"pools": pools{"a": {"name": "work"}, "b": {"name": "batch"}, "c": {"name": "other"}}})
	s.grow(25)
	work := s.poolCalled("work")

	// Writing a deployed name out is no swap, so it excuses neither a taint nor a switch of strategy.
	s.Run("taint", `module.aks.azurerm_kubernetes_cluster_node_pool.node_pool_create_before_destroy["a"]`)
	s.set("pools", pools{"a": {"name": work, "exact_name": true}, "b": {"name": s.poolCalled("batch"), "create_before_destroy": false}, "c": {"name": "other"}})
	s.wayOut(`(node_pools\["b"\].create_before_destroy back)`)
	s.set("pools", pools{"a": {"name": work, "exact_name": true}, "b": {"name": "batch"}, "c": {"name": "other"}})
	s.Run("untaint", s.wayOut(`terraform untaint (\S+\["a"\]')`))

	// With its name back, the second pool is told how to switch.
	s.set("pools", pools{"a": {"name": work, "exact_name": true}, "b": {"name": "batch", "create_before_destroy": false}, "c": {"name": "other"}})
	moved, reset, _ := strings.Cut(s.wayOut(`(?s)(moved \{.*-replace='[^']+')`), "and apply once with ")
	s.WriteFile("moved.tf", moved)
	s.applyQuietly(reset, "-replace=module.aks.terraform_data.cluster_pin")

	// Even a pool that is rebuilt on purpose comes back as large as it was.
	other := s.poolCalled("other")
	s.Run("taint", `module.aks.azurerm_kubernetes_cluster_node_pool.node_pool_create_before_destroy["c"]`)
	s.Apply(strings.Fields(s.wayOut(`on purpose.*: apply with (-replace='[^']+' -replace='[^']+')`))...)
	assert.Equal(t, []string{other}, s.deletions("aks"))
	assert.Equal(t, 25, s.counts()[s.poolCalled("other")])
}

func TestTheHarmlessWayOutComesFirst(t *testing.T) {
	s := deploySingle(t, inputs{})

	s.Run("taint", "module.aks.azurerm_kubernetes_cluster.main")
	s.Run(strings.Fields(s.wayOut("^[^`]*`terraform (untaint [^`]+)`"))...)

	// While the record is right, nothing suggests resetting it.
	s.set("default_pool", "system")
	assert.NotContains(t, s.wayOut(`(?s)(.*Set agents_pool_name to "nodepool".*)`), "-replace")

	// An operator swaps the system pool.
	pool := s.Azure.Get(s.id("aks/agentPools/nodepool"))
	pool.Delete("id", "name")
	require.NoError(t, s.Azure.Put(s.id("aks/agentPools/system"), pool))
	require.NoError(t, s.Azure.Delete(s.id("aks/agentPools/nodepool")))
	s.applyQuietly(s.wayOut(`^[^"]*` + resetCluster + `[^"]*$`))
}

func TestAOneWayStepIsUndoneWhereAzureAllows(t *testing.T) {
	s := deploySingle(t, inputs{"policy": "calico", "authorized_ranges": []string{"198.51.100.0/24"}})
	az := func(command string) {
		words := strings.Fields(command)
		for i := range words {
			words[i] = strings.Trim(words[i], `"`)
		}
		require.NoError(t, s.Azure.AzAKSUpdate(words...))
	}

	// azurerm cannot clear the ranges either, but a working cluster keeps planning.
	s.set("authorized_ranges", nil)
	plan := s.Plan()
	require.False(t, plan.Stopped)
	assert.Contains(t, string(plan.JSON()), `--resource-group rg --name aks --api-server-authorized-ip-ranges \"\"`)
	az(`--resource-group rg --name aks --api-server-authorized-ip-ranges ""`)

	s.set("policy", nil)
	az(s.wayOut("`az aks update ([^`]+)`"))

	// A step that Azure refused was never taken.
	s.set("issuer", true)
	s.inject("aks", armsim.Fault{Kind: armsim.Reject, Method: http.MethodPut})
	s.failApply()
	s.set("issuer", false)
	s.Apply()
	assert.Empty(t, s.deletions("aks"))
	assert.NotContains(t, string(s.Plan().JSON()), "cannot clear them")
}

func TestARebuildTakesTheRecordWithIt(t *testing.T) {
	s := deploySingle(t, inputs{"issuer": true, "looked_up": true})
	s.set("issuer", false)
	rebuild := s.wayOut("`terraform destroy ([^`]+)`")

	// Azure's list goes on showing the old cluster.
	lag := s.Azure.Inject(armsim.Fault{Kind: armsim.StaleList})
	s.Destroy(strings.Fields(rebuild)...)

	// The first attempt is refused, and the cluster that the second looks for is not there.
	s.inject("aks", armsim.Fault{Kind: armsim.Reject, Method: http.MethodPut})
	s.failApply()
	lag.Clear()
	s.Apply()
	assert.Equal(t, map[string]int{"nodepool": 1}, s.counts())
	holdfasttest.AssertEmptyPlan(t, s.Plan())
}

func TestAWorkingClusterKeepsPlanningWithARefusedSetting(t *testing.T) {
	s := deploySingle(t, inputs{"looked_up": true})
	s.set("long_term", true)
	s.wayOut("(needs the Premium tier)")

	// The same inputs, for a cluster that had the setting before the module saw it.
	require.NoError(t, s.Azure.Update(s.id("aks"), func(cluster armsim.Object) { cluster.Set("properties.supportPlan", "AKSLongTermSupport") }))
	s.Run("state", "rm", "module.aks")
	s.importAs("azurerm_kubernetes_cluster.main", s.id("aks"))
	s.Apply()
	holdfasttest.AssertEmptyPlan(t, s.Plan())
}
