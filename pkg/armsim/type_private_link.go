package armsim

import "cmp"

const (
	privateEndpointType = "Microsoft.Network/privateEndpoints"
	privateZoneType     = "Microsoft.Network/privateDnsZones"
)

func init() {
	registerPolled(Type{
		Name:    privateEndpointType,
		Fill:    fillPrivateEndpoint,
		Saved:   createEndpointInterface,
		Removed: func(c *Change) { c.Store.removeReferred(c.Old.String("properties.networkInterfaces.0.id")) },
	}, Type{
		Name: privateEndpointType + "/privateDnsZoneGroups",
		Fill: nameEntries,
	}, Type{
		Name: privateZoneType,
		Defaults: map[string]any{
			"properties.maxNumberOfRecordSets":                          25000,
			"properties.maxNumberOfVirtualNetworkLinks":                 1000,
			"properties.maxNumberOfVirtualNetworkLinksWithRegistration": 100,
			"properties.numberOfRecordSets":                             1,
		},
		Saved: func(c *Change) {
			c.Store.create(c.ID.Child(privateZoneType+"/SOA", "@"), Object{"properties": Object{
				"ttl": 3600, "fqdn": c.ID.Name + ".",
				"soaRecord": Object{
					"email": "azureprivatedns-host.microsoft.com", "host": "azureprivatedns.net", "serialNumber": 1,
					"expireTime": 2419200, "minimumTtl": 10, "refreshTime": 3600, "retryTime": 300,
				},
			}})
		},
	},
		Type{Name: privateZoneType + "/virtualNetworkLinks"},
	)
	register(Type{Name: privateZoneType + "/SOA"}, Type{Name: privateZoneType + "/A"}, Type{Name: privateZoneType + "/CNAME"})
}

func fillPrivateEndpoint(c *Change) {
	name := cmp.Or(c.New.String("properties.customNetworkInterfaceName"), c.ID.Name+".nic."+stableGUID("interface", c.ID.String()))
	c.Assign("properties.networkInterfaces", []Object{{"id": c.ID.group().Child(interfaceType, name).String()}})
	nameEntries(c)
	for list, status := range map[string]string{"privateLinkServiceConnections": "Approved", "manualPrivateLinkServiceConnections": "Pending"} {
		for _, connection := range c.New.Objects("properties." + list) {
			connection.Default("properties.privateLinkServiceConnectionState.status", status)
		}
	}
}

func createEndpointInterface(c *Change) {
	if id, err := ParseID(c.New.String("properties.networkInterfaces.0.id")); err == nil && id.is(interfaceType) && c.Old == nil {
		c.Store.create(id, Object{"location": c.New["location"], "properties": Object{
			"privateEndpoint": Object{"id": c.ID.String()},
			"ipConfigurations": []Object{{"name": "privateEndpointIpConfig", "properties": Object{
				"subnet":           c.New.Get("properties.subnet"),
				"privateIPAddress": c.New.Get("properties.ipConfigurations.0.properties.privateIPAddress"),
			}}},
		}})
	}
}
