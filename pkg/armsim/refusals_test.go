package armsim_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	version     = "properties.kubernetesVersion"
	assignments = "/providers/Microsoft.Authorization/roleAssignments/"
	definitions = "/providers/Microsoft.Authorization/roleDefinitions"
	acrPull     = "7f951dda-4ed3-4680-a7ca-43fe172d538d"
	immutable   = "PropertyChangeNotAllowed"
)

func assignment(role string) object {
	return object{"properties": object{"principalId": "p", "roleDefinitionId": definitions + "/" + role}}
}

func TestRefusals(t *testing.T) {
	a := start(t)
	deployed := a.put(cluster, clusterBody(object{
		version: "1.33.2", poolVersion: "1.30.1", dataPlane: "cilium",
		"properties.linuxProfile": linuxProfile(key(t, "ok-plain-rsa2048.pub")), issuerOn: true,
	}))
	a.put(workPool, poolBody(nil))
	a.put(machine, machineBody(key(t, "ok-plain-rsa2048.pub")))
	a.put(cluster+assignments+"one", assignment(acrPull))

	edit := func(path string, value any) object { return with(deployed, object{path: value}) }
	withKey := func(name string) object {
		return clusterBody(object{"properties.linuxProfile": linuxProfile(key(t, name))})
	}
	for _, test := range []struct {
		name, id   string
		body       object
		status     int
		code, text string
	}{
		{"missing group", strings.Replace(cluster, "/rg/", "/other/", 1), clusterBody(nil), 404, "ResourceGroupNotFound", "'other'"},
		{"missing parent", cluster + "2/agentPools/work", poolBody(nil), 404, "ParentResourceNotFound", "aks2"},
		{"missing scope", cluster + "2" + assignments + "x", assignment(acrPull), 404, "ResourceNotFound", "aks2"},
		{"no location", workspace, object{}, 400, "LocationRequired", "location"},
		{"another location", cluster, edit("location", "northeurope"), 409, "InvalidResourceLocation", "northeurope"},

		{"DNS prefix", cluster, edit("properties.dnsPrefix", "other"), 400, immutable, "'dnsPrefix'"},
		{"RBAC", cluster, edit("properties.enableRBAC", false), 400, immutable, "'enableRBAC'"},
		{"respelled key", cluster, edit(clusterKey, deployed.String(clusterKey)+"\n"), 400, immutable, "keyData"},
		{"network plugin", cluster, edit(plugin, "kubenet"), 400, immutable, "networkPlugin"},
		{"leaving Cilium", cluster, edit(dataPlane, "azure"), 400, immutable, "networkDataplane"},
		{"going private", cluster, edit(isPrivate, true), 400, immutable, "enablePrivateCluster"},
		{"issuer off", cluster, edit(issuerOn, false), 400, "OIDCIssuerFeatureCannotBeDisabled", "disabled"},
		{"pool size through the cluster", cluster, edit(firstPool+"vmSize", "Standard_D8s_v3"), 400, immutable, "'vmSize'"},
		{"pool size", workPool, poolBody(object{"vmSize": "Standard_D8s_v3"}), 400, immutable, "'vmSize'"},
		{"pool disk", workPool, poolBody(object{"osDiskSizeGB": 50}), 400, immutable, "'osDiskSizeGB'"},
		{"pool pods", workPool, poolBody(object{"maxPods": 50}), 400, immutable, "'maxPods'"},
		{"pool OS", workPool, poolBody(object{"osSKU": "Windows2022"}), 400, immutable, "'osSKU'"},
		{"pool priority", workPool, poolBody(object{"scaleSetPriority": "Spot"}), 400, immutable, "'scaleSetPriority'"},
		{"machine key", machine, machineBody(key(t, "ok-plain-rsa3072.pub")), 409, immutable, "publicKeys"},

		{"truncated key", cluster + "2", withKey("refuse-truncated-rsa.txt"), 400, invalid, "keyData"},
		{"ECDSA key", machine + "2", machineBody(key(t, "ok-plain-ecdsa256.pub")), 400, invalid, "keyData"},
		{"short RSA key", machine + "2", machineBody(key(t, "ok-plain-rsa1024.pub")), 400, invalid, "2048"},
		{"no key", cluster + "2", clusterBody(object{"properties.linuxProfile.adminUsername": "a"}), 400, invalid, "needs a key"},
		{"user name", cluster + "2", clusterBody(object{"properties.linuxProfile.adminUsername": "1"}), 400, invalid, "adminUsername"},
		{"cluster name", cluster + "-", clusterBody(nil), 400, invalid, "name"},
		{"bad DNS prefix", cluster + "2", clusterBody(object{"properties.dnsPrefix": "a_b"}), 400, invalid, "dnsPrefix"},
		{"node group name", cluster + strings.Repeat("x", 60), with(clusterBody(nil), object{"location": "australiasoutheast"}), 400, invalid, "nodeResourceGroup"},
		{"pool name", cluster + "/agentPools/Big-Pool", poolBody(nil), 400, invalid, "agentPoolProfile.name"},
		{"Windows pool name", cluster + "/agentPools/windows", poolBody(object{"osType": "Windows"}), 400, invalid, "6 for Windows"},

		{"not a version", cluster, edit(version, "v1.34"), 400, invalid, "kubernetesVersion"},
		{"skipped minor", cluster, edit(version, "1.35"), 400, notAllowed, "Upgrading Kubernetes version 1.33.2 to 1.35.6"},
		{"downgrade by a patch", cluster, edit(version, "1.33.1"), 400, notAllowed, "Downgrading"},
		{"pool downgrade", workPool, poolBody(object{"orchestratorVersion": "1.32"}), 400, notAllowed, "Downgrading"},
		{"pool ahead", workPool, poolBody(object{"orchestratorVersion": "1.33.3"}), 400, "NodePoolMcVersionIncompatible", "1.33.3"},
		{"pool left behind", cluster, edit(version, "1.34"), 400, "NodePoolMcVersionIncompatible", "1.30.1"},

		{"no system pool", cluster + "2", clusterBody(object{firstPool + "mode": "User"}), 400, "MustDefineAtLeastOneSystemPool", "system pool"},
		{"deleting the last system pool", systemPool, nil, 400, notAllowed, "at least one system"},
		{"demoting it", systemPool, poolBody(object{"mode": "User"}), 400, notAllowed, "at least one system"},
		{"tainting it", systemPool, poolBody(object{"nodeTaints": []string{"a=b:NoSchedule"}}), 400, "SystemPoolHasRestrictedTaint", "a=b"},
		{"a new pool through the cluster", cluster, edit(firstPool+"name", "fresh"), 400, "BadRequest", "'fresh'"},

		{"duplicate assignment", cluster + assignments + "two", assignment(strings.ToUpper(acrPull)), 409, "RoleAssignmentExists", "already exists"},
		{"edited assignment", cluster + assignments + "one", assignment("other"), 400, "RoleAssignmentUpdateNotPermitted", "not allowed"},
		{"assignment to nobody", cluster + assignments + "x", object{}, 400, "InvalidPrincipalId", "principal"},
		{"assignment of nothing", cluster + assignments + "x", assignment(""), 400, "InvalidRoleDefinitionId", "role"},
		{"lock level", cluster + "/providers/Microsoft.Authorization/locks/x", object{}, 400, "InvalidLockLevel", "ReadOnly"},
	} {
		t.Run(test.name, func(t *testing.T) {
			azure{Server: a.Server, t: t}.requireRefused(test.id, test.body, test.status, test.code, test.text)
		})
	}
}

