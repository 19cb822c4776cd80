package snapshot_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/azure"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/snapshot"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/seed"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

const (
	group   = "/subscriptions/" + armsim.DefaultSubscriptionID + "/resourceGroups/rg-demo"
	cluster = group + "/providers/Microsoft.ContainerService/managedClusters/demo-aks"
	vault   = group + "/providers/Microsoft.KeyVault/vaults/keys"
)

// production serves a recorded stack, one entry to a page, and returns its state.
func production(t testing.TB, more ...armsim.Object) (*armsim.Server, *tfstate.State) {
	t.Helper()
	return productionOn(t, armsim.Options{PageSize: 1}, more...)
}

func productionOn(t testing.TB, options armsim.Options, more ...armsim.Object) (*armsim.Server, *tfstate.State) {
	t.Helper()
	folder := testenv.Fixture("stacks", "11.5.0-production")
	deployed, err := armsim.ReadSnapshot(folder + "/azure.json")
	require.NoError(t, err)
	state, err := tfstate.Read(folder + "/state.json")
	require.NoError(t, err)
	server, err := armsim.Start(options)
	require.NoError(t, err)
	t.Cleanup(func() { server.Close() })
	deployed.Resources = append(deployed.Resources, more...)
	require.NoError(t, server.Load(deployed))
	return server, state
}

func clientOf(t testing.TB, server *armsim.Server, policies ...policy.Policy) *azure.Client {
	t.Helper()
	options := server.ClientOptions()
	options.PerRetryPolicies = policies
	client, err := azure.New(server.Credential(), *options)
	require.NoError(t, err)
	return client
}

func take(t *testing.T, server *armsim.Server, state *tfstate.State) (*armsim.Snapshot, snapshot.Report) {
	t.Helper()
	taken, report, err := snapshot.Take(t.Context(), clientOf(t, server), state, snapshot.Options{Parallel: 4})
	require.NoError(t, err)
	return taken, report
}

func ids(taken *armsim.Snapshot) (lowered []string) {
	for _, body := range taken.Resources {
		lowered = append(lowered, strings.ToLower(body.ID()))
	}
	return lowered
}

// stateOf takes pairs of a resource type and an id.
func stateOf(pairs ...string) *tfstate.State {
	state := &tfstate.State{}
	for index := 0; index < len(pairs); index += 2 {
		state.Resources = append(state.Resources, tfstate.Resource{
			Address: pairs[index] + ".this", Type: pairs[index], Attributes: map[string]any{"id": pairs[index+1]}})
	}
	return state
}

func TestReadsTheStateWithChildrenAndNothingElse(t *testing.T) {
	window := cluster + "/maintenanceConfigurations/default"
	server, state := production(t, armsim.Object{"id": window}, armsim.Object{"id": vault})
	var last [2]int
	taken, report, err := snapshot.Take(t.Context(), clientOf(t, server), state,
		snapshot.Options{Parallel: 4, Progress: func(done, total int) { last = [2]int{done, total} }})
	require.NoError(t, err)

	assert.Empty(t, report.Findings)
	assert.Len(t, taken.Resources, report.Resources)
	assert.Greater(t, last[0], 10)
	assert.Equal(t, last[1], last[0])
	for _, resource := range state.Resources {
		if id := resource.Text("id"); strings.HasPrefix(id, "/") {
			assert.Contains(t, ids(taken), strings.ToLower(id))
		}
	}
	for _, child := range []string{cluster + "/agentPools/nodepool", window} {
		assert.Contains(t, ids(taken), strings.ToLower(child))
	}
	assert.NotContains(t, ids(taken), strings.ToLower(vault))
	assert.IsIncreasing(t, ids(taken))

	sent := map[string]bool{}
	for _, request := range server.Requests() {
		assert.Equal(t, http.MethodGet, request.Method)
		key := strings.ToLower(request.Path + request.Query.Encode())
		assert.False(t, sent[key], "%s was read twice", key)
		sent[key] = true
	}
}

func TestIDsThatAreNotPlainResourceIDs(t *testing.T) {
	const network = group + "/providers/Microsoft.Network"
	setting := cluster + "/providers/Microsoft.Insights/diagnosticSettings/audit logs"
	nic, rules := network+"/networkInterfaces/nic", network+"/networkSecurityGroups/rules"
	role := "/subscriptions/" + armsim.DefaultSubscriptionID + "/providers/Microsoft.Authorization/roleDefinitions/0b1c2d3e-0000-0000-0000-000000000000"
	server, _ := production(t, armsim.Object{"id": setting}, armsim.Object{"id": vault}, armsim.Object{"id": nic},
		armsim.Object{"id": rules}, armsim.Object{"id": role})

	for _, c := range [][3]string{
		{"azurerm_monitor_diagnostic_setting", cluster + "|audit logs", setting},
		{"azurerm_network_interface_security_group_association", nic + "|" + rules, rules},
		{"azurerm_network_interface_nat_rule_association", nic + "/ipConfigurations/main|" + rules, nic},
		{"azurerm_key_vault_access_policy", vault + "/objectId/1/applicationId/2", vault},
		{"azurerm_role_definition", role + "|" + group, role},
		{"azapi_resource", vault + "?api-version=2023-07-01", vault},
	} {
		taken, report := take(t, server, stateOf(c[0], c[1]))
		assert.Empty(t, report.Findings, c[0])
		assert.Contains(t, ids(taken), strings.ToLower(c[2]), c[0])
	}
}

