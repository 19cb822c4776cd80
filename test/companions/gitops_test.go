package companions

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/concurrently"
)

const (
	apps          = `module.aks.azurerm_kubernetes_flux_configuration.main["apps"]`
	tools         = `module.aks.azurerm_kubernetes_flux_configuration.main["tools"]`
	fluxExtension = `module.aks.azurerm_kubernetes_cluster_extension.main["flux"]`
	daprExtension = `module.aks.azurerm_kubernetes_cluster_extension.main["dapr"]`
)

// prunes says whether each kustomization of a configuration has garbage collection.
type prunes = map[string]bool

// flux sets the configuration that prunes, under any key, beside one that does not.
func flux(key string, kustomizations prunes) holdfasttest.Vars {
	return holdfasttest.Vars{"flux": map[string]prunes{key: kustomizations, "tools": {"all": false}}}
}

// These companions need no role assignment or lock, so their stack applies in seconds.
func TestCompanionsThatKeepWhatIsDeployed(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	azure := holdfasttest.StartAzure(t)
	require.NoError(t, azure.Put(azure.GroupID("rg"), armsim.Object{"location": "westeurope"}))
	deployed := holdfasttest.NewStack(t, azure, "testdata/gitops", holdfasttest.Options{})
	deployed.Apply()

	subtests := map[string]func(*testing.T){}
	for name, test := range map[string]func(*testing.T, *holdfasttest.Stack){
		"a move keeps the workloads":             moveKeepsTheWorkloads,
		"a rename keeps the workloads":           renameKeepsTheWorkloads,
		"adding and removing just work":          addingAndRemovingJustWork,
		"taints stop":                            taintsStop,
		"what is gone comes back":                whatIsGoneComesBack,
		"an unrecorded stack keeps what it has":  unrecordedStackKeepsWhatItHas,
		"an extension is updated in place":       extensionIsUpdatedInPlace,
		"VNet integration takes no new endpoint": vnetIntegrationTakesNoNewEndpoint,
	} {
		subtests[name] = func(t *testing.T) { test(t, deployed.Fork(t)) }
	}
	concurrently.Run(t, subtests)
}

// printedReplacements returns the -replace options in a stopped plan's messages.
func printedReplacements(t *testing.T, plan *holdfasttest.Plan) []string {
	t.Helper()
	var options []string
	for _, match := range regexp.MustCompile(`-replace='module\.<name>([^']+)'`).FindAllStringSubmatch(strings.Join(plan.Messages, "\n"), -1) {
		options = append(options, "-replace=module.aks"+match[1])
	}
	require.NotEmpty(t, options, plan.Messages)
	return options
}

func configurationID(stack *holdfasttest.Stack, kind, name string) string {
	return stack.Azure.GroupID("rg") + "/providers/Microsoft.ContainerService/managedClusters/gitops-aks/providers/Microsoft.KubernetesConfiguration/" + kind + "/" + name
}

// applyWithoutPruning follows the first step of each message, and sees that it reached Azure.
func applyWithoutPruning(t *testing.T, stack *holdfasttest.Stack) {
	t.Helper()
	stack.SetVars(flux("apps", prunes{"web": false}))
	stack.Azure.ClearRequests()
	stack.Apply()
	for _, write := range stack.Azure.Writes() {
		require.NotEqual(t, http.MethodDelete, write.Method, write)
	}
	require.False(t, stack.Azure.Get(configurationID(stack, "fluxConfigurations", "apps")).Bool("properties.kustomizations.web.prune"))
}

func moveKeepsTheWorkloads(t *testing.T, stack *holdfasttest.Stack) {
	require.True(t, stack.Azure.Get(configurationID(stack, "fluxConfigurations", "apps")).Bool("properties.kustomizations.web.prune"))
	stack.SetVars(holdfasttest.Vars{"namespace": "team"})
	stopped := stack.Plan("-target=" + apps)
	holdfasttest.AssertStopped(t, stopped, "To keep them, set namespace and scope back")
	replace := printedReplacements(t, stopped)

	stack.SetVars(flux("apps", prunes{"web": false}))
	holdfasttest.AssertStopped(t, stack.Plan(append(replace, "-target="+apps)...), "or had it until this edit")

	stack.SetVars(holdfasttest.Vars{"namespace": "apps"})
	applyWithoutPruning(t, stack)
	stack.SetVars(holdfasttest.Vars{"namespace": "team"})
	stack.Apply(append(replace, "-replace="+fluxExtension)...)
	assert.Equal(t, "team", stack.Azure.Get(configurationID(stack, "fluxConfigurations", "apps")).String("properties.namespace"))
	holdfasttest.AssertEmptyPlan(t, stack.Plan())
}

func renameKeepsTheWorkloads(t *testing.T, stack *holdfasttest.Stack) {
	for _, renamed := range []holdfasttest.Vars{
		flux("shop", prunes{"web": true}),
		flux("apps", prunes{"site": false}),
		flux("apps", prunes{"front": true, "back": true}),
	} {
		stack.SetVars(renamed)
		holdfasttest.AssertStopped(t, stack.Plan("-target=module.aks.azurerm_kubernetes_flux_configuration.main"), "A rename would delete the workloads")
	}

	applyWithoutPruning(t, stack)
	stack.SetVars(flux("shop", prunes{"web": true}))
	stack.Apply()
	holdfasttest.AssertEmptyPlan(t, stack.Plan())
}

