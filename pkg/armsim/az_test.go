package armsim_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	identities       = inGroup + "ManagedIdentity/userAssignedIdentities/"
	control, kubelet = identities + "control", identities + "kubelet"
	assignIdentities = "--enable-managed-identity --assign-identity " + control + " --assign-kubelet-identity " + kubelet
)

func (a azure) az(flags string) error {
	return a.AzAKSUpdate(strings.Fields("--resource-group rg --name aks " + flags)...)
}

func TestAnOperatorChangesAClusterInPlace(t *testing.T) {
	a := start(t)
	a.put(cluster, clusterBody(object{
		network + "networkPolicy": "calico", network + "loadBalancerSku": "basic",
		network + "podCidrs": []string{"10.244.0.0/18", "fd12::/64"},
	}))
	require.NoError(t, a.az("--network-policy none"))
	require.NoError(t, a.az("--pod-cidr 10.244.0.0/16"))
	require.NoError(t, a.az("--load-balancer-sku=Standard"))
	require.NoError(t, a.az(assignIdentities+" --yes"))
	requireFields(t, a.Get(cluster), object{
		network + "networkPolicy": "none", network + "podCidrs": []string{"10.244.0.0/16", "fd12::/64"},
		network + "loadBalancerSku": "standard", network + "loadBalancerProfile.managedOutboundIPs.count": 1,
		"identity.type": "UserAssigned", "properties.identityProfile.kubeletidentity.resourceId": kubelet,
	})

	for flags, text := range map[string]string{
		"--pod-cidr 10.244.0.0/17":  "'networkProfile.podCidr' is not allowed",
		"--pod-cidr 10.246.0.0/15":  "'networkProfile.podCidr' is not allowed",
		"--load-balancer-sku basic": "'networkProfile.loadBalancerSku' is not allowed",
		"--assign-identity x":       "needs --enable-managed-identity",
		"--name other":              "holds no",
		"--name=":                   "are required",
		"--tier free":               "not defined: -tier",
		"none":                      `"none" is not a flag`,
	} {
		require.ErrorContains(t, a.az(flags), text, flags)
	}
}

func TestAPoolThatNamesNoSubnetGetsTheClusters(t *testing.T) {
	a := start(t)
	a.put(cluster, clusterBody(object{firstPool + "vnetSubnetID": vnet + "/subnets/a"}))
	assert.Equal(t, vnet+"/subnets/b", a.put(workPool+"2", poolBody(object{"vnetSubnetID": vnet + "/subnets/b"})).String("properties.vnetSubnetID"))
	assert.Equal(t, vnet+"/subnets/a", a.put(workPool, poolBody(nil)).String("properties.vnetSubnetID"))

	a.put(cluster+"2", clusterBody(nil))
	assert.Nil(t, a.put(cluster+"2/agentPools/work", poolBody(nil)).Get("properties.vnetSubnetID"), "AKS's own network is not shown")
}

func TestThePatchChannelWritesTheFullVersion(t *testing.T) {
	a := start(t)
	sent := clusterBody(object{version: "1.33", "properties.autoUpgradeProfile.upgradeChannel": "patch"})
	a.put(cluster, sent)
	require.NoError(t, a.AutoUpgrade(cluster, "1.33.6"))
	requireFields(t, a.Get(cluster), object{version: "1.33.6", poolVersion: "1.33.6"})
	requireFields(t, a.put(cluster, sent), object{version: "1.33", running: "1.33.6"})
}
