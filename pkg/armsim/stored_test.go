package armsim_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

const (
	bus      = inGroup + "ServiceBus/namespaces/bus"
	busQueue = bus + "/queues/default"
)

func storing(t *testing.T) azure { return start(t, armsim.Options{StoreUnknownTypes: true}) }

func TestStoredTypesAreAnOption(t *testing.T) {
	t.Parallel()
	require.Equal(t, armsim.CodeNotSimulated, start(t).refusal(bus, located(nil)))

	a := storing(t)
	require.Equal(t, "ResourceNotFound", a.get(bus).code())
	require.Equal(t, "ParentResourceNotFound", a.refusal(busQueue, object{}))
	requireFields(t, a.put(bus, located(object{"properties.anything": 1})), object{
		"id": bus, "name": "bus", "type": "Microsoft.ServiceBus/namespaces",
		"properties.anything": 1, "properties.provisioningState": "Succeeded",
	})
	require.Equal(t, http.StatusNotFound, a.get(busQueue).status, "a child is no setting for being named default")
	a.put(busQueue, object{})
	require.Equal(t, http.StatusOK, a.get(bus+"/networkRuleSets/default").status)
	require.Equal(t, []string{"default"}, names(a.get(bus+"/queues").body.Objects("value")))
	require.Equal(t, object{"value": []any{}}, a.get(bus+"/topics?api-version=1&$filter=any").body)
	require.Equal(t, []string{bus, busQueue}, a.StoredOnly())
	for _, write := range a.Writes() {
		require.Equal(t, write.Path != group, write.Echoed, write.Path)
	}

	a.remove(bus)
	require.Empty(t, a.StoredOnly())
	require.Equal(t, http.StatusNotFound, a.get(bus+"/networkRuleSets/default").status)
	require.Empty(t, a.Unsimulated())
}

func TestStoredTypesAnswerWithTheStatusOfTheirSpecification(t *testing.T) {
	t.Parallel()
	a := storing(t)
	for name, want := range map[string][3]int{
		"ServiceBus/namespaces":        {200, 200, 204},
		"EventGrid/eventSubscriptions": {201, 201, 204},
		"Consumption/budgets":          {200, 200, 200},
		"Chaos/experiments":            {200, 202, 202},
	} {
		id := group + "/providers/Microsoft." + name + "/one"
		var got [3]int
		for i, method := range []string{http.MethodPut, http.MethodPatch, http.MethodDelete} {
			answer := a.send(method, id, located(nil))
			if got[i] = answer.status; method != http.MethodDelete {
				require.Equal(t, "Succeeded", a.get(answer.header.Get("Azure-AsyncOperation")).body.String("status"))
			}
		}
		require.Equal(t, want, got, name)
	}
}

func TestStoredTypesCanFail(t *testing.T) {
	t.Parallel()
	a := storing(t)
	a.Inject(armsim.Fault{Kind: armsim.FailOperation, Path: bus})
	answer := a.send(http.MethodPut, bus, located(nil))
	require.Equal(t, "Failed", a.get(answer.header.Get("Azure-AsyncOperation")).body.String("status"))
}

func TestStoredTypesHaveKeysAndNameChecks(t *testing.T) {
	t.Parallel()
	a := storing(t)
	available := func() bool {
		return a.send(http.MethodPost, subscription+"/providers/Microsoft.ServiceBus/checkNameAvailability",
			object{"name": "BUS", "type": "Microsoft.ServiceBus/namespaces"}).body.Bool("nameAvailable")
	}
	require.True(t, available())
	require.Equal(t, http.StatusNotFound, a.send(http.MethodPost, bus+"/listKeys", nil).status)
	a.put(bus, located(nil))
	require.False(t, available())
	keys := a.send(http.MethodPost, bus+"/listKeys", nil).body
	require.NotEqual(t, keys["primaryKey"], keys["secondaryKey"])
	require.Equal(t, keys, a.send(http.MethodPost, bus+"/listKeys", nil).body)
}

func TestStoringMakesUpNoAnswerThatOnlyAzureHas(t *testing.T) {
	t.Parallel()
	a := storing(t)
	a.put(workspace, located(nil))
	require.Equal(t, armsim.CodeNotSimulated, a.send(http.MethodPost, workspace+"/purge", nil).code())
	require.Equal(t, armsim.CodeNotSimulated, a.get(subscription+"/providers/Microsoft.Compute/locations/westeurope/vmSizes").code())
}
