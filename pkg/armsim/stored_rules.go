package armsim

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// storedRules are for the services that show one write in more than one place, or in another form.
var storedRules = map[typeSet]func(*Type){}

func init() {
	for names, rule := range map[string]func(*Type){
		"ApiManagement/service":                  func(t *Type) { t.Removed = keepDeletedService },
		"DocumentDB/databaseAccounts":            func(t *Type) { t.Saved = listCosmosRegions },
		"DocumentDB/databaseAccounts/*":          func(t *Type) { t.Saved = saveThroughput },
		"Management/managementGroups":            func(t *Type) { t.View = listSubscriptions },
		"Network/loadBalancers":                  func(t *Type) { t.Saved = saveListedParts },
		"Network/loadBalancers/*":                func(t *Type) { t.Saved, t.Removed = listInParent, listInParent },
		"RecoveryServices/vaults/backupPolicies": func(t *Type) { t.Saved = dateScheduleTimes },
		"Sql/servers/databases": func(t *Type) {
			t.Saved = func(c *Change) {
				c.New.Default("sku.name", "GP_Gen5_2")
				c.New.Set("properties.currentServiceObjectiveName", c.New.String("sku.name"))
			}
		},
		"Web/sites Web/sites/slots": func(t *Type) { t.Saved = saveSiteConfig },
		"EventHub/namespaces Relay/namespaces ServiceBus/namespaces NotificationHubs/namespaces": func(t *Type) {
			t.Saved = func(c *Change) {
				c.Store.createChild(c.ID, "authorizationRules", rootRule, Object{"rights": []string{"Listen", "Manage", "Send"}})
			}
		},
	} {
		storedRules[typesOf(names)] = rule
	}
}

const rootRule = "RootManageSharedAccessKey"

// createChild returns a child that Azure makes along with its parent, and makes it if it is absent.
func (s *Store) createChild(parent ID, collection, name string, properties Object) Object {
	id := parent.Child(parent.Type+"/"+collection, name)
	s.learn(id.Type)
	s.create(id, Object{"properties": properties})
	return s.Get(id)
}

// keepDeletedService leaves the record that azurerm purges.
func keepDeletedService(c *Change) {
	c.Store.createChild(c.formerRegion(), "deletedServices", c.ID.Name, Object{"serviceId": c.ID.String()})
}

// formerRegion is where Azure keeps the record of a resource that has been deleted.
func (c *Change) formerRegion() ID {
	return c.ID.subscription().Child(namespace(c.ID.Type)+"/locations", cmp.Or(locationName(c.Old.String("location")), "global"))
}

func listCosmosRegions(c *Change) {
	for _, region := range c.New.Objects("properties.locations") {
		id := fmt.Sprintf("%s-%s", c.ID.Name, locationName(region.String("locationName")))
		region.merge(Object{"id": id, "provisioningState": "Succeeded", "documentEndpoint": "https://" + id + ".documents.azure.com:443/"})
	}
	for _, list := range []string{"readLocations", "writeLocations", "failoverPolicies"} {
		c.New.Set("properties."+list, c.New.Get("properties.locations"))
	}
}

func listSubscriptions(s *Store, id ID, body Object) {
	children := body.Objects("properties.children")
	for _, n := range s.children(id, id.Type+"/subscriptions") {
		children = append(children, Object{"id": "/subscriptions/" + n.id.Name, "name": n.id.Name, "type": "/subscriptions"})
	}
	body.Set("properties.children", children)
}

func saveThroughput(c *Change) {
	if c.New.Has("properties.options") {
		c.Store.createChild(c.ID, "throughputSettings", "default", Object{"resource": c.New.Get("properties.options")})
	}
}

var timeOfDay = regexp.MustCompile(`^\d\d:\d\d:\d\dZ$`)

func dateScheduleTimes(c *Change) {
	for _, schedule := range []string{"", "dailySchedule.", "weeklySchedule."} {
		if path := "properties.schedulePolicy." + schedule + "scheduleRunTimes.0"; timeOfDay.MatchString(c.New.String(path)) {
			c.New.Set(path, "2018-07-30T"+c.New.String(path))
		}
	}
}

func saveSiteConfig(c *Change) {
	config := c.New.Object("properties.siteConfig").Clone()
	if config.Get("appSettings") != nil {
		settings := Object{}
		for _, setting := range config.Objects("appSettings") {
			settings[setting.String("name")] = setting["value"]
		}
		c.Store.createChild(c.ID, "config", "appsettings", nil).Set("properties", settings)
	}
	config.Delete("appSettings")
	off := Object{"enabled": false}
	c.Store.createChild(c.ID, "config", "logs", Object{
		"applicationLogs": Object{"fileSystem": Object{"level": "Off"}}, "httpLogs": Object{"fileSystem": off},
		"failedRequestsTracing": off, "detailedErrorMessages": off,
	})
	c.New.Delete("properties.siteConfig.appSettings")
	c.Store.createChild(c.ID, "config", "web", nil).inner("properties").merge(config)
}

// saveListedParts makes each entry of a load balancer's lists a child as well.
func saveListedParts(c *Change) {
	for _, list := range strings.Fields("backendAddressPools frontendIPConfigurations inboundNatRules loadBalancingRules outboundRules probes") {
		childType, listed := c.ID.Type+"/"+list, map[string]bool{}
		c.Store.learn(childType)
		for _, entry := range c.New.Objects("properties." + list) {
			if name := entry.String("name"); name != "" && !strings.Contains(name, "/") {
				listed[strings.ToLower(name)] = true
				c.Store.Save(c.ID.Child(childType, name), entry.Clone())
			}
		}
		for _, child := range c.Store.children(c.ID, childType) {
			if !listed[strings.ToLower(child.id.Name)] {
				c.Store.Remove(child.id)
			}
		}
	}
}

func listInParent(c *Change) {
	parent, list := c.Store.Get(c.ID.Parent()), "properties."+lastSegment(c.ID.Type)
	if parent == nil {
		return
	}
	entries := slices.DeleteFunc(parent.Objects(list), func(entry Object) bool { return entry.is("name", c.ID.Name) })
	if c.New != nil {
		entries = append(entries, c.New)
	}
	parent.Set(list, entries)
}
