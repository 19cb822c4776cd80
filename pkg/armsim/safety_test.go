package armsim_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

func TestOnlyItsOwnTokensAreAccepted(t *testing.T) {
	a, other := start(t), start(t)
	parts := strings.Split(a.Token(), ".")
	for _, token := range []string{"", "Bearer", "Bearer junk", "Basic " + a.Token(), other.bearer(), "Bearer " + parts[0] + ".e30." + parts[2]} {
		r, err := a.try(http.MethodDelete, group, token, nil)
		require.NoError(t, err)
		assert.Equal(t, http.StatusUnauthorized, r.status, token)
		assert.NotEmpty(t, r.code())
	}
	assert.Equal(t, "Succeeded", a.Get(group).String(state))
}

func TestSignInTakesOnlyItsOwnSecret(t *testing.T) {
	a := start(t)
	for secret, want := range map[string]string{a.Env()["ARM_CLIENT_SECRET"]: "access_token", "guess": "AADSTS7000215", "": "AADSTS7000215"} {
		r, err := a.HTTPClient().PostForm(a.URL()+"/tenant/oauth2/v2.0/token", url.Values{"client_id": {"app"}, "client_secret": {secret}})
		require.NoError(t, err)
		text, err := io.ReadAll(r.Body)
		require.NoError(t, err)
		require.NoError(t, r.Body.Close())
		assert.Contains(t, string(text), want)
	}
}

func TestProxyReachesOnlyTheSimulator(t *testing.T) {
	a := start(t)
	var reached atomic.Int32
	elsewhere := httptest.NewUnstartedServer(http.NotFoundHandler())
	elsewhere.Config.ConnState = func(net.Conn, http.ConnState) { reached.Add(1) }
	elsewhere.Start()
	defer elsewhere.Close()
	host := elsewhere.Listener.Addr().String()

	proxy, err := url.Parse(a.Env()["HTTPS_PROXY"])
	require.NoError(t, err)
	assert.Equal(t, "127.0.0.1", proxy.Hostname())
	trust := a.HTTPClient().Transport.(*http.Transport).TLSClientConfig
	proxied := &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy), TLSClientConfig: trust, DisableKeepAlives: true}}
	status := func(client *http.Client, address string) string {
		r, err := client.Get(address)
		if err != nil {
			return err.Error()
		}
		defer r.Body.Close()
		return r.Status
	}

	assert.Equal(t, "200 OK", status(proxied, a.URL()+"/metadata/endpoints"))
	assert.Contains(t, status(proxied, "http://"+host), "Forbidden")
	assert.Contains(t, status(proxied, "https://"+host), "Forbidden")
	assert.Contains(t, status(a.HTTPClient(), "http://"+host), "refuses to connect to "+host)
	assert.Equal(t, []string{host}, a.Blocked())
	assert.Zero(t, reached.Load())
}

func TestCloseLeavesNoFile(t *testing.T) {
	server, err := armsim.Start(armsim.Options{})
	require.NoError(t, err)
	file := server.Env()["SSL_CERT_FILE"]
	require.FileExists(t, file)
	require.NoError(t, server.Close())
	assert.NoDirExists(t, filepath.Dir(file))
}

func TestBodyLimit(t *testing.T) {
	a := start(t)
	a.put(account, located(nil))
	body := encode(t, located(nil))
	for _, target := range []string{group, "https://files.blob.core.windows.net/?comp=properties"} {
		for size, refused := range map[int]bool{armsim.MaxBodyBytes: false, armsim.MaxBodyBytes + 1: true} {
			r, err := a.try(http.MethodPut, target, a.bearer(), append(body, bytes.Repeat([]byte(" "), size-len(body))...))
			require.NoError(t, err)
			assert.Equal(t, refused, r.code() == "RequestEntityTooLarge", target)
			assert.Equal(t, refused, r.status >= http.StatusBadRequest, target)
		}
	}
}

var malformedBodies = []string{
	``, `{`, `null`, `[]`, `"x"`, `{} {}`, "\xff", strings.Repeat(`{"a":`, 20000),
	`{"properties": 1}`, `{"tags": []}`, `{"tags": {"a": 1}}`, `{"identity": "x"}`, `{"location": {}}`,
	`{"properties": {"agentPoolProfiles": {}}}`, `{"properties": {"agentPoolProfiles": [1]}}`,
	`{"properties": {"agentPoolProfiles": [{"name": "a"}, {"name": "A"}]}}`,
}

