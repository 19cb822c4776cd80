package simulator_test

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
)

func timed(total *time.Duration, work func()) {
	start := time.Now()
	work()
	*total += time.Since(start)
}

func fetch(b *testing.B, client *http.Client, url, token string) {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	require.NoError(b, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := client.Do(request)
	require.NoError(b, err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	require.NoError(b, err)
	require.Equal(b, http.StatusOK, response.StatusCode)
}

// From nothing to the first answer, against httptest's TLS server, whose certificate is built in.
func BenchmarkRatioSimulatorReady(b *testing.B) {
	const rounds = 20
	var ours, peer time.Duration
	for range b.N * rounds {
		timed(&ours, func() {
			azure := holdfasttest.StartAzure(b)
			fetch(b, azure.HTTPClient(), azure.URL()+"/metadata/endpoints", "")
		})
		timed(&peer, func() {
			server := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
			b.Cleanup(server.Close)
			fetch(b, server.Client(), server.URL, "")
		})
	}
	b.ReportMetric(ours.Seconds()*1000/float64(b.N*rounds), "ms-to-ready")
	b.ReportMetric(ours.Seconds()/peer.Seconds(), "x-httptest")
}

// Reading a cluster among 10,000 resources in its group, against reading it alone.
func BenchmarkRatioSimulatorRead(b *testing.B) {
	const cluster = "/subscriptions/s/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/aks"
	crowded, alone := holdfasttest.StartAzure(b), holdfasttest.StartAzure(b)
	body := armsim.Object{"location": "westeurope", "properties": armsim.Object{"agentPoolProfiles": []armsim.Object{{"name": "system"}}}}
	require.NoError(b, alone.Put(cluster, body))
	require.NoError(b, crowded.Put(cluster, body))
	for i := range 10_000 {
		require.NoError(b, crowded.Put(fmt.Sprint("/subscriptions/s/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/n", i), body))
	}
	var ours, peer time.Duration
	for range b.N * 2000 {
		for total, azure := range map[*time.Duration]*holdfasttest.Azure{&ours: crowded, &peer: alone} {
			token := azure.Token()
			timed(total, func() { fetch(b, azure.HTTPClient(), azure.URL()+cluster+"?api-version=2025-10-01", token) })
		}
	}
	b.ReportMetric(ours.Seconds()/peer.Seconds(), "x-empty-store")
}

// Apply, plan and destroy of a cluster with two extra pools, against a server that only echoes.
func BenchmarkRatioSimulatorLifecycle(b *testing.B) {
	testenv.Slow(b)
	azure := holdfasttest.StartAzure(b)
	simulated := newStack(b, azure, "testdata/cluster", holdfasttest.Options{})
	echoed := newStack(b, azure, "testdata/cluster", holdfasttest.Options{Env: startEcho(b, azure.Token())})
	lifecycle := func(stack *holdfasttest.Stack) func() {
		return func() {
			stack.Apply()
			stack.Plan()
			stack.Destroy()
		}
	}
	var ours, peer, handlers time.Duration
	for range b.N {
		// In this order neither side gains from a warm cache or a drifting load.
		timed(&peer, lifecycle(echoed))
		timed(&ours, lifecycle(simulated))
		timed(&ours, lifecycle(simulated))
		timed(&peer, lifecycle(echoed))
	}
	for _, request := range azure.Requests() {
		handlers += request.Duration
	}
	b.ReportMetric(100*handlers.Seconds()/ours.Seconds(), "%-in-handlers")
	b.ReportMetric(ours.Seconds()/peer.Seconds(), "x-echo-server")
}

// startEcho serves the least that azurerm needs, and returns the variables that point it there.
func startEcho(b *testing.B, token string) map[string]string {
	var stored sync.Map
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		self, id := "https://"+r.Host, strings.ToLower(path.Clean(r.URL.Path))
		w.Header().Set("Content-Type", "application/json")
		answer, found := stored.Load(id)
		switch {
		case id == "/metadata/endpoints":
			answer = armsim.Object{
				"name": "Echo", "resourceManager": self, "microsoftGraphResourceId": self, "batch": self,
				"authentication": armsim.Object{"loginEndpoint": self, "tenant": "common", "identityProvider": "AAD"},
				"suffixes":       armsim.Object{"keyVaultDns": "vault.test", "storage": "storage.test"},
			}
		case r.Method == http.MethodPost:
			answer = armsim.Object{"access_token": token, "token_type": "Bearer", "expires_in": 3600}
		case r.Method == http.MethodPut:
			var body armsim.Object
			if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
				b.Error(err)
				return
			}
			body["id"], body["name"], answer = r.URL.Path, path.Base(r.URL.Path), body
			stored.Store(id, body)
			if strings.Contains(id, "/solutions/") {
				w.WriteHeader(http.StatusCreated)
			}
		case r.Method == http.MethodDelete:
			stored.Delete(id)
			if strings.Contains(id, "/managedclusters/") && !strings.Contains(id, "/maintenanceconfigurations/") {
				w.WriteHeader(http.StatusAccepted)
			}
		case strings.Count(id, "/")%2 == 1:
			answer = armsim.Object{"value": []string{}}
		case !found:
			w.WriteHeader(http.StatusNotFound)
		}
		// Writing fails only if the client has gone.
		_ = json.NewEncoder(w).Encode(answer)
	}))
	b.Cleanup(server.Close)
	certificate := filepath.Join(b.TempDir(), "echo.pem")
	require.NoError(b, os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	return map[string]string{"ARM_METADATA_HOSTNAME": server.Listener.Addr().String(), "SSL_CERT_FILE": certificate}
}
