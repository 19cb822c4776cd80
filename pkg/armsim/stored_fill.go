package armsim

import (
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
)

// storedDefaultsFile lists, by type, the properties that Azure fills in and azurerm cannot do
// without: it waits for them, crashes if they are absent, or hands them to other resources.
//
//go:embed stored_defaults.json
var storedDefaultsFile []byte

var storedDefaults = sync.OnceValue(func() map[typeSet]map[string]json.RawMessage {
	var file map[string]map[string]json.RawMessage
	if err := json.Unmarshal(storedDefaultsFile, &file); err != nil {
		panic(err)
	}
	table := map[typeSet]map[string]json.RawMessage{}
	for names, properties := range file {
		table[typesOf(names)] = properties
	}
	return table
})

func fillStored(c *Change) {
	properties := c.New.inner("properties")
	for name, value := range properties {
		// To Azure an object with nothing in it was not sent, and azurerm would read it as a block.
		if isHollow(value) {
			delete(properties, name)
		}
	}
	quoted := func(text string) string { return strings.TrimSuffix(string(encodeJSON(text)[1:]), `"`) }
	placeholders := strings.NewReplacer("{name}", quoted(c.ID.Name), "{location}", quoted(c.New.String("location")),
		"{guid}", stableGUID("stored", c.ID.String()), "{subscription}", quoted(c.ID.subscription().Name))
	for types, defaults := range storedDefaults() {
		if !types.has(c.ID.Type) {
			continue
		}
		for path, template := range defaults {
			value := json.RawMessage(placeholders.Replace(string(template)))
			list, inEntry, each := strings.Cut(path, ".*.")
			if !each {
				c.Default("properties."+path, value)
				continue
			}
			for _, entry := range properties.Objects(list) {
				entry.Default(inEntry, value)
			}
		}
	}
	if strings.EqualFold(namespace(c.ID.Type), "Microsoft.Network") {
		nameEntries(c)
		fillPrivateAddresses(c)
	}
}

func isHollow(value any) bool {
	object := asObject(value)
	return object != nil && !slices.ContainsFunc(slices.Collect(maps.Values(object)), func(inner any) bool { return !isHollow(inner) })
}

// fillPrivateAddresses gives an address to each part of a firewall, gateway or load balancer that is in a subnet.
func fillPrivateAddresses(c *Change) {
	parts := slices.Concat(c.New.Objects("properties.ipConfigurations"), c.New.Objects("properties.frontendIPConfigurations"))
	for _, part := range parts {
		if subnet := part.String("properties.subnet.id"); subnet != "" && !part.Has("properties.privateIPAddress") {
			part.Set("properties.privateIPAddress", c.Store.freeAddress(subnet, parts))
		}
	}
}
