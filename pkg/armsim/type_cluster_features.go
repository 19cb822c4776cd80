package armsim

import "strings"

const routing = "properties.ingressProfile.webAppRouting."

// addon returns an add-on's profile, whose name Azure takes in any letter case.
func addon(cluster Object, name string) Object {
	for key, profile := range cluster.Object("properties.addonProfiles") {
		if strings.EqualFold(key, name) {
			return asObject(profile)
		}
	}
	return nil
}

// automaticSettings is what the Automatic SKU stands for.
var automaticSettings = map[string]any{
	upgradeChannel:                            "stable",
	networkDataplane:                          "cilium",
	apiServerAccess + "enablePrivateCluster":  false,
	apiServerAccess + "enableVnetIntegration": true,

	"properties.aadProfile.managed":                                      true,
	"properties.aadProfile.enableAzureRBAC":                              true,
	"properties.addonProfiles.azurepolicy.enabled":                       true,
	"properties.addonProfiles.azureKeyvaultSecretsProvider.enabled":      true,
	"properties.addonProfiles.azureKeyvaultSecretsProvider.config":       Object{"enableSecretRotation": "true"},
	"properties.ingressProfile.webAppRouting.enabled":                    true,
	"properties.nodeProvisioningProfile.mode":                            "Auto",
	"properties.nodeResourceGroupProfile.restrictionLevel":               "ReadOnly",
	"properties.oidcIssuerProfile.enabled":                               true,
	"properties.securityProfile.imageCleaner.enabled":                    true,
	"properties.securityProfile.workloadIdentity.enabled":                true,
	"properties.workloadAutoScalerProfile.keda.enabled":                  true,
	"properties.workloadAutoScalerProfile.verticalPodAutoscaler.enabled": true,
}

func isAutomatic(cluster Object) bool { return cluster.is("sku.name", "Automatic") }

// fillPlan adds what the SKU and the support plan imply, before the ordinary defaults.
func fillPlan(c *Change) {
	c.Default("sku.name", "Base")
	if isAutomatic(c.New) {
		for path, value := range automaticSettings {
			c.Default(path, value)
		}
	}
	c.Default("properties.nodeProvisioningProfile.mode", "Manual")
	if hasLongTermSupport(c.New) {
		c.Default(upgradeChannel, "patch")
	}
}

func fillAutomaticPool(c *Change) {
	if isAutomatic(c.Parent) && isSystemPool(c.New) {
		c.Default("properties.osSKU", "AzureLinux")
		c.Default("properties.availabilityZones", []string{"1", "2", "3"})
		c.Default("properties.nodeTaints", []string{"CriticalAddonsOnly=true:NoSchedule"})
	}
}

// fillFeatures completes the features that the cluster has switched on.
func fillFeatures(c *Change) {
	const cleaner = "properties.securityProfile.imageCleaner."
	cluster := c.New
	if cluster.Has("properties.aadProfile") {
		cluster.Default("properties.aadProfile.tenantID", c.Store.tenantID)
		showAsNull(cluster.Object("properties.aadProfile"), "adminGroupObjectIDs", "adminUsers")
	}
	for _, profile := range cluster.Object("properties.addonProfiles") {
		showAsNull(asObject(profile), "config")
	}
	if c.turnsOn(routing + "enabled") {
		cluster.Default(routing+"nginx.defaultIngressControllerType", "AnnotationControlled")
	}
	showAsNull(cluster.Object("properties.ingressProfile.webAppRouting"), "dnsZoneResourceIds")
	if c.turnsOn(cleaner + "enabled") {
		cluster.Default(cleaner+"intervalHours", 168)
	}
	if cluster.Bool(apiServerAccess + "enableVnetIntegration") {
		c.Default(apiServerAccess+"subnetId", "")
	}
	if cluster.is("properties.serviceMeshProfile.mode", "Istio") {
		const components = "properties.serviceMeshProfile.istio.components"
		cluster.Default(components, Object{})
		if c.isPreview() {
			c.Default(components+".proxyRedirectionMechanism", "InitContainers")
		}
	}
	if gmsa := cluster.Object("properties.windowsProfile.gmsaProfile"); gmsa.Bool("enabled") {
		gmsa.Default("dnsServer", "")
		gmsa.Default("rootDomainName", "")
	}
	fillAdvancedNetworking(c)
}

// showAsNull is for the properties that AKS returns even when they are empty.
func showAsNull(profile Object, names ...string) {
	for _, name := range names {
		if profile != nil && profile[name] == nil {
			profile[name] = nil
		}
	}
}

func fillAdvancedNetworking(c *Change) {
	const advanced = network + "advancedNetworking."
	if !c.turnsOn(advanced + "enabled") {
		return
	}
	c.New.Default(advanced+"observability.enabled", true)
	c.New.Default(advanced+"security.enabled", hasCilium(c.New))
	if !c.isPreview() {
		return
	}
	c.New.Default(advanced+"performance.accelerationMode", "None")
	if c.New.Bool(advanced + "security.enabled") {
		c.New.Default(advanced+"security.advancedNetworkPolicies", "FQDN")
		c.New.Default(advanced+"security.transitEncryption.type", "None")
	}
}
