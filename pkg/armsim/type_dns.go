package armsim

import (
	"net/http"
	"strings"
)

const dnsZoneType = "Microsoft.Network/dnszones"

var (
	recordKinds = strings.Fields("A AAAA CAA CNAME MX NS PTR SOA SRV TXT")
	nameServers = []string{"ns1-08.azure-dns.com.", "ns2-08.azure-dns.net.", "ns3-08.azure-dns.org.", "ns4-08.azure-dns.info."}
)

func init() {
	register(Type{
		Name:     dnsZoneType,
		Defaults: map[string]any{"properties.maxNumberOfRecordSets": 10000, "properties.zoneType": "Public"},
		Fill:     func(c *Change) { c.Assign("properties.nameServers", nameServers) },
		Saved:    createApexRecords,
		View: func(s *Store, id ID, body Object) {
			// A snapshot holds only the stack's own records, so its count stands.
			if s.madeHere(id) {
				body.Set("properties.numberOfRecordSets", len(s.under(id, func(child ID) bool { return id.nests(child.Type) })))
			}
		},
	})
	for _, kind := range recordKinds {
		register(Type{Name: dnsZoneType + "/" + kind, Check: checkAlias, Fill: func(c *Change) {
			c.New.Set("properties.fqdn", strings.TrimPrefix(c.ID.Name+"."+c.ID.Parent().Name+".", "@."))
			c.New.Default("properties.targetResource", Object{})
		}})
	}
}

func createApexRecords(c *Change) {
	var servers []Object
	for _, name := range c.New.Strings("properties.nameServers") {
		servers = append(servers, Object{"nsdname": name})
	}
	c.Store.create(c.ID.Child(dnsZoneType+"/NS", "@"), Object{"properties": Object{"TTL": 172800, "NSRecords": servers}})
	c.Store.create(c.ID.Child(dnsZoneType+"/SOA", "@"), Object{"properties": Object{"TTL": 3600, "SOARecord": Object{
		"email": "azuredns-hostmaster.microsoft.com", "host": nameServers[0], "serialNumber": 1,
		"expireTime": 2419200, "minimumTTL": 300, "refreshTime": 3600, "retryTime": 300,
	}}})
}

// checkAlias keeps a CNAME alone at its name, which also rules one out at the zone's apex.
func checkAlias(c *Change) error {
	for _, kind := range recordKinds {
		other := c.ID.Parent().Child(dnsZoneType+"/"+kind, c.ID.Name)
		if (kind == "CNAME") != c.ID.is(dnsZoneType+"/CNAME") && c.Store.Get(other) != nil {
			return Refuse(http.StatusConflict, "Conflict", "A CNAME record cannot share its name with another record, and the zone has the %s record '%s'.", kind, c.ID.Name)
		}
	}
	return nil
}
