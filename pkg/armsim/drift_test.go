package armsim_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

func TestAutoscale(t *testing.T) {
	a := start(t)
	a.put(cluster, clusterBody(object{firstPool + "enableAutoScaling": true, firstPool + "minCount": 1, firstPool + "maxCount": 5}))
	a.put(workPool, poolBody(nil))

	require.NoError(t, a.Autoscale(systemPool, 4))
	assert.Equal(t, 4, a.get(cluster).body.Int(firstPool+"count"))
	require.ErrorContains(t, a.Autoscale(systemPool, 6), "between 1 and 5")
	require.ErrorContains(t, a.Autoscale(workPool, 2), "not a pool with autoscaling on")
}

func TestAutoUpgrade(t *testing.T) {
	a := start(t)
	a.put(cluster, clusterBody(object{version: "1.33"}))
	a.put(workPool, poolBody(object{"orchestratorVersion": "1.33.1"}))

	require.NoError(t, a.AutoUpgrade(cluster, "1.33.9"))
	requireFields(t, a.Get(cluster), object{version: "1.33", running: "1.33.9", firstPool + "currentOrchestratorVersion": "1.33.9"})
	assert.Equal(t, "1.33.9", a.Get(workPool).String("properties.orchestratorVersion"))

	require.NoError(t, a.AutoUpgrade(cluster, "1.34.1"))
	assert.Equal(t, notAllowed, a.refusal(cluster, clusterBody(object{version: "1.33"})), "the old pin is now a downgrade")
	require.ErrorContains(t, a.AutoUpgrade(cluster, "1.33.9"), "no channel goes back")
	require.ErrorContains(t, a.AutoUpgrade(cluster, "latest"), `"latest"`)
}

func TestAddTagsAndVanish(t *testing.T) {
	a := start(t)
	a.put(cluster, clusterBody(object{"tags.team": "a"}))
	for _, id := range []string{cluster, systemPool} {
		require.NoError(t, a.AddTags(id, map[string]string{"cost.centre": "7"}))
	}
	requireFields(t, a.Get(cluster), object{"tags": object{"team": "a", "cost.centre": "7"}, firstPool + "tags": object{"cost.centre": "7"}})

	require.NoError(t, a.Delete(cluster))
	assert.Equal(t, http.StatusNotFound, a.get(systemPool).status)
	require.ErrorContains(t, a.Delete(cluster), "holds no "+cluster)
	require.ErrorContains(t, a.Delete("aks"), `"aks" is not a resource id`)
}

func TestAnOperatorIsNotRefused(t *testing.T) {
	a := start(t)
	elsewhere := a.GroupID("new") + "/providers/Microsoft.ContainerService/managedClusters/aks"
	require.NoError(t, a.Put(elsewhere, clusterBody(object{"properties.linuxProfile": linuxProfile("not a key")})))
	assert.Equal(t, "westeurope", a.Get(a.GroupID("new")).String("location"))

	require.NoError(t, a.Update(elsewhere, func(body object) {
		body.Delete("properties.linuxProfile")
		body.Set(firstPool+"vmSize", "Standard_D8s_v3")
		body.Set(issuerOn, true)
	}))
	requireFields(t, a.Get(elsewhere), object{"properties.linuxProfile": nil, "properties.nodeResourceGroup": "MC_new_aks_westeurope"})
	assert.NotEmpty(t, a.Get(elsewhere).String("properties.oidcIssuerProfile.issuerURL"))
	assert.Equal(t, "Standard_D8s_v3", a.List("Microsoft.ContainerService/managedClusters/agentPools")[0].String("properties.vmSize"))

	a.Get(elsewhere).Set("location", "moon")
	assert.Equal(t, "westeurope", a.Get(elsewhere).String("location"), "Get returns a copy")
}

func TestBadOptions(t *testing.T) {
	for text, options := range map[string]armsim.Options{
		"VCPUQuota is -1":             {VCPUQuota: -1},
		"PageSize is -1":              {PageSize: -1},
		`KubernetesVersion is "1.34"`: {KubernetesVersion: "1.34"},
		`type name "things"`:          {Types: []armsim.Type{{Name: "things"}}},
	} {
		_, err := armsim.Start(options)
		require.ErrorContains(t, err, text)
	}
}
