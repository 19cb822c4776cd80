package companions

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// replacedBy lists what a real change of each value in values.tf must replace.
var replacedBy = map[string][]string{
	"app_identity":    {`supplied.azurerm_federated_identity_credential.main["app"]`},
	"cluster_subnet":  {`created.azurerm_role_assignment.application_gateway_byo_vnet_network_contributor[0]`, `created.azurerm_role_assignment.network_contributor["vnet-subnet"]`},
	"developers":      {`supplied.azurerm_role_assignment.cluster["developers"]`, `supplied.azurerm_role_assignment.cluster["readers"]`},
	"endpoint_subnet": {`supplied.azurerm_private_endpoint.main["hub"]`},
	"gateway":         {`supplied.azurerm_role_assignment.existing_application_gateway_contributor[0]`, `supplied.azurerm_role_assignment.application_gateway_resource_group_reader[0]`},
	"gateway_subnet":  {`supplied.azurerm_role_assignment.application_gateway_existing_vnet_network_contributor[0]`},
	"listed_subnet":   {`supplied.azurerm_role_assignment.network_contributor_on_subnet["listed"]`},
	"lock_name":       {`created.azurerm_management_lock.main[0]`},
	"pool_subnet":     {`supplied.azurerm_role_assignment.network_contributor["work-vnet-subnet"]`},
	"registry":        {`supplied.azurerm_role_assignment.acr["main"]`},
	"workspace":       {`supplied.azurerm_log_analytics_solution.main[0]`, `supplied.azurerm_monitor_data_collection_rule.dcr[0]`, `supplied.azurerm_monitor_data_collection_rule_association.dcra[0]`},
	"identity": {
		`supplied.azurerm_role_assignment.network_contributor["vnet-subnet"]`,
		`supplied.azurerm_role_assignment.network_contributor["pod-subnet"]`,
		`supplied.azurerm_role_assignment.network_contributor["work-vnet-subnet"]`,
		`supplied.azurerm_role_assignment.network_contributor_on_subnet["listed"]`,
	},
	"metrics_location": {
		`supplied.azurerm_monitor_data_collection_endpoint.prometheus[0]`,
		`supplied.azurerm_monitor_data_collection_rule.prometheus[0]`,
		`supplied.azurerm_monitor_data_collection_rule_association.prometheus[0]`,
		`supplied.azurerm_monitor_alert_prometheus_rule_group.main["kubernetes-recording"]`,
		`supplied.azurerm_monitor_alert_prometheus_rule_group.main["node-recording"]`,
		`supplied.azurerm_monitor_alert_prometheus_rule_group.main["own"]`,
	},
}

// follower matches the resources that have no tracker, because they move with one that has.
var follower = regexp.MustCompile(`_association\.|_rule\.prometheus|_rule_group\.`)

var (
	changeable = slices.Sorted(maps.Keys(replacedBy))
	everyValue = slices.Concat(changeable, []string{"extension", "flux_namespace", "location", "metrics", "node_subnet", "pod_subnet", "resource_group", "workspace_name"})
)

func without(keys []string, dropped ...string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(dropped, key) })
}

// assertReplacesExactly holds a plan to what the changed values must replace, and nothing else.
func assertReplacesExactly(t *testing.T, plan *holdfasttest.Plan, changed []string) {
	t.Helper()
	require.Empty(t, plan.Messages)
	var want, got []string
	for _, key := range changed {
		want = append(want, replacedBy[key]...)
	}
	for _, change := range plan.Changes() {
		if (change.Action == plancheck.Replace || change.Action == plancheck.Delete) && !change.HoldsNothing() {
			got = append(got, strings.TrimPrefix(change.Address, "module."))
		}
	}
	slices.Sort(want)
	assert.ElementsMatch(t, slices.Compact(want), got)
}

func letterCaseReplacesNothing(t *testing.T, stack *holdfasttest.Stack) {
	stack.SetVars(holdfasttest.Vars{"respelled": true})

	assertReplacesExactly(t, stack.Plan(), nil)
}

// The modules' depends_on defers their look-ups in the same plan. One of the values turns out to
// differ, which must stop the apply and still replace nothing.
func unknownValuesReplaceNothing(t *testing.T, stack *holdfasttest.Stack) {
	const address = `azurerm_role_assignment.acr["main"]`
	stack.SetVars(holdfasttest.Vars{"unknown": everyValue, "changed": []string{"registry"}})
	before := stack.Azure.List("Microsoft.Authorization/roleAssignments")

	assertReplacesExactly(t, stack.Plan(), nil)

	output, err := stack.ApplyE()
	require.Error(t, err)
	assert.Equal(t, 1, strings.Count(output, "Error: "), output)
	assert.Contains(t, output, "-replace='module.<name>."+address+"'")
	assert.Equal(t, before, stack.Azure.List("Microsoft.Authorization/roleAssignments"))

	stack.Apply("-replace=module.supplied." + address)
	assert.Contains(t, grants(stack.Azure), "kubelet: AcrPull on rg-new/images")
}

