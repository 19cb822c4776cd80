package provider_test

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"
)

type record = map[string]string

// autoglueAPI stands in for autoglue, with the quirks that its handlers have: a PATCH stores the
// role as sent and answers with the old record, and a wrong path gives a plain-text 404.
type autoglueAPI struct {
	url string
	key record

	mu      sync.Mutex
	servers map[string]record
	// writes holds "METHOD body" for each request that is not a GET.
	writes    []string
	throttled int
	// otherKeys are the keys of a second organisation, which has no servers.
	otherKeys []record
}

const orgKey, orgSecret, otherOrgKey = "org-key", "planted-org-secret", "other-org-key"

func startAutoglue(t *testing.T, key keyPair) *autoglueAPI {
	api := &autoglueAPI{servers: map[string]record{}, key: record{
		"id": uuid.NewString(), "organization_id": uuid.Nil.String(), "name": "fleet", "public_key": key.public + " fleet\n", "fingerprint": key.fingerprint(),
	}}
	routes := http.NewServeMux()
	routes.Handle("POST /api/v1/servers", api.route(api.create))
	routes.Handle("/api/v1/servers/{id}", api.route(api.server))
	routes.Handle("GET /api/v1/ssh", api.route(func(*http.Request, record) (int, any) { return http.StatusOK, []record{api.key} }))
	routes.Handle("GET /api/v1/ssh/{id}", api.route(api.sshKey))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	api.url = server.URL
	return api
}

func (a *autoglueAPI) env() map[string]string {
	return map[string]string{"AUTOGLUE_URL": a.url, "AUTOGLUE_ORG_KEY": orgKey, "AUTOGLUE_ORG_SECRET": orgSecret}
}

// locked lets a test look at the API's data, or change it as an operator would.
func (a *autoglueAPI) locked(action func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	action()
}

func (a *autoglueAPI) takeWrites() (writes []string) {
	a.locked(func() { writes, a.writes = a.writes, nil })
	return writes
}

func refuse(status int, code string) (int, any) {
	return status, record{"code": code, "message": strings.ReplaceAll(code, "_", " ")}
}

func (a *autoglueAPI) route(handle func(*http.Request, record) (int, any)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.throttled > 0 {
			a.throttled--
			w.Header().Set("Retry-After", "0")
			http.Error(w, "Too Many Requests", http.StatusTooManyRequests)
			return
		}
		status, reply := refuse(http.StatusUnauthorized, "unauthorized")
		if r.Header.Get("X-ORG-KEY") == orgKey && r.Header.Get("X-ORG-SECRET") == orgSecret {
			body, _ := io.ReadAll(r.Body)
			if r.Method != http.MethodGet {
				a.writes = append(a.writes, r.Method+" "+string(body))
			}
			sent := record{}
			_ = json.Unmarshal(body, &sent)
			status, reply = handle(r, sent)
		}
		if r.Header.Get("X-ORG-KEY") == otherOrgKey {
			if status, reply = refuse(http.StatusNotFound, "server_not_found"); r.URL.Path == "/api/v1/ssh" {
				status, reply = http.StatusOK, a.otherKeys
			}
		}
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(reply)
	}
}

func (a *autoglueAPI) store(server record) (problem string) {
	switch {
	case server["private_ip_address"] == "" || server["ssh_user"] == "" || server["role"] == "" || server["ssh_key_id"] != a.key["id"]:
		return "bad_request"
	case !slices.Contains([]string{"pending", "provisioning", "ready", "failed"}, server["status"]):
		return "status_invalid"
	case strings.EqualFold(server["role"], "bastion") && server["public_ip_address"] == "":
		return "public_ip_required"
	case server["public_ip_address"] == "":
		delete(server, "public_ip_address")
	}
	a.servers[server["id"]] = server
	return ""
}

func (a *autoglueAPI) create(_ *http.Request, sent record) (int, any) {
	server := record{"id": uuid.NewString(), "organization_id": uuid.Nil.String(), "hostname": "", "status": "pending"}
	maps.Copy(server, sent)
	server["role"] = strings.ToLower(strings.TrimSpace(server["role"]))
	if problem := a.store(server); problem != "" {
		return refuse(http.StatusBadRequest, problem)
	}
	return http.StatusCreated, server
}

func (a *autoglueAPI) server(r *http.Request, sent record) (int, any) {
	server, found := a.servers[r.PathValue("id")]
	switch {
	case uuid.Validate(r.PathValue("id")) != nil:
		return refuse(http.StatusBadRequest, "id_invalid")
	case !found:
		return refuse(http.StatusNotFound, "server_not_found")
	case r.Method == http.MethodDelete:
		delete(a.servers, server["id"])
		return http.StatusNoContent, nil
	case r.Method == http.MethodPatch:
		patched := maps.Clone(server)
		maps.Copy(patched, sent)
		if problem := a.store(patched); problem != "" {
			return refuse(http.StatusBadRequest, problem)
		}
	}
	return http.StatusOK, server
}

func (a *autoglueAPI) sshKey(r *http.Request, _ record) (int, any) {
	if r.PathValue("id") != a.key["id"] {
		return refuse(http.StatusNotFound, "ssh_key_not_found")
	}
	return http.StatusOK, a.key
}
