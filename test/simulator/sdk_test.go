package simulator_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	aks "github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/containerservice/armcontainerservice/v6"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

// signIn starts a simulator that has the group "rg" and pages of two, and signs in with azidentity.
func signIn(t *testing.T) (*armsim.Server, azcore.TokenCredential) {
	t.Parallel()
	azure, err := armsim.Start(armsim.Options{PageSize: 2})
	require.NoError(t, err)
	t.Cleanup(func() { azure.Close() })
	require.NoError(t, azure.Put(azure.GroupID("rg"), armsim.Object{"location": "westeurope"}))

	env := azure.Env()
	credential, err := azidentity.NewClientSecretCredential(env["ARM_TENANT_ID"], env["ARM_CLIENT_ID"], env["ARM_CLIENT_SECRET"],
		&azidentity.ClientSecretCredentialOptions{ClientOptions: azure.ClientOptions().ClientOptions, DisableInstanceDiscovery: true})
	require.NoError(t, err)
	return azure, credential
}

func wait[T any](poller *runtime.Poller[T], err error) (T, error) {
	if err != nil {
		return *new(T), err
	}
	return poller.PollUntilDone(context.Background(), nil)
}

func pages[T any](t *testing.T, pager *runtime.Pager[T]) []T {
	t.Helper()
	var all []T
	for pager.More() {
		page, err := pager.NextPage(t.Context())
		require.NoError(t, err)
		all = append(all, page)
	}
	return all
}

func requireCode(t *testing.T, err error, code string) {
	t.Helper()
	var refusal *azcore.ResponseError
	require.ErrorAs(t, err, &refusal)
	require.Equal(t, code, refusal.ErrorCode)
}

func TestContainerServiceSDK(t *testing.T) {
	azure, credential := signIn(t)
	factory, err := aks.NewClientFactory(azure.SubscriptionID(), credential, azure.ClientOptions())
	require.NoError(t, err)
	ctx, clusters, pools := t.Context(), factory.NewManagedClustersClient(), factory.NewAgentPoolsClient()

	throttle := azure.Inject(armsim.Fault{Kind: armsim.Throttle, Method: http.MethodPut, Times: 1})
	created, err := wait(clusters.BeginCreateOrUpdate(ctx, "rg", "aks", aks.ManagedCluster{
		Location: new("westeurope"),
		Properties: &aks.ManagedClusterProperties{
			DNSPrefix:         new("aks"),
			AgentPoolProfiles: []*aks.ManagedClusterAgentPoolProfile{{Name: new("system"), Mode: new(aks.AgentPoolModeSystem)}},
		},
	}, nil))
	require.NoError(t, err)
	assert.Equal(t, 1, throttle.Hits())
	assert.Equal(t, "Succeeded", *created.Properties.ProvisioningState)

	_, err = wait(pools.BeginCreateOrUpdate(ctx, "rg", "aks", "work", aks.AgentPool{}, nil))
	require.NoError(t, err)
	azure.Inject(armsim.Fault{Kind: armsim.FailOperation, Times: 1})
	_, err = wait(pools.BeginCreateOrUpdate(ctx, "rg", "aks", "doomed", aks.AgentPool{}, nil))
	requireCode(t, err, "InternalOperationError")
	_, err = wait(pools.BeginDelete(ctx, "rg", "aks", "system", nil))
	requireCode(t, err, "OperationNotAllowed")

	listed := pages(t, pools.NewListPager("rg", "aks", nil))
	require.Len(t, listed, 2)
	assert.Equal(t, "work", *listed[1].Value[0].Name)
	credentials, err := clusters.ListClusterUserCredentials(ctx, "rg", "aks", nil)
	require.NoError(t, err)
	assert.Contains(t, string(credentials.Kubeconfigs[0].Value), *created.Properties.Fqdn)

	_, err = wait(clusters.BeginDelete(ctx, "rg", "aks", nil))
	require.NoError(t, err)
	_, err = clusters.Get(ctx, "rg", "aks", nil)
	requireCode(t, err, "ResourceNotFound")
}

