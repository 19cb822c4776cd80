package armsim

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	poolType  = clusterType + "/agentPools"
	spotLabel = "kubernetes.azure.com/scalesetpriority"
	spotTaint = spotLabel + "=spot:NoSchedule"

	nodeSubnet     = "properties.vnetSubnetID"
	podSubnet      = "properties.podSubnetID"
	maxSurge       = "properties.upgradeSettings.maxSurge"
	maxUnavailable = "properties.upgradeSettings.maxUnavailable"
)

func init() {
	register(Type{
		Name:        poolType,
		LongRunning: true,
		flatErrors:  true,
		Defaults: map[string]any{
			"properties.type":            "VirtualMachineScaleSets",
			"properties.mode":            "User",
			"properties.vmSize":          "Standard_D4ds_v5",
			"properties.osType":          "Linux",
			"properties.kubeletDiskType": "OS",
			"properties.scaleDownMode":   "Delete",
			"properties.enableFIPS":      false,
			"properties.powerState.code": "Running",

			"properties.enableNodePublicIP":               false,
			"properties.securityProfile.enableVTPM":       false,
			"properties.securityProfile.enableSecureBoot": false,
		},
		Immutable: []string{
			"properties.vmSize", "properties.osType", "properties.osDiskType", "properties.availabilityZones",
			nodeSubnet, podSubnet, "properties.enableEncryptionAtHost",
			"properties.proximityPlacementGroupID", "properties.gpuInstanceProfile",
		},
		Fill:        fillPool,
		Check:       checkPool,
		CheckDelete: checkOtherSystemPool,
	})
}

func isSystemPool(pool Object) bool { return pool.is("properties.mode", "System") }

func isSpotPool(pool Object) bool { return pool.is("properties.scaleSetPriority", "Spot") }

func isWindowsPool(pool Object) bool { return pool.is("properties.osType", "Windows") }

func fillPool(c *Change) {
	c.New["id"] = aksSpelling(c.ID)
	pool := c.New.Object("properties")
	for _, size := range []string{"osDiskSizeGB", "maxPods"} {
		if pool.Int(size) == 0 {
			pool.Delete(size)
		}
	}
	fillPoolDisk(c)
	if c.outer == nil {
		c.Default("properties.enableAutoScaling", false)
	}
	inheritSubnet(c)
	c.Default("properties.maxPods", defaultMaxPods(c.Parent, c.New))
	c.Default("properties.count", max(1, pool.Int("minCount")))
	c.keep("properties.scaleSetPriority")
	c.fillVersion(poolVersion, poolCurrentVersion, c.Parent.String(clusterVersion), controlPlaneVersion(c.Parent))

	sku, image := "Ubuntu", "AKSUbuntu-2204gen2containerd-202601.07.0"
	if isWindowsPool(c.New) {
		sku, image = "Windows2022", "AKSWindows-2022-containerd-20348.2402.240410"
	} else if strings.HasPrefix(pool.String("osSKU"), "AzureLinux") {
		image = "AKSAzureLinux-V3gen2-202601.07.0"
	}
	c.Default("properties.osSKU", sku)
	c.Assign("properties.nodeImageVersion", image)
	if c.since("2025-08-01") && !isWindowsPool(c.New) {
		c.Default("properties.securityProfile.sshAccess", "LocalUser")
	}
	pool.respell("securityProfile.sshAccess", "LocalUser", "Disabled")

	fillPriority(c)
	fillUpgradeSettings(c)
	pool.dropEmpty("nodeTaints", "nodeInitializationTaints", "nodeLabels", "tags", "availabilityZones")
}

// sizeWithLocalDisk captures the vCPUs of a size such as Standard_D4ds_v5, whose "d" is a local disk.
var sizeWithLocalDisk = regexp.MustCompile(`(?i)^Standard_[A-Z]+(\d+)[a-z]*d[a-z]*_v\d+$`)

// fillPoolDisk prefers an ephemeral OS disk where the local disk has room for one, as AKS does.
func fillPoolDisk(c *Change) {
	kind, size, cores := "Managed", 128, 0
	if match := sizeWithLocalDisk.FindStringSubmatch(c.New.String("properties.vmSize")); match != nil {
		// A number too long to read counts as large.
		cores, _ = strconv.Atoi(match[1])
	}
	if cores >= 4 && !c.New.is("properties.osDiskType", "Managed") {
		kind, size = "Ephemeral", 150
		if cores > 4 {
			size = 200
		}
	}
	c.Default("properties.osDiskType", kind)
	c.Default("properties.osDiskSizeGB", size)
}

// inheritSubnet puts a new pool that names no subnet into that of the cluster's oldest pool.
func inheritSubnet(c *Change) {
	pools := c.Store.Children(c.ID.Parent(), poolType)
	if c.Old == nil && len(pools) > 0 && pools[0].Has(nodeSubnet) {
		c.New.Default(nodeSubnet, pools[0].String(nodeSubnet))
	}
}

func defaultMaxPods(cluster, pool Object) int {
	switch {
	case isKubenet(cluster):
		return 110
	case hasFlatNetwork(cluster, pool):
		return 30
	}
	return 250
}

func fillPriority(c *Change) {
	pool := c.New.Object("properties")
	if !isSpotPool(c.New) {
		pool.Delete("scaleSetPriority", "scaleSetEvictionPolicy", "spotMaxPrice")
		return
	}
	c.Default("properties.scaleSetEvictionPolicy", "Delete")
	c.Default("properties.spotMaxPrice", -1)
	// A cluster's update passes its pools through as they are.
	if c.Old != nil && c.outer != nil {
		return
	}
	pool.merge(Object{"nodeLabels": Object{spotLabel: "spot"}})
	if taints := pool.Strings("nodeTaints"); !slices.Contains(taints, spotTaint) {
		pool.Set("nodeTaints", append(taints, spotTaint))
	}
}

// fillUpgradeSettings gives a surge to a cluster's first pools, and from 1.32 to any but a spot pool.
func fillUpgradeSettings(c *Change) {
	c.keep(maxSurge, maxUnavailable)
	if c.Old == nil && !isSpotPool(c.New) && (c.outer != nil || nodeVersion(c.New).atLeast(32)) {
		c.New.Default(maxSurge, "10%")
		c.New.Default(maxUnavailable, "0")
	}
	c.New.Default("properties.upgradeSettings", Object{})
}
