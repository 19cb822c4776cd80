package journeys_test

import (
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/facts"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/kubeobject"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/journey"
)

func TestStartOnTheDefaultsAndUpgradePastAFullQuotaAndABudget(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	azure := holdfasttest.StartAzure(t)
	user := arrive(t, scratch.Dir(t, map[string]string{"main.tf": journey.Blocks(t, "start", "stack")}), azure.Env())
	cluster := func() armsim.Object { return azure.List(clusterType)[0] }
	versions := func() string {
		return cluster().String("properties.currentKubernetesVersion") + " " + cluster().String("properties.agentPoolProfiles.0.currentOrchestratorVersion")
	}

	azure.SetDate(time.Date(2026, time.August, 1, 0, 0, 0, 0, time.UTC))
	assert.Contains(t, user.run(journey.Blocks(t, "start", "start")), "Safe as a first deployment")
	assert.True(t, cluster().Bool("properties.enableRBAC"))
	assert.Equal(t, "overlay", cluster().String("properties.networkProfile.networkPluginMode"))
	require.Regexp(t, `^1\.35\S* 1\.35`, versions())

	t.Log("months later, the quota is full and a budget allows no disruption")
	azure.SetDate(catalogue.Date)
	const used, needed = 20, 2
	setQuota(t, azure, facts.Usage{Used: used, Limit: used})
	user.takeSnapshot(cluster(), needed, needed)
	report := user.fail(2, journey.Blocks(t, "upgrade", "audit"))
	assert.Regexp(t, `0\. First clear .*\n.*\(quota\)\n.*\(drain-blocked\)\n +1\. `, report)
	assert.Contains(t, user.run(journey.Blocks(t, "upgrade", "step")), "This will stop a later step")
	require.Regexp(t, `^1\.36\S* 1\.35`, versions())
	user.takeSnapshot(cluster(), needed, needed)
	code := user.run("cat main.tf")
	user.fail(2, journey.Blocks(t, "upgrade", "step"))
	assert.Equal(t, code, user.run("cat main.tf"))

	t.Log("each remedy clears its own finding")
	asked := regexp.MustCompile(`raise the quota .* to (\d+) or more`).FindStringSubmatch(report)
	require.NotNil(t, asked)
	limit, err := strconv.Atoi(asked[1])
	require.NoError(t, err)
	setQuota(t, azure, facts.Usage{Used: used, Limit: limit})
	user.takeSnapshot(cluster(), needed, needed)
	report = user.fail(2, journey.Blocks(t, "upgrade", "audit"))
	assert.NotContains(t, report, "[quota]")
	require.Contains(t, report, "Run more replicas than the budget needs")

	user.takeSnapshot(cluster(), needed+1, needed)
	assert.NotContains(t, user.run(journey.Blocks(t, "upgrade", "audit", "step")), "First clear")
	require.Regexp(t, `^1\.37\S* 1\.37`, versions())

	user.takeSnapshot(cluster(), needed+1, needed)
	last := user.run(journey.Blocks(t, "upgrade", "audit", "step"))
	assert.Contains(t, last, "No file changes")
	assert.Contains(t, last, "0 added, 0 changed, 0 destroyed")
}

func setQuota(t *testing.T, azure *holdfasttest.Azure, vCPUs facts.Usage) {
	t.Helper()
	var snapshot armsim.Snapshot
	snapshot.Azure.Regions = map[string]facts.Region{
		facts.RegionKey("/subscriptions/"+azure.SubscriptionID(), "westeurope"): {Quotas: map[string]facts.Usage{facts.RegionalVCPUs: vCPUs}},
	}
	require.NoError(t, azure.Load(snapshot))
}

// takeSnapshot saves what kubectl would print of a shop whose budget needs some of its replicas, and follows the guide.
func (n newcomer) takeSnapshot(cluster armsim.Object, replicas, needed int) {
	n.t.Helper()
	group, pool := cluster.String("properties.nodeResourceGroup"), cluster.String("properties.agentPoolProfiles.0.name")
	nodes := []string{kubeobject.NodeName(pool, 0), kubeobject.NodeName(pool, 1)}
	objects := slices.Concat(
		[]kubeobject.Object{kubeobject.Node(group, pool, 0, "0"), kubeobject.Node(group, pool, 1, "0"), kubeobject.Budget("shop/web", needed, replicas, replicas)},
		kubeobject.Deployment("kube-system/coredns", nodes...),
		kubeobject.Deployment("shop/web", slices.Repeat(nodes, replicas)[:replicas]...),
	)
	scratch.Write(n.t, n.dir, map[string]string{"workloads.json": string(kubeobject.List(objects...))})
	n.run(journey.Blocks(n.t, "upgrade", "snapshot"))
	// An old snapshot only warns, so it must be of the day on which the other commands run.
	n.run(`sed -i -E 's/"read_at": *"[^"]*"/"read_at": "` + journey.Day + `T00:00:00Z"/' azure.json`)
}