// requireRefused writes body, or deletes the resource if that is nil.
func (a azure) requireRefused(id string, body object, status int, code, text string) {
	a.t.Helper()
	before, method := a.Snapshot(), http.MethodPut
	if body == nil {
		method = http.MethodDelete
	}
	r := a.send(method, id, body)
	assert.Equal(a.t, status, r.status)
	assert.Equal(a.t, code, r.code())
	assert.Contains(a.t, r.body.String("message")+r.body.String("error.message"), text)
	require.Equal(a.t, before, a.Snapshot(), "a refused write must change nothing")
}

func TestChangesThatAzureAllows(t *testing.T) {
	a := start(t)
	a.put(cluster, clusterBody(object{
		version: "1.32.3", plugin: "kubenet", "properties.linuxProfile": linuxProfile(key(t, "ok-plain-rsa2048.pub")),
	}))
	step := func(values object) object { return a.put(cluster, with(a.Get(cluster), values)) }

	requireFields(t, step(object{version: "1.32"}), object{running: "1.32.3"})
	requireFields(t, step(object{version: "1.33"}), object{
		running: "1.33.5", firstPool + "currentOrchestratorVersion": "1.32.3",
	})
	requireFields(t, a.put(systemPool, poolBody(object{"orchestratorVersion": "1.33", "osSKU": "AzureLinux"})), object{
		"properties.currentOrchestratorVersion": "1.33.5", "properties.mode": "System",
	})
	step(object{version: "1.35", "properties.supportPlan": "AKSLongTermSupport", "sku.tier": "Premium"})
	step(object{plugin: "azure", network + "networkPluginMode": "overlay"})
	step(object{dataPlane: "cilium", "location": "West Europe", "properties.dnsPrefix": "AKS"})
	assert.NotEmpty(t, step(object{issuerOn: true}).String("properties.oidcIssuerProfile.issuerURL"))

	rotated := key(t, "ok-plain-rsa3072.pub")
	assert.Equal(t, rotated, a.put(cluster+"?api-version=2025-09-02-preview", with(a.Get(cluster), object{clusterKey: rotated})).String(clusterKey))

	a.put(workPool, poolBody(object{"mode": "System", "nodeTaints": []string{"CriticalAddonsOnly=true:NoSchedule"}}))
	a.remove(systemPool)
}

