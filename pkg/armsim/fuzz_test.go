package armsim_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

const balancerID = inGroup + "Network/loadBalancers/lb"

// sparse has each type that has code of its own, with next to nothing in it.
func sparse() []object {
	resources := []object{clusterBody(object{"id": cluster})}
	for _, id := range []string{
		nodes, vault, vault + "/secrets/db", vault + "/keys/db", vault + "/certificates/db", account, account + "/blobServices/default/containers/c",
		dnsZone, inGroup + "Network/dnsZones/z", inGroup + "DBforMySQL/flexibleServers/db", inGroup + "Cache/redis/r",
		bus, balancerID, inGroup + "Web/sites/app", inGroup + "ApiManagement/service/api", inGroup + "DocumentDB/databaseAccounts/db",
	} {
		resources = append(resources, object{"id": id})
	}
	return resources
}

// survive sends a request, which must leave a dump that can be read again.
func (a azure) survive(method, host, path, query string, body []byte) {
	r, err := a.try(method, host+(&url.URL{Path: "/" + path}).EscapedPath()+"?api-version=1&"+query, a.bearer(), body)
	require.NoError(a.t, err)
	require.NotEqual(a.t, "SimulatorFailure", r.code(), r.body)
	require.Equal(a.t, r.status >= http.StatusBadRequest, r.header.Get("X-Ms-Error-Code") != "")
	_, err = armsim.ParseSnapshot(encode(a.t, a.Snapshot()))
	require.NoError(a.t, err)
}

func FuzzRequest(f *testing.F) {
	methods := []string{"PUT", "PATCH", "GET", "POST", "DELETE"}
	hosts := []string{"", vaultHost}
	for _, service := range []string{"blob", "dfs", "file", "queue", "table"} {
		hosts = append(hosts, "https://files."+service+".core.windows.net")
	}
	add := func(host uint8, path, comp, body string) {
		for method := range uint8(len(methods)) {
			f.Add(method, host, path, comp, "007", []byte(body))
		}
	}
	for _, body := range malformedBodies[:7] {
		f.Add(uint8(0), uint8(0), cluster, "", "", []byte(body))
	}
	for _, resource := range sparse() {
		add(0, resource.ID(), "", string(encode(f, resource)))
	}
	add(0, workPool, "", string(encode(f, poolBody(nil))))
	add(0, cluster+assignments+"a", "", string(encode(f, assignment(acrPull))))
	add(0, balancerID, "", `{"properties": {"probes": [{"name": "a"}, {}]}}`)
	add(0, inGroup+"\x7f/things/a", "", "{}")
	add(0, "/providers/a/b/c/providers", "", "{}")
	for _, path := range []string{"secrets/db", "deletedkeys/db/recover", "keys/db/rotationpolicy", "certificates/\xff/create"} {
		add(1, path, "", `{"value": "v", "kty": "EC", "policy": {}}`)
	}
	add(2, "c/blob", "metadata", "")
	add(4, "share", "", "")
	add(5, "", "properties", "<a><Cors><Rule>1</Rule><Rule/></Cors></a>")
	add(6, "Tables", "", `{"TableName": "t"}`)
	f.Fuzz(func(t *testing.T, method, host uint8, path, comp, quota string, body []byte) {
		a := storing(t)
		a.load(sparse()...)
		a.header = http.Header{"X-Ms-Share-Quota": {url.PathEscape(quota)}}
		for _, method := range []string{methods[int(method)%len(methods)], "GET"} {
			a.survive(method, hosts[int(host)%len(hosts)], path, "comp="+url.QueryEscape(comp), body)
		}
	})
}

func FuzzSnapshot(f *testing.F) {
	for text := range badSnapshots {
		f.Add([]byte(text))
	}
	for _, resource := range sparse() {
		f.Add(encode(f, armsim.Snapshot{Resources: []object{resource}}))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		snapshot, err := armsim.ParseSnapshot(data)
		if err != nil {
			return
		}
		if a := storing(t); a.Load(snapshot) == nil {
			for _, resource := range snapshot.Resources {
				require.NotNil(t, a.Get(resource.ID()))
			}
			for _, resource := range snapshot.Resources {
				for _, method := range []string{"GET", "PUT", "DELETE"} {
					a.survive(method, "", resource.ID(), "", encode(t, resource))
				}
			}
		}
	})
}

// The cache of a rehearsal holds a checkpoint.
func FuzzRestore(f *testing.F) {
	for _, resource := range sparse() {
		f.Add(encode(f, []object{{"ID": resource.ID(), "Body": resource, "Complete": true}, {"ID": workPool, "Implied": true}}))
	}
	f.Add([]byte(`[{"ID": "nowhere"}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		a := storing(t)
		checkpoint := func() string {
			saved, err := a.Checkpoint()
			require.NoError(t, err)
			return string(saved)
		}
		if before := checkpoint(); a.Restore(data) != nil {
			require.Equal(t, before, checkpoint())
			return
		}
		restored := checkpoint()
		require.NoError(t, a.Restore([]byte(restored)))
		require.Equal(t, restored, checkpoint())
	})
}