func TestMalformedBodiesGetAnError(t *testing.T) {
	a := start(t)
	for _, body := range malformedBodies {
		r, err := a.try(http.MethodPut, cluster, a.bearer(), []byte(body))
		require.NoError(t, err)
		assert.Equal(t, http.StatusBadRequest, r.status, "%.50s", body)
		assert.Contains(t, []string{"InvalidRequestContent", "InvalidParameter"}, r.code(), "%.50s", body)
	}
}

// paths lists every path in a body, those of its objects and lists included.
func paths(prefix string, value any) []string {
	var found []string
	switch value := value.(type) {
	case map[string]any:
		for name, element := range value {
			found = append(append(found, prefix+name), paths(prefix+name+".", element)...)
		}
	case []any:
		for i, element := range value {
			found = append(append(found, fmt.Sprint(prefix, i)), paths(fmt.Sprint(prefix, i, "."), element)...)
		}
	}
	return found
}

func TestAValueOfTheWrongTypeNeverBreaksAHandler(t *testing.T) {
	if testing.Short() {
		t.Skip("slow: it sends over a thousand requests")
	}
	a := start(t)
	bodies := map[string]object{
		cluster: a.put(cluster, clusterBody(object{
			"properties.addonProfiles.omsagent.enabled": true, "properties.httpProxyConfig.httpProxy": "x",
		})),
		machine: a.put(machine, machineBody(key(t, "ok-plain-ed25519.pub"))),
	}
	for id, body := range bodies {
		for _, path := range paths("", map[string]any(body)) {
			for _, wrong := range []any{1e30, []any{nil}, object{"": true}} {
				require.NoError(t, a.Put(id, body))
				r := a.send(http.MethodPut, id, with(body, object{path: wrong}))
				require.Less(t, r.status, http.StatusInternalServerError, "%s = %v: %v", path, wrong, r.body)
				a.get(id)
			}
		}
	}
}

func TestAPanicInAHookIsAnError(t *testing.T) {
	a := start(t, armsim.Options{Types: []armsim.Type{{Name: "Test.Broken/things", Fill: func(*armsim.Change) { panic("oops") }}}})
	assert.Equal(t, "SimulatorFailure", a.refusal(group+"/providers/Test.Broken/things/a", located(nil)))
	assert.Equal(t, http.StatusOK, a.get(group).status, "the server carries on")
}

// Run this one with -race.
func TestParallelClients(t *testing.T) {
	const clients = 200
	a := start(t)
	a.put(cluster, clusterBody(nil))
	pool, grant := encode(t, poolBody(nil)), encode(t, assignment(acrPull))
	var granted atomic.Int32
	var all sync.WaitGroup
	for i := range clients {
		all.Go(func() {
			status := func(method, id string, body []byte) int {
				r, err := a.try(method, id, a.bearer(), body)
				assert.NoError(t, err)
				return r.status
			}
			own := fmt.Sprintf("%s/agentPools/p%d", cluster, i)
			assert.Equal(t, http.StatusCreated, status(http.MethodPut, own, pool))
			assert.Equal(t, http.StatusOK, status(http.MethodGet, own, nil))
			if err := a.AddTags(group, map[string]string{fmt.Sprint(i): "x"}); err != nil {
				t.Error(err)
			}
			if status(http.MethodPut, fmt.Sprint(group, assignments, i), grant) == http.StatusCreated {
				granted.Add(1)
			}
			if i%20 == 0 {
				assert.Equal(t, http.StatusOK, status(http.MethodGet, cluster, nil))
				assert.NotEmpty(t, a.Snapshot().Resources)
				assert.NotEmpty(t, a.Writes())
			}
		})
	}
	all.Wait()
	assert.Len(t, a.Get(cluster).Objects("properties.agentPoolProfiles"), 1+clients)
	assert.Len(t, a.Get(group).Object("tags"), clients)
	assert.EqualValues(t, 1, granted.Load(), "only one of the same assignments may win")
}