func TestOnlyAKSSendsBareErrors(t *testing.T) {
	a := start(t)
	requireFields(t, a.send(http.MethodPut, cluster+"-", clusterBody(nil)).body, object{"code": "InvalidParameter", "target": "name", "error": nil})
	requireFields(t, a.get(cluster).body, object{"error.code": "ResourceNotFound", "code": nil})
	requireFields(t, a.send(http.MethodPut, machine, machineBody("junk")).body, object{"error.target": "linuxConfiguration.ssh.publicKeys.keyData"})
}

func TestLocks(t *testing.T) {
	const locks = "/providers/Microsoft.Authorization/locks/keep"
	a := start(t)
	a.put(cluster, clusterBody(nil))
	a.put(cluster+locks, object{"properties": object{"level": "CanNotDelete"}})
	a.put(workPool, poolBody(nil))
	for _, id := range []string{group, cluster, workPool} {
		a.requireRefused(id, nil, http.StatusConflict, "ScopeLocked", "remove the lock")
	}
	a.remove(cluster + locks)

	a.put(group+locks, object{"properties": object{"level": "ReadOnly"}})
	assert.Equal(t, "ScopeLocked", a.refusal(workPool, poolBody(nil)))
	assert.Equal(t, "ScopeLocked", a.send(http.MethodPost, cluster+"/listClusterUserCredential", nil).code())
	a.remove(group + locks)
	a.remove(group)
	assert.Empty(t, a.Snapshot().Resources)
}

func TestOtherRefusals(t *testing.T) {
	a := start(t)
	a.put(nic, located(nil))
	a.put(machine, with(machineBody(key(t, "ok-plain-ed25519.pub")), object{"properties.networkProfile.networkInterfaces": []object{{"id": nic}}}))
	assert.Equal(t, "NicInUse", a.send(http.MethodDelete, nic, nil).code())
	a.remove(machine)
	a.remove(nic)

	a.put(cluster, clusterBody(object{"properties.disableLocalAccounts": true}))
	assert.Equal(t, http.StatusBadRequest, a.send(http.MethodPost, cluster+"/listClusterAdminCredential", nil).status)
	assert.Equal(t, "MissingApiVersionParameter", a.get(cluster+"?x=y").code())
}

func TestRoles(t *testing.T) {
	a := start(t)
	byName := func(name string) response {
		return a.get(group + definitions + "?api-version=2022-04-01&$filter=" + url.QueryEscape("roleName eq '"+name+"'"))
	}
	requireFields(t, byName("AcrPull").body, object{"value.0.id": subscription + definitions + "/" + acrPull, "value.1": nil})
	assert.Equal(t, http.StatusNotImplemented, byName("Custom").status, "a role that may exist is not denied")
	a.load(object{"id": definitions + "/abc", "properties": object{"roleName": "Custom"}})
	assert.Equal(t, "abc", byName("Custom").body.String("value.0.name"))

	outside := subscription + "/resourceGroups/shared/providers/Microsoft.ContainerRegistry/registries/acr"
	assert.Equal(t, outside, a.put(outside+assignments+"x", assignment("def")).String("properties.scope"), "a scope outside the snapshot")
	assert.Equal(t, http.StatusNotImplemented, a.get(outside+definitions+"/def").status)
	assert.Equal(t, http.StatusNotFound, a.get(outside+definitions+"/unassigned").status)

	assert.Len(t, a.get(subscription+assignments).body.Objects("value"), 1)
	assert.Empty(t, a.get(subscription+assignments+"?api-version=2022-04-01&$filter=atScope()").body.Objects("value"))
}
