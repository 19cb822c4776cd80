package guarantee

import (
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

const (
	poolBefore = "azurerm_kubernetes_cluster_node_pool.node_pool_create_before_destroy"
	poolAfter  = "azurerm_kubernetes_cluster_node_pool.node_pool_create_after_destroy"

	// The two pool resources are twins, so the rows are shared out between them.
	spot    = `create_before_destroy = false, priority = "Spot", eviction_policy = "Deallocate", spot_max_price = 0.5`
	ipTags  = `node_public_ip_enabled = true, node_network_profile = { node_public_ip_tags = { RoutingPreference = "Internet" } }`
	tuned   = `upgrade_settings = { max_surge = "1", drain_timeout_in_minutes = 45, undrainable_node_behavior = "Cordon" }`
	windows = `os_type = "Windows", os_sku = "Windows2022"`
)

// poolEdit changes attributes of a pool that was deployed with others.
func poolEdit(deployed, changed string, want outcome) edit {
	return edit{fromPool: &deployed, pool: changed, want: want}
}

func poolStops(attribute, deployed string) outcome {
	return stops(`node_pools["work"].` + attribute + " differs from the deployed pool, which has " + deployed)
}

func pinStops(attribute, deployed string) outcome {
	return stopsEarly(poolStops(attribute, deployed).stops...)
}

var poolArguments = slices.Concat(poolChanges, fixedPoolArguments, rotatingPoolArguments)

var poolChanges = []edit{
	poolEdit("", `name = "next"`, destroys(poolBefore)),
	poolEdit(spot, `name = "next"`, destroys(poolAfter)),
	poolEdit("", `exact_name = false`, quiet),
	{name: "a pool takes a name that Azure has", from: pool(), drift: addPool("next", "Standard_D2s_v3"), set: pool(`name = "next"`), want: poolStops("name", `"work"`)},
	poolEdit("", `create_before_destroy = false`, stopsEarly(`node_pools["work"].create_before_destroy`, "which has true", "moved {")),
	poolEdit(spot, `create_before_destroy = true`, pinStops("create_before_destroy", "false")),

	poolEdit("", `priority = "Spot"`, pinStops("priority", `"Regular"`)),
	poolEdit("", `windows_profile = {}`, quiet),
	poolEdit("", ipTags, pinStops("node_network_profile.node_public_ip_tags", "none")),
	poolEdit(spot, `eviction_policy = null`, quiet),
	poolEdit(spot, `upgrade_settings = { drain_timeout_in_minutes = 5 }`, changes("drain_timeout_in_minutes")),
	poolEdit(join(ipTags, tuned), `node_network_profile = null`, pinStops("node_network_profile.node_public_ip_tags", `{"RoutingPreference":"Internet"}`)),
	poolEdit(join(ipTags, tuned), `upgrade_settings = null`, changes("undrainable_node_behavior")),
	{
		name: "other IP tags on a pool in Azure", from: pool(ipTags, tuned),
		drift: operatorSets(workPool, "networkProfile.nodePublicIPTags", []armsim.Object{{"ipTagType": "Other", "tag": "x"}}),
		want:  poolStops("node_network_profile.node_public_ip_tags", `{"Other":"x"}`),
	},

	poolEdit("", `os_sku = "AzureLinux"`, changes("os_sku")),
	{
		name: "pool on another Windows image", from: join(flatAzureCNI, pool(windows)),
		set: pool(windows, `os_sku = "Windows2019"`), want: poolStops("os_sku", `"Windows2022"`),
	},
	{
		name: "a suffixed Windows pool is given another os_type", from: join(flatAzureCNI, pool(`os_type = "Windows", exact_name = false`)),
		set: pool(`exact_name = false`), want: poolStops("os_type", `"Windows"`),
	},
	{
		name: "pool values unknown until apply", from: pool(spot), want: quiet,
		set: pool(spot, `name = `+later(`"work"`), `priority = `+later(`"Spot"`), `eviction_policy = `+later(`"Deallocate"`), `spot_max_price = `+later("0.5")),
	},
	{
		name: "an operator sets a drain timeout on a pool that sends none", from: bare,
		drift: operatorSets(workPool, "upgradeSettings.drainTimeoutInMinutes", 45),
		want:  trips(`This plan would replace the pool node_pools["work"]`),
	},
	{
		name: "a pool deleted in Azure comes back", from: pool(), want: outcome{adds: poolBefore},
		drift: func(azure *armsim.Server, cluster string) error { return azure.Delete(cluster + workPool) },
	},

	poolEdit("", `vm_size = "standard_d2s_v3"`, quiet),
}

var fixedPoolArguments = sharing(
	poolEdit("", `capacity_reservation_group_id = `+reservations, poolStops("capacity_reservation_group_id", "none")),
	poolEdit("", `gpu_driver = "None"`, poolStops("gpu_driver", "none")),
	poolEdit("", `gpu_instance = "MIG1g"`, poolStops("gpu_instance", "none")),
	poolEdit("", `host_group_id = `+hostGroup, poolStops("host_group_id", "none")),
	poolEdit("", `proximity_placement_group_id = `+placementGroup, poolStops("proximity_placement_group_id", "none")),
	poolEdit("", `os_type = "Windows"`, poolStops("os_type", `"Linux"`)),
	poolEdit("", `windows_profile = { outbound_nat_enabled = false }`, poolStops("windows_profile.outbound_nat_enabled", "true")),
	poolEdit(spot, `eviction_policy = "Delete"`, poolStops("eviction_policy", `"Deallocate"`)),
	poolEdit(spot, `spot_max_price = null`, poolStops("spot_max_price", "0.5")),
	poolEdit(join(ipTags, tuned), `node_public_ip_prefix_id = `+addressPrefix, poolStops("node_public_ip_prefix_id", "none")),
)

var rotatingPoolArguments = sharing(
	poolEdit("", `vm_size = "Standard_D4s_v3"`, rotates("vm_size")),
	poolEdit("", `zones = ["1"]`, rotates("zones")),
	poolEdit("", `vnet_subnet = { id = `+nodeSubnet+` }`, rotates("vnet_subnet_id")),
	poolEdit("", `pod_subnet_id = `+otherSubnet, rotates("pod_subnet_id")),
	poolEdit("", `max_pods = 50`, rotates("max_pods")),
	poolEdit("", `os_disk_size_gb = 64`, rotates("os_disk_size_gb")),
	poolEdit("", `os_disk_type = "Ephemeral"`, rotates("os_disk_type")),
	poolEdit(spot, `kubelet_config = { container_log_max_files = 7 }`, rotates("kubelet_config.container_log_max_line")),
	poolEdit(spot, `kubelet_disk_type = "Temporary"`, rotates("kubelet_disk_type")),
	poolEdit(spot, `linux_os_config = { transparent_huge_page = "never" }`, rotates("linux_os_config.transparent_huge_page_enabled")),
	poolEdit(spot, `fips_enabled = true`, rotates("fips_enabled")),
	poolEdit(spot, `enable_host_encryption = true`, rotates("host_encryption_enabled")),
	poolEdit(spot, `enable_node_public_ip = true`, rotates("node_public_ip_enabled")),
	poolEdit(spot, `snapshot_id = `+poolSnapshot, rotates("snapshot_id")),
	poolEdit(spot, `ultra_ssd_enabled = true`, rotates("ultra_ssd_enabled")),
)
