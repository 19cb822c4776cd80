package armsim

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/uuid"
)

const kubeletIdentity = "properties.identityProfile.kubeletidentity"

// addonsWithIdentity are in lower case, as in their identities' names.
var addonsWithIdentity = []string{
	"aciconnectorlinux", "azurekeyvaultsecretsprovider", "azurepolicy", "httpapplicationrouting",
	"ingressapplicationgateway", "omsagent",
}

func nodeGroup(id ID, cluster Object) ID {
	return id.subscription().Child(groupType, cluster.String("properties.nodeResourceGroup"))
}

func hasManagedIdentity(cluster Object) bool {
	return cluster.Has("identity.type") && !cluster.is("identity.type", "None")
}

// nodeIdentity describes a new identity in the cluster's node resource group.
func nodeIdentity(c *Change, name string) Object {
	return Object{
		"resourceId": aksSpelling(nodeGroup(c.ID, c.New).Child(identityType, name)),
		"clientId":   uuid.NewString(), "objectId": uuid.NewString(),
	}
}

func fillClusterIdentities(c *Change) {
	if !hasManagedIdentity(c.New) {
		return
	}
	c.New.Set("properties.servicePrincipalProfile", Object{"clientId": "msi"})
	c.keep(kubeletIdentity)
	if !hasManagedIdentity(c.Old) {
		c.New.Default(kubeletIdentity, nodeIdentity(c, c.ID.Name+"-agentpool"))
	}
	if c.New.Bool(routing + "enabled") {
		c.keep(routing + "identity")
	}
	if c.turnsOn(routing + "enabled") {
		c.New.Default(routing+"identity", nodeIdentity(c, "webapprouting-"+c.ID.Name))
	}
}

func fillAddons(c *Change) {
	for name := range c.New.Object("properties.addonProfiles") {
		path := "properties.addonProfiles." + name
		profile, kind := c.New.Object(path), strings.ToLower(name)
		if !profile.Bool("enabled") {
			profile.Delete("identity")
			continue
		}
		c.keep(path + ".identity")
		// With Entra authentication the monitoring agent has no identity of its own.
		if c.turnsOn(path+".enabled") && hasManagedIdentity(c.New) && slices.Contains(addonsWithIdentity, kind) && !profile.is("config.useAADAuth", "true") {
			profile.Default("identity", nodeIdentity(c, kind+"-"+c.ID.Name))
		}
		if kind == "ingressapplicationgateway" {
			own := nodeGroup(c.ID, c.New).Child(gatewayType, cmp.Or(profile.String("config.applicationGatewayName"), "applicationgateway"))
			profile.Set("config.effectiveApplicationGatewayId", cmp.Or(profile.String("config.applicationGatewayId"), own.String()))
		}
	}
}

// createNodeGroup makes the cluster's second resource group, and the identities in it, which
// stacks look up and assign roles on.
func createNodeGroup(c *Change) {
	group, location := nodeGroup(c.ID, c.New), c.New.String("location")
	if group.Name == "" || c.Old != nil && c.Store.Get(group) == nil {
		return
	}
	c.Store.create(group, Object{"location": location, "managedBy": c.New.ID()})
	identities := []Object{c.New.Object(kubeletIdentity), c.New.Object(routing + "identity")}
	for _, profile := range c.New.Object("properties.addonProfiles") {
		identities = append(identities, asObject(profile).Object("identity"))
	}
	for _, identity := range identities {
		if id, err := ParseID(identity.String("resourceId")); err == nil && id.is(identityType) && id.group().key() == group.key() {
			c.Store.create(id, Object{"location": location, "properties": Object{
				"clientId": identity["clientId"], "principalId": identity["objectId"],
			}})
		}
	}
}

func removeNodeGroup(c *Change) {
	if group := nodeGroup(c.ID, c.Old); c.Store.Get(group).is("managedBy", c.ID.String()) {
		c.Store.Remove(group)
	}
}
