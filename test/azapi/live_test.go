package azapi

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/facts"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/kube"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/kubeobject"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// crowded is a snapshot with no quota left, and with a workload in each pool that a budget holds in place.
func crowded(t testing.TB) *armsim.Snapshot {
	const subscription = "/subscriptions/" + armsim.DefaultSubscriptionID
	const id = subscription + "/resourcegroups/rg-shop/providers/microsoft.containerservice/managedclusters/shop"
	var running []kubeobject.Object
	for _, name := range []string{"system", "work"} {
		var nodes []string
		for i := range 4 {
			running, nodes = append(running, kubeobject.Node("rg-shop-nodes", name, i, "0")), append(nodes, kubeobject.NodeName(name, i))
		}
		for _, pod := range kubeobject.Deployment("shop/"+name, nodes...) {
			running = append(running, pod.WithSecrets())
		}
		running = append(running, kubeobject.Budget("shop/"+name, 4, 4, 4))
	}
	listing, err := kube.Read(bytes.NewReader(kubeobject.List(running...)), "kubectl")
	require.NoError(t, err)
	snapshot := &armsim.Snapshot{FormatVersion: armsim.SnapshotFormat, Resources: []armsim.Object{}}
	snapshot.Workloads = append(snapshot.Workloads, listing.Cluster(id))
	snapshot.Azure = facts.Azure{
		Regions: map[string]facts.Region{facts.RegionKey(subscription, "westeurope"): {
			Quotas:   map[string]facts.Usage{facts.RegionalVCPUs: {Used: 32, Limit: 32}},
			Sizes:    map[string]facts.Size{"Standard_D4s_v5": {Family: "d", VCPUs: 4, Zones: []string{"1"}}, "Standard_D8s_v5": {Family: "d", VCPUs: 8}},
			Versions: map[string]facts.Release{"1.35": {Patches: []string{"1.35.1"}}, "1.36": {Patches: []string{"1.36.1"}}},
		}},
		Locks: map[string][]facts.Lock{subscription: {{ID: subscription + "/resourceGroups/other/providers/Microsoft.Authorization/locks/keep", Level: "ReadOnly"}}},
	}
	return snapshot
}

func recordedPlan(t testing.TB, name string) *plancheck.Plan {
	plan, err := plancheck.Read(bytes.NewReader(fixture(t, "plans", name)))
	require.NoError(t, err)
	return plan
}

func TestQuotaAndWorkloadsJudgeRecordedPlans(t *testing.T) {
	const inPool, inCluster = " azapi_resource.pool", " azapi_resource.cluster"
	for name, want := range map[string][]string{
		"no-row":               nil,
		"everyday":             {"drain-blocked" + inPool},
		"system-pool-halved":   {"drain-blocked" + inCluster},
		"trigger-outside":      {"drain-blocked" + inPool},
		"trigger-in-body":      {"drain-blocked" + inPool, "quota" + inPool},
		"size-through-preview": {"drain-blocked" + inPool, "quota" + inPool},
		"cilium":               {"drain-blocked" + inCluster, "drain-blocked" + inPool, "quota" + inCluster, "quota" + inPool},
	} {
		report := plancheck.Check(recordedPlan(t, name), plancheck.Options{On: on, Azure: crowded(t)})
		var got []string
		for _, f := range report.ByRule("drain-blocked", "pods-stranded", "downtime", "quota") {
			got = append(got, string(f.Rule)+" "+f.Address)
		}
		assert.ElementsMatch(t, want, got, "%s: %s", name, report.Text())
		assert.NotContains(t, report.Text(), kubeobject.Secret)
	}
}

func TestANewClusterIsHeldToItsRegionsQuota(t *testing.T) {
	plan, err := plancheck.Read(bytes.NewReader(fixture(t, "samples", "create")))
	require.NoError(t, err)
	report := plancheck.Check(plan, plancheck.Options{Azure: crowded(t)})
	require.NotEmpty(t, report.ByRule("quota"), report.Text())
	assert.Contains(t, report.ByRule("quota")[0].Cause, "In westeurope, 32 of 32 are in use.")
}
