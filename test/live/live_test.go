// Package live shows with the real provider that check and the simulator agree on the live facts,
// which are written apart, and that each remedy ends in an apply that works.
package live

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/containerservice/armcontainerservice/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/facts"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/azure"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/snapshot"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/kube"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/remedies"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/clitest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/follow"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/suite"
)

const (
	subscription = "/subscriptions/" + armsim.DefaultSubscriptionID
	region       = subscription + "/locations/westeurope"
	group        = subscription + "/resourcegroups/rg"
	cluster      = group + "/providers/microsoft.containerservice/managedclusters/shop"
	subnet       = group + "/providers/microsoft.network/virtualnetworks/net/subnets/nodes"
	nodeLock     = subscription + "/resourceGroups/MC_rg_shop_westeurope/providers/Microsoft.Authorization/locks/keep"
	family       = "standardDSv5Family"
)

func TestMain(m *testing.M) { suite.Main(m, nil) }

type vars = holdfasttest.Vars

func give(t *testing.T, server *armsim.Server, given facts.Azure) {
	require.NoError(t, server.Load(armsim.Snapshot{Reading: facts.Reading{Azure: given}}))
}

// leaving has others take all but so much of one quota, or of the subnet.
func leaving(name string, left int) facts.Azure {
	usage, plenty := facts.Usage{Used: 1019 - left, Limit: 1019}, facts.Usage{Used: 1019, Limit: 9999}
	given := facts.Azure{Subnets: map[string]facts.Usage{subnet: {Limit: 1019}}, Regions: map[string]facts.Region{region: {
		Quotas: map[string]facts.Usage{family: plenty},
		Sizes:  map[string]facts.Size{"Standard_D4s_v5": {Family: family, VCPUs: 4, Zones: []string{"1", "3"}}, "Standard_D8s_v5": {Family: family, VCPUs: 8}},
	}}}
	if name == subnet {
		given.Subnets[name] = usage
	} else {
		given.Regions[region].Quotas[name] = usage
	}
	return given
}

func leave(name string, left int) func(*testing.T, *armsim.Server) {
	return func(t *testing.T, server *armsim.Server) { give(t, server, leaving(name, left)) }
}

func power(start bool) func(*testing.T, *armsim.Server) {
	return func(t *testing.T, server *armsim.Server) {
		client, err := armcontainerservice.NewManagedClustersClient(server.SubscriptionID(), server.Credential(), server.ClientOptions())
		require.NoError(t, err)
		if start {
			_, err = client.BeginStart(t.Context(), "rg", "shop", nil)
		} else {
			_, err = client.BeginStop(t.Context(), "rg", "shop", nil)
		}
		require.NoError(t, err)
	}
}

func clientOf(t *testing.T, server *armsim.Server) *azure.Client {
	client, err := azure.New(server.Credential(), *server.ClientOptions())
	require.NoError(t, err)
	return client
}

func take(t *testing.T, stack *holdfasttest.Stack, running ...*kube.Listing) *armsim.Snapshot {
	state, err := tfstate.Parse(stack.State(), "the state")
	require.NoError(t, err)
	taken, report, err := snapshot.Take(t.Context(), clientOf(t, stack.Azure.Server), state, snapshot.Options{Parallel: 4, Workloads: running})
	require.NoError(t, err)
	require.Empty(t, report.Unread)
	return taken
}

var liveRules = []plancheck.Rule{
	"quota", "subnet-full", "size-not-offered", "version-not-offered", "provider-not-registered", "cluster-stopped", "locked", "node-group-locked", "timeout",
	"cluster-busy", "cluster-failed", "mesh-revision",
}

// check judges a plan by a snapshot that is taken now.
func check(t *testing.T, stack *holdfasttest.Stack, planned []byte) []plancheck.Finding {
	plan, err := plancheck.Read(bytes.NewReader(planned))
	require.NoError(t, err)
	findings := plancheck.Check(plan, plancheck.Options{Azure: take(t, stack)}).ByRule(liveRules...)
	for _, finding := range findings {
		remedies.Seen(t, finding.Rule, len(finding.Edits))
	}
	return findings
}

