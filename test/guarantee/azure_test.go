package guarantee

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
)

const (
	sharedGroup = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg-shared"
	guid        = `"66666666-6666-6666-6666-666666666666"`
	otherGUID   = `"77777777-7777-7777-7777-777777777777"`

	defaultPool = "/agentPools/nodepool"
	workPool    = "/agentPools/work"
)

// id returns, in quotes, the id of a resource that every stack can refer to.
func id(path string) string { return strconv.Quote(sharedGroup + "/providers/Microsoft." + path) }

var (
	nodeSubnet      = id("Network/virtualNetworks/vnet/subnets/nodes")
	otherSubnet     = id("Network/virtualNetworks/vnet/subnets/other")
	userIdentity    = id("ManagedIdentity/userAssignedIdentities/control")
	sharedWorkspace = id("OperationalInsights/workspaces/shared")
	encryptionSet   = id("Compute/diskEncryptionSets/disks")
	reservations    = id("Compute/capacityReservationGroups/reserved")
	hostGroup       = id("Compute/hostGroups/hosts")
	placementGroup  = id("Compute/proximityPlacementGroups/near")
	addressPrefix   = id("Network/publicIPPrefixes/prefix")
	poolSnapshot    = id("ContainerService/snapshots/golden")
)

// shouted spells the resource group of an id in upper case.
func shouted(id string) string { return strings.ReplaceAll(id, "rg-shared", "RG-SHARED") }

// startAzure returns a simulator with the shared resources that the provider looks up.
func startAzure(t *testing.T) *holdfasttest.Azure {
	azure := holdfasttest.StartAzure(t, armsim.Snapshot{Resources: []armsim.Object{{"id": sharedGroup, "location": "westeurope"}}})
	put(t, azure, id("Network/virtualNetworks/vnet"), armsim.Object{})
	for i, subnet := range []string{nodeSubnet, otherSubnet} {
		put(t, azure, subnet, armsim.Object{"properties": armsim.Object{"addressPrefix": fmt.Sprintf("10.1.%d.0/24", i)}})
	}
	put(t, azure, userIdentity, armsim.Object{})
	put(t, azure, sharedWorkspace, armsim.Object{})
	return azure
}

func put(t *testing.T, azure *holdfasttest.Azure, id string, body armsim.Object) {
	body["location"] = "westeurope"
	require.NoError(t, azure.Put(strings.Trim(id, `"`), body))
}

func clusterID(azure *holdfasttest.Azure, group string) string {
	return azure.GroupID(group) + "/providers/Microsoft.ContainerService/managedClusters/demo-aks"
}

func key(t *testing.T, file string) string { return string(keycorpus.Read(t, file)) }

// keyInput sets public_ssh_key to a file of the key corpus.
func keyInput(t *testing.T, file string) string {
	return "public_ssh_key = " + strconv.Quote(key(t, file))
}

func storedKey(text string) drift {
	return operatorSets("", "linuxProfile.ssh.publicKeys", []armsim.Object{{"keyData": text}})
}

func workspaceOf(cluster string) string {
	return strings.Replace(cluster, "ContainerService/managedClusters/demo-aks", "OperationalInsights/workspaces/demo-workspace", 1)
}