func realChangesReplace(t *testing.T, stack *holdfasttest.Stack) {
	// A lock takes minutes to move, and forbids a rotation. So these two are only planned, the lock on the other engines.
	stack.SetVars(holdfasttest.Vars{"changed": []string{"cluster_subnet"}, "locked": false})
	assert.Equal(t, plancheck.Replace, stack.Plan().Change(`module.created.azurerm_role_assignment.network_contributor["vnet-subnet"]`).Action)

	// The old identity keeps its roles until the cluster has switched.
	const cluster = "azurerm_kubernetes_cluster.main"
	stack.SetVars(holdfasttest.Vars{"changed": []string{"identity"}, "locked": true})
	holdfasttest.AssertStopped(t, stack.Plan(), `the subnet behind "vnet-subnet"`, `_subnet_ids["listed"]`, "-target='module.<name>."+cluster+"'")
	stack.Apply("-target=module.supplied." + cluster)

	changed := without(changeable, "lock_name", "cluster_subnet")
	stack.SetVars(holdfasttest.Vars{"changed": changed, "locked": true})

	plan := stack.Plan()
	assertReplacesExactly(t, plan, changed)
	plan.Apply()

	assert.Subset(t, grants(stack.Azure), []string{
		"kubelet: AcrPull on rg-new/images",
		"new identity: Network Contributor on rg-new/pool",
		"new identity: Network Contributor on rg-shared/nodes",
		"ingress: Contributor on rg-new/gateway",
		"new developers: RBAC Writer on rg-clusters/apps",
	})
	assert.NotContains(t, grants(stack.Azure), "kubelet: AcrPull on rg-shared/images")
	holdfasttest.AssertEmptyPlan(t, stack.Plan())
}

// The trackers rest on how an engine plans unknown values, so one plan has both outcomes.
func trackersWorkOn(engine string) func(*testing.T, *holdfasttest.Stack) {
	return func(t *testing.T, deployed *holdfasttest.Stack) {
		changed := []string{"lock_name", "registry"}
		stack := holdfasttest.NewStack(t, deployed.Azure, stackDir, holdfasttest.Options{
			Engine: testenv.Tool(t, engine),
			State:  deployed.State(),
			Vars:   holdfasttest.Vars{"changed": changed, "unknown": without(everyValue, changed...)},
		})

		assertReplacesExactly(t, stack.Plan(), changed)
	}
}

// A stack that comes from the retired module has no trackers yet.
func untrackedChangeStopsThePlan(t *testing.T, stack *holdfasttest.Stack) {
	trackers := slices.DeleteFunc(strings.Fields(stack.Run("state", "list")), func(address string) bool { return !strings.Contains(address, "_tracker[") })
	stack.Run(append([]string{"state", "rm"}, trackers...)...)

	// A resource that stops the plan hides the lock, which waits for it. So the lock gets a plan of its own.
	hidden := []string{"lock_name"}
	stack.SetVars(holdfasttest.Vars{"changed": without(changeable, hidden...), "locked": false})
	holdfasttest.AssertStopped(t, stack.Plan(), remedies(without(changeable, hidden...))...)

	stack.SetVars(holdfasttest.Vars{"changed": hidden, "locked": true})
	holdfasttest.AssertStopped(t, stack.Plan(), remedies(hidden)...)
}

func foreignIdentityStopsThePlan(t *testing.T, stack *holdfasttest.Stack) {
	const elsewhere = "/subscriptions/99999999-0000-0000-0000-000000000009/resourceGroups/rg-shared" + clusterIdentity
	stack.WriteFile("identity_override.tf", "module \"supplied\" {\n  identity_ids = [\""+elsewhere+"\"]\n}\n")

	holdfasttest.AssertStopped(t, stack.Plan(), "identity_ids[0] is in another subscription")
}

func remedies(changed []string) []string {
	var options []string
	for _, key := range changed {
		for _, address := range replacedBy[key] {
			if _, address, _ := strings.Cut(address, "."); !follower.MatchString(address) {
				options = append(options, "-replace='module.<name>."+address+"'")
			}
		}
	}
	return options
}