func addingAndRemovingJustWork(t *testing.T, stack *holdfasttest.Stack) {
	stack.SetVars(holdfasttest.Vars{"flux": map[string]prunes{"apps": {"web": true, "jobs": true}, "shop": {"all": true}, "utilities": {"all": false}}})
	assert.Empty(t, stack.Plan().Messages)

	stack.SetVars(holdfasttest.Vars{"flux": map[string]prunes{"tools": {"all": false}}})
	assert.Equal(t, plancheck.Delete, stack.Plan().Change(apps).Action)
}

func taintsStop(t *testing.T, stack *holdfasttest.Stack) {
	for _, address := range []string{apps, fluxExtension} {
		stack.Run("taint", address)
		holdfasttest.AssertStopped(t, stack.Plan("-target="+address), "terraform untaint '"+strings.Replace(address, "aks", "<name>", 1)+"'")
		stack.Run("untaint", address)
	}
	holdfasttest.AssertEmptyPlan(t, stack.Plan())
	assert.Empty(t, stack.Plan("-replace="+tools).Messages, "this one does not prune")
}

func whatIsGoneComesBack(t *testing.T, stack *holdfasttest.Stack) {
	require.NoError(t, stack.Azure.Delete(configurationID(stack, "fluxConfigurations", "apps")))
	require.NoError(t, stack.Azure.Delete(configurationID(stack, "extensions", "flux")))
	replace := printedReplacements(t, stack.Plan())
	stack.Apply(append(replace, printedReplacements(t, stack.Plan(replace...))...)...)
	holdfasttest.AssertEmptyPlan(t, stack.Plan())
}

// As after release 0.2.0, there are no Flux records, no mark on the endpoint and no rules by workload.
func unrecordedStackKeepsWhatItHas(t *testing.T, stack *holdfasttest.Stack) {
	const rules = `module.aks.azurerm_monitor_alert_prometheus_rule_group.main["kubernetes-recording"]`
	const endpoint = "module.aks.azurerm_monitor_data_collection_endpoint.prometheus[0]"
	require.Len(t, stack.Azure.List("Microsoft.AlertsManagement/prometheusRuleGroups")[0].Objects("properties.rules"), 19)
	stack.Run("state", "rm", "module.aks.terraform_data.flux_record", endpoint)
	stack.WriteFile("import.tf", fmt.Sprintf("import {\n  to = %s\n  id = %q\n}\n", endpoint, stack.Azure.List("Microsoft.Insights/dataCollectionEndpoints")[0].ID()))
	group := stack.Azure.GroupID("rg") + "/providers/Microsoft.AlertsManagement/prometheusRuleGroups/gitops-aks-kubernetes-recording"
	require.NoError(t, stack.Azure.Update(group, func(body armsim.Object) { body.Set("properties.rules", body.Objects("properties.rules")[:15]) }))

	stack.SetVars(flux("shop", prunes{"web": false}))
	holdfasttest.AssertStopped(t, stack.Plan(), "First apply with flux_configurations as it is deployed")
	stack.SetVars(flux("apps", prunes{"site": true}))
	assert.Len(t, stack.Plan().Report().ByRule(plancheck.RuleChildDeleted), 1, "the module cannot see this rename yet, but check does")

	stack.SetVars(flux("apps", prunes{"web": true}))
	stack.Azure.ClearRequests()
	stack.Apply()
	assert.Empty(t, stack.Azure.Writes())

	stack.SetVars(holdfasttest.Vars{"workload_rules": true})
	assert.Equal(t, plancheck.Update, stack.Plan().Change(rules).Action)
}

func extensionIsUpdatedInPlace(t *testing.T, stack *holdfasttest.Stack) {
	const update = "az k8s-extension update --cluster-type managedClusters --resource-group 'rg' --cluster-name 'gitops-aks' --name 'dapr' "
	setVersion := func(version string) {
		require.NoError(t, stack.Azure.Update(configurationID(stack, "extensions", "dapr"), func(body armsim.Object) { body.Set("properties.version", version) }))
	}
	assertKept := func() {
		plan := stack.Plan()
		assert.Equal(t, plancheck.NoOp, plan.Change(daprExtension).Action)
		assert.NotContains(t, strings.Join(plan.Warnings, "\n"), update)
	}

	stack.SetVars(holdfasttest.Vars{"dapr": map[string]string{"type": "Microsoft.Dapr", "version": "1.15.0"}})
	holdfasttest.AssertStopped(t, stack.Plan("-target="+daprExtension), update+"--auto-upgrade false --version '1.15.0'")
	setVersion("1.15.0")
	assertKept()

	stack.SetVars(holdfasttest.Vars{"dapr": map[string]string{"type": "Microsoft.Dapr"}})
	assert.Contains(t, strings.Join(stack.Plan().Warnings, "\n"), update+"--auto-upgrade true")
	setVersion("")
	assertKept()

	stack.SetVars(holdfasttest.Vars{"dapr": map[string]string{"type": "Microsoft.Dapr", "release_namespace": "sidecars"}})
	stack.Apply(printedReplacements(t, stack.Plan())...)
	holdfasttest.AssertEmptyPlan(t, stack.Plan())
}

func vnetIntegrationTakesNoNewEndpoint(t *testing.T, stack *holdfasttest.Stack) {
	stack.SetVars(holdfasttest.Vars{"vnet_integration": true, "endpoints": []string{"hub", "office"}})
	plan := stack.Plan()
	holdfasttest.AssertStopped(t, plan, `private_endpoints["office"] cannot connect`)
	assert.Len(t, plan.Messages, 1, "the deployed endpoint may stay")

	stack.SetVars(holdfasttest.Vars{"endpoints": []string{"hub"}})
	holdfasttest.AssertNoReplacement(t, stack.Plan())
}
