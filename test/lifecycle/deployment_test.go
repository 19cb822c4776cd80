package lifecycle

import (
	"maps"
	"net/http"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/containerservice/armcontainerservice/v6"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/major"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
)

const (
	group          = "rg-demo"
	clusterAddress = "module.aks.azurerm_kubernetes_cluster.main"
	clusterType    = "Microsoft.ContainerService/managedClusters"
)

type inputs = map[string]any

// A deployment is a stack that calls the module as "aks".
type deployment struct {
	*holdfasttest.Stack
	t      *testing.T
	inputs inputs
}

func deploy(t *testing.T, values inputs) deployment {
	azure := holdfasttest.StartAzure(t)
	require.NoError(t, azure.Put(azure.GroupID(group), armsim.Object{"location": "westeurope"}))
	values["resource_group_name"], values["location"] = group, "westeurope"
	stack := holdfasttest.NewStack(t, azure, "", holdfasttest.Options{Env: major.Chosen(t).Env, Files: map[string]string{"main.tf": recorded.Main(t, values)}})
	stack.Apply()
	return deployment{stack, t, values}
}

// run gives a parallel subtest a copy of the deployment as it is now.
func (d deployment) run(name string, test func(*testing.T, deployment)) {
	d.t.Run(name, func(t *testing.T) {
		fork := deployment{d.Fork(t), t, maps.Clone(d.inputs)}
		t.Parallel()
		test(t, fork)
	})
}

func (d deployment) edit(changed inputs) {
	maps.Copy(d.inputs, changed)
	d.WriteFile("main.tf", recorded.Main(d.t, d.inputs))
}

func (d deployment) outputs() map[string]any { return d.Outputs()["aks"].(map[string]any) }

// cluster reads the cluster back with Azure's own client.
func (d deployment) cluster(name string) armcontainerservice.ManagedCluster {
	client, err := armcontainerservice.NewManagedClustersClient(d.Azure.SubscriptionID(), d.Azure.Credential(), d.Azure.ClientOptions())
	require.NoError(d.t, err)
	response, err := client.Get(d.t.Context(), group, name, nil)
	require.NoError(d.t, err)
	return response.ManagedCluster
}

func (d deployment) deletions() []string {
	var paths []string
	for _, request := range d.Azure.Writes() {
		if request.Method == http.MethodDelete {
			paths = append(paths, request.Path)
		}
	}
	return paths
}