// after returns what the pattern's group matches in a remedy.
func after(t *testing.T, pattern string, finding plancheck.Finding) string {
	match := regexp.MustCompile(pattern).FindStringSubmatch(finding.Remedy)
	require.NotNil(t, match, finding.Parts().Text())
	return match[1]
}

// resend puts a cluster or a pool as it reads, as az resource update does.
func resend(t *testing.T, server *armsim.Server, id string) (await func() error) {
	client, err := arm.NewClient("test", "v0.0.0", server.Credential(), server.ClientOptions())
	require.NoError(t, err)
	request, err := runtime.NewRequest(t.Context(), http.MethodPut, runtime.JoinPaths(client.Endpoint(), id)+"?api-version=2025-10-01")
	require.NoError(t, err)
	require.NoError(t, runtime.MarshalAsJSON(request, server.Get(id)))
	response, err := client.Pipeline().Do(request)
	require.NoError(t, err)
	t.Cleanup(func() { response.Body.Close() })
	require.Less(t, response.StatusCode, http.StatusMultipleChoices, runtime.NewResponseError(response))
	poller, err := runtime.NewPoller[armsim.Object](response, client.Pipeline(), nil)
	require.NoError(t, err)
	return func() error {
		_, err := poller.PollUntilDone(t.Context(), &runtime.PollUntilDoneOptions{Frequency: time.Second})
		return err
	}
}

