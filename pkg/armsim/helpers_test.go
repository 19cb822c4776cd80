package armsim_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

type object = armsim.Object

const (
	subscription = "/subscriptions/" + armsim.DefaultSubscriptionID
	group        = subscription + "/resourceGroups/rg"
	inGroup      = group + "/providers/Microsoft."
	cluster      = inGroup + "ContainerService/managedClusters/aks"
	systemPool   = cluster + "/agentPools/system"
	workPool     = cluster + "/agentPools/work"
	machine      = inGroup + "Compute/virtualMachines/vm"
	workspace    = inGroup + "OperationalInsights/workspaces/logs"
	vnet         = inGroup + "Network/virtualNetworks/vnet"

	clusterKey = "properties.linuxProfile.ssh.publicKeys.0.keyData"
	machineKey = "properties.osProfile.linuxConfiguration.ssh.publicKeys.0.keyData"
	firstPool  = "properties.agentPoolProfiles.0."
	network    = "properties.networkProfile."

	issuerOn     = "properties.oidcIssuerProfile.enabled"
	running      = "properties.currentKubernetesVersion"
	isPrivate    = access + "enablePrivateCluster"
	ports        = balancer + "allocatedOutboundPorts"
	poolVersion  = firstPool + "orchestratorVersion"
	plugin       = network + "networkPlugin"
	podRange     = network + "podCidr"
	serviceRange = network + "serviceCidr"
	dataPlane    = network + "networkDataplane"
	notAllowed   = "OperationNotAllowed"
)

// azure is a server with one resource group, and a bare HTTP client for it.
type azure struct {
	*armsim.Server
	t testing.TB
	// header is added to each request.
	header http.Header
}

func start(t testing.TB, options ...armsim.Options) azure {
	t.Helper()
	server, err := armsim.Start(append(options, armsim.Options{})[0])
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	a := azure{Server: server, t: t}
	a.put(group, located(nil))
	return a
}

type response struct {
	status int
	header http.Header
	body   object
}

// code returns the error code from either envelope.
func (r response) code() string { return r.body.String("code") + r.body.String("error.code") }

func (a azure) try(method, target, token string, body []byte) (response, error) {
	if strings.HasPrefix(target, "/") {
		target = a.URL() + target
	}
	if !strings.Contains(target, "?") {
		target += "?api-version=2025-10-01"
	}
	request, err := http.NewRequest(method, target, bytes.NewReader(body))
	if err != nil {
		return response{}, err
	}
	maps.Copy(request.Header, a.header)
	request.Header.Set("Authorization", token)
	answer, err := a.HTTPClient().Do(request)
	if err != nil {
		return response{}, err
	}
	defer answer.Body.Close()
	r := response{status: answer.StatusCode, header: answer.Header}
	if method != http.MethodHead && strings.Contains(r.header.Get("Content-Type"), "json") {
		decoder := json.NewDecoder(answer.Body)
		decoder.UseNumber()
		err = decoder.Decode(&r.body)
	}
	return r, err
}

func (a azure) bearer() string { return "Bearer " + a.Token() }

func (a azure) send(method, target string, body object) response {
	a.t.Helper()
	var text []byte
	if body != nil {
		text = encode(a.t, body)
	}
	r, err := a.try(method, target, a.bearer(), text)
	require.NoError(a.t, err)
	return r
}

// refusal returns the code with which a PUT is refused, or "".
func (a azure) refusal(target string, body object) string {
	a.t.Helper()
	return a.send(http.MethodPut, target, body).code()
}

func (a azure) get(target string) response {
	a.t.Helper()
	return a.send(http.MethodGet, target, nil)
}

// put writes a resource, waits for it, and returns it.
func (a azure) put(target string, body object) object {
	a.t.Helper()
	r := a.send(http.MethodPut, target, body)
	require.Less(a.t, r.status, http.StatusBadRequest, "%v", r.body)
	return a.get(target).body
}

func (a azure) remove(id string) {
	a.t.Helper()
	r := a.send(http.MethodDelete, id, nil)
	require.Less(a.t, r.status, http.StatusBadRequest, "%v", r.body)
	require.Equal(a.t, http.StatusNotFound, a.get(id).status)
}

func encode[T any](t testing.TB, value T) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return text
}

// with returns a copy of body with the paths set.
func with(body, values object) object {
	body = body.Clone()
	for path, value := range values {
		body.Set(path, value)
	}
	return body
}

func located(values object) object { return with(object{"location": "westeurope"}, values) }

func clusterBody(values object) object {
	return with(located(object{
		"identity.type":                "SystemAssigned",
		"properties.dnsPrefix":         "aks",
		"properties.agentPoolProfiles": []object{{"name": "system", "mode": "System", "count": 1, "vmSize": "Standard_D2s_v3"}},
	}), values)
}

func linuxProfile(key string) object {
	return object{"adminUsername": "azureuser", "ssh": object{"publicKeys": []object{{"keyData": key}}}}
}

func poolBody(values object) object {
	return object{"properties": with(object{"count": 1, "vmSize": "Standard_D2s_v3"}, values)}
}

func machineBody(key string) object {
	return located(object{
		"properties.hardwareProfile.vmSize":                      "Standard_D2s_v3",
		"properties.osProfile.adminUsername":                     "azureuser",
		"properties.osProfile.linuxConfiguration.ssh.publicKeys": []object{{"keyData": key}},
	})
}

func key(t testing.TB, name string) string {
	t.Helper()
	return string(keycorpus.Read(t, name))
}

// requireFields compares each path with its value; nil means that the path is absent.
func requireFields(t testing.TB, body, want object) {
	t.Helper()
	for path, value := range want {
		require.JSONEq(t, string(encode(t, value)), string(encode(t, body.Get(path))), path)
	}
}

func names(bodies []object) []string {
	var found []string
	for _, body := range bodies {
		found = append(found, body.String("name"))
	}
	return found
}