func TestReportsWhatItCannotCopy(t *testing.T) {
	server, _ := production(t, armsim.Object{"id": vault})
	refuse := func(path string, status int) {
		server.Inject(armsim.Fault{Kind: armsim.Reject, Path: path, Error: &armsim.Error{Status: status, Code: "No", Message: "Not for you."}})
	}
	refuse("/maintenanceConfigurations", http.StatusForbidden)
	refuse(vault, http.StatusBadRequest)
	// Nothing in this state depends on the group itself.
	refuse(group, http.StatusForbidden)

	taken, report := take(t, server, stateOf(
		"azurerm_kubernetes_cluster", cluster,
		"azurerm_kubernetes_cluster_node_pool", cluster+"/agentPools/deleted",
		"azurerm_key_vault", vault,
		"azurerm_key_vault_secret", "https://keys.vault.azure.net/secrets/a/1",
		"azurerm_client_config", "Y2xpZW50",
		"tls_private_key", "53ce"))

	kinds := map[string]snapshot.Kind{}
	for _, finding := range report.Findings {
		kinds[finding.Address] = finding.Kind
	}
	assert.Equal(t, map[string]snapshot.Kind{
		"azurerm_kubernetes_cluster.this":           snapshot.Forbidden,
		"azurerm_kubernetes_cluster_node_pool.this": snapshot.Gone,
		"azurerm_key_vault.this":                    snapshot.Unreadable,
		"azurerm_key_vault_secret.this":             snapshot.Unsupported,
	}, kinds)
	assert.Contains(t, report.Text(), "forbidden: azurerm_kubernetes_cluster.this\n  "+cluster+"/maintenanceConfigurations\n  403 No: Not for you.\n")
	assert.Contains(t, ids(taken), strings.ToLower(cluster))
}

func TestPassingFaultsAreRetriedAndLastingOnesFail(t *testing.T) {
	server, state := production(t)
	whole, _ := take(t, server, state)

	errors := server.Inject(armsim.Fault{Kind: armsim.ServerError, Path: cluster, Times: 3})
	drops := server.Inject(armsim.Fault{Kind: armsim.DropResponse, Path: "/agentPools", Skip: 1, Times: 2})
	again, _ := take(t, server, state)
	again.ReadAt = whole.ReadAt
	assert.Equal(t, whole, again)
	assert.Equal(t, 5, errors.Hits()+drops.Hits())

	server.Inject(armsim.Fault{Kind: armsim.ServerError, Path: cluster})
	_, _, err := snapshot.Take(t.Context(), clientOf(t, server), state, snapshot.Options{Parallel: 4})
	require.ErrorContains(t, err, "demo-aks: 500")
}

func TestStoresNoCredential(t *testing.T) {
	connection := group + "/providers/Microsoft.Network/connections/office"
	server, _ := production(t, armsim.Object{"id": connection, "properties": armsim.Object{"sharedKey": "hunter2"}})
	taken, report := take(t, server, stateOf("azurerm_virtual_network_gateway_connection", connection))
	assert.NotContains(t, fmt.Sprint(taken)+report.Text(), "hunter2")
	assert.Equal(t, []snapshot.Redaction{{ID: connection, Properties: []string{"properties.sharedKey"}}}, report.Redacted)
}

func TestWhatTheStateMarksIsTakenOutAndPutBack(t *testing.T) {
	const app = group + "/providers/Microsoft.ContainerInstance/containerGroups/app"
	variables := []any{map[string]any{"name": "LICENCE", "value": "key=planted-one"}, map[string]any{"name": "PIN", "value": "471"}}
	other := armsim.Object{"id": app + "2", "properties": armsim.Object{"port": "471"}}
	server, _ := production(t, armsim.Object{"id": app, "properties": armsim.Object{"environmentVariables": variables}}, other)
	for _, text := range []string{
		`{"version": 4, "resources": [{"mode": "managed", "type": "azurerm_container_group", "name": "app", "instances": [
			{"attributes": VALUES, "sensitive_attributes": [[{"type": "get_attr", "value": "variables"}]]}, {"index_key": 1, "attributes": {"id": "ID2"}}]}]}`,
		`{"format_version": "1.0", "values": {"root_module": {"resources": [
			{"type": "azurerm_container_group", "name": "app", "values": VALUES, "sensitive_values": {"variables": {"LICENCE": true, "PIN": true}}},
			{"type": "azurerm_container_group", "name": "other", "values": {"id": "ID2"}}]}}}`,
	} {
		text = strings.Replace(text, "VALUES", `{"id": "ID", "variables": {"LICENCE": "planted-one", "PIN": "471"}}`, 1)
		state, err := tfstate.Parse([]byte(strings.ReplaceAll(text, "ID", app)), "the state")
		require.NoError(t, err)
		taken, report := take(t, server, state)
		assert.NotContains(t, fmt.Sprint(taken, snapshot.Dump(server, state)), "planted")
		assert.Equal(t, []snapshot.Redaction{{ID: app, Properties: []string{"properties.environmentVariables[0].value", "properties.environmentVariables[1].value"}}}, report.Redacted)
		assert.Contains(t, fmt.Sprint(seed.Complete(*taken, state)), fmt.Sprint(variables))
	}
}