func TestLiveFacts(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	deployed := holdfasttest.NewStack(t, holdfasttest.StartAzure(t), "testdata/stack", holdfasttest.Options{})
	deployed.Apply()
	upgrade := vars{"kubernetes_version": "1.36", "work": vars{"orchestrator_version": "1.36"}}

	for name, c := range map[string]struct {
		change vars
		// obstruct makes Azure refuse the change by the smallest margin. Without clear, the finding's edits are followed.
		obstruct, clear func(*testing.T, *armsim.Server)
		says, code      string
	}{
		"a surge":           {upgrade, leave(family, 12-1), nil, `The surge needs 12 more vCPUs of standardDSv5Family; 11 are left.`, "QuotaExceeded"},
		"no surge":          {upgrade, leave(facts.RegionalVCPUs, 3), nil, "max_unavailable", "QuotaExceeded"},
		"a shared subnet":   {upgrade, leave(subnet, 2), nil, "3 more addresses in the subnet nodes; 2 are left.", "SubnetIsFull"},
		"a rotation":        {vars{"work": vars{"vm_size": "Standard_D8s_v5"}}, leave(family, 71), leave(family, 72), "to 1020 or more", "QuotaExceeded"},
		"a swap":            {vars{"work": vars{"name": "next"}}, leave(family, 23), leave(family, 24), "The swap needs 24 more", "QuotaExceeded"},
		"a zone":            {vars{"work": vars{"zones": []string{"1", "2"}}}, leave(family, 99), nil, "in zone 2", "AvailabilityZoneNotSupported"},
		"a stopped cluster": {vars{"work": vars{"soak": 1}}, power(false), power(true), "az aks start --resource-group rg --name shop", "OperationNotAllowed"},
		"a version": {vars{"kubernetes_version": "1.36.1"}, func(t *testing.T, server *armsim.Server) {
			from := server.Get(cluster).String("properties.currentKubernetesVersion")
			give(t, server, facts.Azure{Upgrades: map[string]facts.Upgrades{cluster: {From: from, To: []string{"1.36.2"}}}})
		}, nil, "Azure does not offer 1.36.1 to this cluster.", "K8sVersionNotSupported"},
		"a lock on the node group": {vars{"work": vars{"node_count": 5}}, func(t *testing.T, server *armsim.Server) {
			require.NoError(t, server.Put(nodeLock, armsim.Object{"properties": armsim.Object{"level": "CanNotDelete"}}))
		}, func(t *testing.T, server *armsim.Server) { require.NoError(t, server.Delete(nodeLock)) }, "az lock delete --ids " + nodeLock, "ScopeLocked"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stack := deployed.Fork(t, c.change)
			c.obstruct(t, stack.Azure.Server)
			planned := stack.Plan().JSON()
			findings := check(t, stack, planned)
			require.Len(t, findings, 1)
			assert.Equal(t, plancheck.SeverityError, findings[0].Severity)
			assert.Contains(t, findings[0].Cause+findings[0].Remedy, c.says)

			// A rotation that fails leaves its temporary pool behind, so the way out starts from a copy.
			mended := stack.Fork(t)
			_, err := stack.ApplyE()
			require.ErrorContains(t, err, c.code)

			if c.clear != nil {
				c.clear(t, mended.Azure.Server)
				assert.Empty(t, check(t, mended, planned))
				mended.Apply()
				return
			}
			follow.Edits(t, mended.Dir, planned, findings[0])
			plan := mended.Plan()
			assert.Empty(t, check(t, mended, plan.JSON()))
			plan.Apply()
		})
	}

	t.Run("warnings and registration", func(t *testing.T) {
		t.Parallel()
		change := vars{"metrics": true, "kubernetes_version": "1.36", "work": vars{"orchestrator_version": "1.36", "max_surge": "1", "soak": 10}}
		stack := deployed.Fork(t, change)
		give(t, stack.Azure.Server, facts.Azure{Providers: map[string]map[string]string{subscription: {"Microsoft.Monitor": "NotRegistered"}}})
		planned := stack.Plan().JSON()
		findings := check(t, stack, planned)
		require.Len(t, findings, 2)
		assert.Contains(t, findings[0].Remedy, "az provider register --wait --namespace Microsoft.Monitor")
		assert.Equal(t, plancheck.SeverityError, findings[0].Severity)
		assert.Contains(t, findings[1].Cause, "which makes 90 minutes, and the timeout is 60.")

		assert.Equal(t, "timeouts[0].update", findings[1].Edits[0].Argument, "azurerm's timeouts are a block")
		follow.Edits(t, stack.Dir, planned, findings[1])
		require.NoError(t, stack.Azure.Delete(subscription+"/providers/Microsoft.Monitor"))
		assert.Empty(t, check(t, stack, stack.Plan().JSON()))
	})

	t.Run("a busy cluster, and a failed one", func(t *testing.T) {
		t.Parallel()
		stack := deployed.Fork(t, upgrade)
		server, plan := stack.Azure.Server, stack.Plan()
		only := func(rule plancheck.Rule) plancheck.Finding {
			findings := check(t, stack, plan.JSON())
			require.Len(t, findings, 1)
			assert.Equal(t, rule, findings[0].Rule)
			assert.Equal(t, plancheck.SeverityError, findings[0].Severity)
			return findings[0]
		}
		held := server.Inject(armsim.Fault{Kind: armsim.HoldOperation, Path: cluster})
		await := resend(t, server, cluster)
		assert.Contains(t, only("cluster-busy").Remedy, "Wait until the operation has ended.")
		held.Clear()
		require.NoError(t, await())
		assert.Empty(t, check(t, stack, plan.JSON()))

		for _, id := range []string{cluster, cluster + "/agentpools/work"} {
			server.Inject(armsim.Fault{Kind: armsim.FailOperation, Method: http.MethodPut, Path: id, Times: 1})
			require.Error(t, resend(t, server, id)())
			require.NoError(t, resend(t, server, after(t, `az resource update --ids (\S+)`, only("cluster-failed")))())
			assert.Empty(t, check(t, stack, plan.JSON()))
		}
		plan.Apply()
	})

	t.Run("a size, a mesh revision and a maximum", func(t *testing.T) {
		t.Parallel()
		work := vars{"name": "next", "vm_size": "Standard_D4s_v6", "node_count": 2, "max_count": 9}
		change := vars{"mesh": []string{"asm-1-29"}, "work": work}
		stack := deployed.Fork(t, change)
		given := leaving(facts.RegionalVCPUs, 11)
		offer := given.Regions[region]
		offer.Mesh = map[string][]string{"asm-1-28": {"1.35"}}
		given.Regions[region] = offer
		give(t, stack.Azure.Server, given)
		findings := check(t, stack, stack.Plan().JSON())
		require.Len(t, findings, 3)

		change["mesh"] = []string{after(t, `revisions that run it: ([\w-]+)`, findings[0])}
		work["vm_size"] = after(t, `as many vCPUs: (\w+)`, findings[1])
		assert.Equal(t, "8", after(t, `max_count = (\d+), the most that fits`, findings[2]))
		stack.SetVars(change)
		follow.Edits(t, stack.Dir, stack.Plan().JSON(), findings[2])
		plan := stack.Plan()
		assert.Empty(t, check(t, stack, plan.JSON()))
		plan.Apply()
	})

	t.Run("a rehearsal", func(t *testing.T) {
		t.Parallel()
		stack := deployed.Fork(t)
		leave(family, 3)(t, stack.Azure.Server)
		rehearse := func(taken *armsim.Snapshot) clitest.Result {
			return clitest.Run(t, string(stack.State()), "rehearse", "testdata/stack", "--state", "-", "--azure", saved(t, taken), "--var", "work={node_count=7}")
		}
		fresh := rehearse(take(t, stack))
		assert.Equal(t, 2, fresh.Code, fresh)
		assert.Contains(t, fresh.Stdout, "The scale-out needs 4 more vCPUs")
		assert.Contains(t, fresh.Stdout, "Additional Required: 4")

		power(false)(t, stack.Azure.Server)
		old := take(t, stack)
		old.ReadAt = old.ReadAt.Add(-30 * 24 * time.Hour)
		stale := rehearse(old)
		assert.Zero(t, stale.Code, stale)
		assert.Contains(t, stale.Stdout, "while the cluster is stopped")
		assert.Contains(t, stale.Stdout, "days ago, so what it shows only warns")
	})

	t.Run("a rehearsal whose old code is past the quota too", func(t *testing.T) {
		t.Parallel()
		stack := deployed.Fork(t)
		leave(family, 3)(t, stack.Azure.Server)
		withNodes := func(count int) string {
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/stack")))
			scratch.Write(t, dir, map[string]string{"terraform.tfvars": fmt.Sprintf("work = { node_count = %d }", count)})
			return dir
		}
		old, taken, cache := withNodes(7), saved(t, take(t, stack)), t.TempDir()
		rehearse := func(count int) clitest.Result {
			return clitest.Run(t, string(stack.State()), "rehearse", withNodes(count), "--from", old, "--cache", cache, "--state", "-", "--azure", taken)
		}
		same := rehearse(7)
		assert.Zero(t, same.Code, same)
		assert.Regexp(t, `(?s)has not brought about.*too little quota`, same.Stdout)

		more := rehearse(8)
		assert.Equal(t, 2, more.Code, more)
		assert.Contains(t, more.Stdout, "The scale-out needs 8 more vCPUs")
	})

	t.Run("an audit", func(t *testing.T) {
		stack := deployed.Fork(t)
		leave(family, 6)(t, stack.Azure.Server)
		fleet, _, err := snapshot.TakeSubscription(t.Context(), clientOf(t, stack.Azure.Server), armsim.DefaultSubscriptionID, snapshot.Options{Parallel: 4})
		require.NoError(t, err)
		// The calendar's own findings must not depend on the day of the test.
		fleet.ReadAt = time.Date(2026, time.December, 1, 0, 0, 0, 0, time.UTC)
		file := saved(t, fleet)
		for _, input := range [][]string{{file}, {"--azure", file}, {"-", "--azure", file}} {
			args := append([]string{"audit", "--on", "2026-12-01"}, input...)
			standing := clitest.Run(t, string(stack.State()), args...)
			assert.Zero(t, standing.Code, standing)
			assert.Contains(t, standing.Stdout, "has too little quota for its next upgrade")

			routed := clitest.Run(t, string(stack.State()), append(args, "--to", "1.36")...)
			assert.Equal(t, 2, routed.Code, routed)
			assert.Regexp(t, `0\. First clear what is in the way.*\n.*work has too little quota for its upgrade \(quota\)\n +1\. Upgrade`, routed.Stdout)
		}
	})
}

func saved(t *testing.T, taken *armsim.Snapshot) string {
	text, err := json.Marshal(taken)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "azure.json")
	require.NoError(t, os.WriteFile(file, text, 0o600))
	return file
}