func TestComputeSDK(t *testing.T) {
	azure, credential := signIn(t)
	machines, err := armcompute.NewVirtualMachinesClient(azure.SubscriptionID(), credential, azure.ClientOptions())
	require.NoError(t, err)
	ctx := t.Context()
	machine := func(keyFile string) armcompute.VirtualMachine {
		return armcompute.VirtualMachine{Location: new("westeurope"), Properties: &armcompute.VirtualMachineProperties{
			OSProfile: &armcompute.OSProfile{LinuxConfiguration: &armcompute.LinuxConfiguration{SSH: &armcompute.SSHConfiguration{
				PublicKeys: []*armcompute.SSHPublicKey{{KeyData: new(string(keycorpus.Read(t, keyFile)))}},
			}}},
		}}
	}
	for _, name := range []string{"a", "b", "c"} {
		created, err := wait(machines.BeginCreateOrUpdate(ctx, "rg", name, machine("ok-plain-ed25519.pub"), nil))
		require.NoError(t, err)
		assert.EqualValues(t, 30, *created.Properties.StorageProfile.OSDisk.DiskSizeGB)
	}
	assert.Len(t, pages(t, machines.NewListAllPager(nil)), 2)

	_, err = wait(machines.BeginCreateOrUpdate(ctx, "rg", "a", machine("ok-plain-rsa2048.pub"), nil))
	requireCode(t, err, "PropertyChangeNotAllowed")
	updated, err := wait(machines.BeginUpdate(ctx, "rg", "a", armcompute.VirtualMachineUpdate{Tags: map[string]*string{"team": new("x")}}, nil))
	require.NoError(t, err)
	assert.Equal(t, "x", *updated.Tags["team"])

	_, err = wait(machines.BeginDeallocate(ctx, "rg", "a", nil))
	require.NoError(t, err)
	view, err := machines.InstanceView(ctx, "rg", "a", nil)
	require.NoError(t, err)
	assert.Equal(t, "PowerState/deallocated", *view.Statuses[1].Code)
	_, err = wait(machines.BeginDelete(ctx, "rg", "a", nil))
	require.NoError(t, err)
	assert.Len(t, pages(t, machines.NewListPager("rg", nil)), 1)
}

func TestResourcesSDK(t *testing.T) {
	azure, credential := signIn(t)
	factory, err := armresources.NewClientFactory(azure.SubscriptionID(), credential, azure.ClientOptions())
	require.NoError(t, err)
	ctx, groups, resources := t.Context(), factory.NewResourceGroupsClient(), factory.NewClient()

	azure.Inject(armsim.Fault{Kind: armsim.ServerError, Times: 1})
	azure.Inject(armsim.Fault{Kind: armsim.DropResponse, Times: 1})
	for _, name := range []string{"a", "b"} {
		_, err := groups.CreateOrUpdate(ctx, name, armresources.ResourceGroup{Location: new("West Europe")}, nil)
		require.NoError(t, err)
	}
	assert.Len(t, pages(t, groups.NewListPager(nil)), 2)

	id := azure.GroupID("a") + "/providers/Microsoft.Network/virtualNetworks/vnet"
	_, err = wait(resources.BeginCreateOrUpdateByID(ctx, id, "2024-05-01", armresources.GenericResource{Location: new("westeurope")}, nil))
	require.NoError(t, err)
	assert.Equal(t, id, *pages(t, resources.NewListByResourceGroupPager("a", nil))[0].Value[0].ID)

	_, err = wait(groups.BeginDelete(ctx, "a", nil))
	require.NoError(t, err)
	exists, err := groups.CheckExistence(ctx, "a", nil)
	require.NoError(t, err)
	assert.False(t, exists.Success)
	assert.Nil(t, azure.Get(id))
}