func TestTheStateStandsInForASecretUnlessAzureHasLostIt(t *testing.T) {
	const secret = vault + "/secrets/db"
	server, _ := production(t, armsim.Object{"id": vault})
	state := stateOf("azurerm_key_vault_secret", "https://keys.vault.azure.net/secrets/db/1")
	state.Resources[0].Attributes["key_vault_id"], state.Resources[0].Attributes["value"] = vault, "from the state"

	taken, report := take(t, server, state)
	require.Len(t, report.Findings, 1)
	assert.Equal(t, snapshot.Gone, report.Findings[0].Kind)
	loaded := *taken
	assert.Len(t, seed.Complete(loaded, state).Resources, len(loaded.Resources))

	// Release 0.1.0 did not ask for secrets, so its snapshots do not say that one is gone.
	loaded.Gone = nil
	completed := seed.Complete(loaded, state).Resources
	require.Len(t, completed, len(loaded.Resources)+1)
	assert.Equal(t, secret, completed[len(loaded.Resources)].ID())
	assert.Equal(t, "from the state", completed[len(loaded.Resources)].String("withheld.versions.1.value"))
}

func TestADumpHoldsNoSecretOfTheState(t *testing.T) {
	site, link := group+"/providers/Microsoft.Web/sites/app", group+"/providers/Microsoft.Network/connections/office"
	state := stateOf("azurerm_linux_web_app", site, "azurerm_virtual_network_gateway_connection", link)
	state.Resources[0].Attributes["app_settings"], state.Resources[1].Attributes["shared_key"] = map[string]any{"A": "hunter2"}, "hunter2"
	server, _ := production(t, seed.Complete(armsim.Snapshot{Resources: []armsim.Object{{"id": site}, {"id": link}}}, state).Resources...)
	require.Contains(t, fmt.Sprint(server.Snapshot()), "hunter2")
	assert.NotContains(t, fmt.Sprint(snapshot.Dump(server, &tfstate.State{})), "hunter2")
}

type beforeRequest func(context.Context)

func (hook beforeRequest) Do(request *policy.Request) (*http.Response, error) {
	hook(request.Raw().Context())
	return request.Next()
}

func TestReadsInParallelUpToTheLimit(t *testing.T) {
	const limit = 3
	server, state := production(t)
	var waiting atomic.Int32
	full := make(chan struct{})
	release := sync.OnceFunc(func() { close(full) })
	// No request goes out until as many as the limit wait together, which one at a time never would.
	gate := beforeRequest(func(ctx context.Context) {
		defer waiting.Add(-1)
		count := waiting.Add(1)
		assert.LessOrEqual(t, count, int32(limit))
		if count == limit {
			release()
		}
		select {
		case <-full:
		case <-ctx.Done():
		}
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, _, err := snapshot.Take(ctx, clientOf(t, server, gate), state, snapshot.Options{Parallel: limit})
	require.NoError(t, err)
}

// BenchmarkRatioSnapshot reads 200 subnets over a link with 20 ms of latency. Its peer is the same
// snapshot, one request at a time.
func BenchmarkRatioSnapshot(b *testing.B) {
	var subnets []armsim.Object
	var pairs []string
	for index := range 200 {
		id := fmt.Sprintf("%s/providers/Microsoft.Network/virtualNetworks/vnet/subnets/s%d", group, index)
		subnets, pairs = append(subnets, armsim.Object{"id": id}), append(pairs, "azurerm_subnet", id)
	}
	server, _ := productionOn(b, armsim.Options{}, subnets...)
	client := clientOf(b, server, beforeRequest(func(context.Context) { time.Sleep(20 * time.Millisecond) }))
	timed := func(parallel int) float64 {
		start := time.Now()
		_, _, err := snapshot.Take(b.Context(), client, stateOf(pairs...), snapshot.Options{Parallel: parallel})
		require.NoError(b, err)
		return time.Since(start).Seconds()
	}
	for b.Loop() {
		b.ReportMetric(timed(16)/timed(1), "x-serial")
	}
}
