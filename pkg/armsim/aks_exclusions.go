package armsim

import (
	"maps"
	"slices"
	"strings"
)

// This file has the settings that AKS does not take together.

const (
	minPodsPerNode = 10
	maxPodsPerNode = 250
	minPodsPerPool = 30
)

func hasLongTermSupport(cluster Object) bool {
	return cluster.is("properties.supportPlan", "AKSLongTermSupport")
}

func checkSupportPlan(cluster Object) error {
	if hasLongTermSupport(cluster) && !cluster.is("sku.tier", "Premium") {
		return invalidParameter("supportPlan", "AKSLongTermSupport needs the Premium tier.")
	}
	return nil
}

func checkPrivateAccess(cluster Object) error {
	_, notAnID := ParseID(cluster.String(privateZone))
	switch {
	case !cluster.Bool(privateCluster):
		return nil
	case cluster.Has(authorizedRanges):
		return invalidParameter("apiServerAccessProfile.authorizedIPRanges", "A private cluster cannot have authorized IP ranges.")
	case cluster.is(privateZone, "none") && cluster.Get(apiServerAccess+"enablePrivateClusterPublicFQDN") == false:
		return badRequest("NonePrivateDNSZonePublicFQDNDisabledError", "A private cluster with no private DNS zone needs its public FQDN.")
	case notAnID == nil && cluster.is("identity.type", "SystemAssigned"):
		return badRequest("SystemAssignedIdentityNotSupportedForCustomPrivateDNSZone",
			"A custom private DNS zone needs a user-assigned identity or a service principal.")
	}
	return nil
}

func checkPodLimit(pool Object) error {
	pods, nodes := pool.Int("properties.maxPods"), runningNodes(pool)
	switch {
	case pods == 0:
		return nil
	case pods < minPodsPerNode:
		return badRequest("InsufficientMaxPods", "maxPods is %d, and must be at least %d.", pods, minPodsPerNode)
	case pods > maxPodsPerNode:
		return badRequest("MaxPodsLimitExceeded", "maxPods is %d, and must be at most %d.", pods, maxPodsPerNode)
	case nodes > 0 && pods*nodes < minPodsPerPool:
		return badRequest("InsufficientAgentPoolMaxPodsPerAgentPool", "The pool has room for %d pods (maxPods %d on %d nodes), and needs at least %d.",
			pods*nodes, pods, nodes, minPodsPerPool)
	}
	return nil
}

func checkSystemPoolKind(pool Object) error {
	switch {
	case !isSystemPool(pool):
		return nil
	case isWindowsPool(pool):
		return badRequest("SystemPoolMustBeLinux", "A system node pool must run Linux.")
	case isSpotPool(pool):
		return badRequest("SystemPoolMustBeRegular", "A system node pool cannot use spot machines.")
	case shareOf(pool.String(maxUnavailable), 1) > 0:
		return invalidParameter("agentPoolProfile.upgradeSettings.maxUnavailable", "It cannot be set on a system node pool.")
	}
	return nil
}

func checkUpgradeCanProceed(pool Object) error {
	if !isSpotPool(pool) && pool.isOneOf(maxSurge, "0", "0%") && shareOf(pool.String(maxUnavailable), 1) == 0 {
		return invalidParameter("agentPoolProfile.upgradeSettings.maxSurge", "It must be greater than 0 while maxUnavailable is 0.")
	}
	return nil
}

func checkSandboxing(pool Object) error {
	if pool.Bool("properties.enableFIPS") && strings.HasPrefix(pool.String("properties.workloadRuntime"), "Kata") {
		return invalidParameter("agentPoolProfile.enableFIPS", "The node image for pod sandboxing (Kata) has no FIPS variant.")
	}
	return nil
}

func checkZones(pool Object) error {
	for _, zone := range pool.Strings("properties.availabilityZones") {
		if !slices.Contains([]string{"1", "2", "3"}, zone) {
			return badRequest("AvailabilityZoneNotSupported", "The zone '%s' is not supported. The supported zones are '1,2,3'.", zone)
		}
	}
	return nil
}

// checkLabels passes a reserved label that a pool of the cluster already has, since a rotation copies those that AKS set.
func checkLabels(c *Change) error {
	for _, label := range slices.Sorted(maps.Keys(c.New.Object("properties.nodeLabels"))) {
		reserved := strings.HasPrefix(label, "kubernetes.azure.com/") || strings.HasPrefix(label, "kubernetes.io/")
		inUse := func(pool Object) bool { return pool.Object("properties.nodeLabels")[label] != nil }
		if reserved && label != spotLabel && !slices.ContainsFunc(c.Store.Children(c.ID.Parent(), poolType), inUse) {
			return badRequest("NodeLabelKeyNotAllowed", "The node label '%s' has a prefix that AKS reserves.", label)
		}
	}
	return nil
}

func checkWindowsPool(c *Change) error {
	switch {
	case !isWindowsPool(c.New) || c.Old != nil:
		return nil
	case isKubenet(c.Parent):
		return invalidParameter("agentPoolProfile.osType", "A Windows pool needs the azure network plugin, and the cluster has kubenet.")
	case hasCilium(c.Parent):
		return invalidParameter("agentPoolProfile.osType", "A cluster with the Cilium data plane cannot have a Windows pool.")
	}
	return nil
}
