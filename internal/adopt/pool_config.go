package adopt

import (
	"strconv"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aksargs"
)

func hasNodeNetwork(profile node) bool {
	return profile.has("allowedHostPorts", "applicationSecurityGroups", "nodePublicIPTags")
}

func nodeNetwork(profile node) value {
	if !hasNodeNetwork(profile) {
		return nil
	}
	tags := dictionary{}
	for _, tag := range profile.items("nodePublicIPTags") {
		tags[tag.textOrEmpty("ipTagType")] = tag.textOrEmpty("tag")
	}
	return object{
		{"allowed_host_ports", profile.each("allowedHostPorts", func(ports node) value {
			return object{
				ports.poolInput("node_network_profile.allowed_host_ports.port_start"),
				ports.poolInput("node_network_profile.allowed_host_ports.port_end"),
				ports.poolInput("node_network_profile.allowed_host_ports.protocol"),
			}
		})},
		{"application_security_group_ids", profile.ids("applicationSecurityGroups", "")},
		{"node_public_ip_tags", tags},
	}
}

func kubeletConfig(config node) value {
	return when(config.has(""), object{
		config.poolInput("kubelet_config.allowed_unsafe_sysctls"),
		config.poolInput("kubelet_config.container_log_max_files"),
		config.poolInput("kubelet_config.container_log_max_size_mb"),
		// The provider reads an absent quota as off, yet defaults it to on.
		{"cpu_cfs_quota_enabled", when(!config.flag("cpuCfsQuota"), always{false})},
		config.poolInput("kubelet_config.cpu_cfs_quota_period"),
		config.poolInput("kubelet_config.cpu_manager_policy"),
		config.poolInput("kubelet_config.image_gc_high_threshold"),
		config.poolInput("kubelet_config.image_gc_low_threshold"),
		config.poolInput("kubelet_config.pod_max_pid"),
		config.poolInput("kubelet_config.topology_manager_policy"),
	})
}

func linuxConfig(config node, ofDefaultPool bool) value {
	kernel := attribute{"sysctl_config", sysctls(config.at("sysctls"))}
	if ofDefaultPool {
		kernel = attribute{"sysctl_configs", listOf(kernel.value)}
	}
	return when(config.has(""), object{
		config.poolInput("linux_os_config.swap_file_size_mb"),
		config.poolInput("linux_os_config.transparent_huge_page_defrag"),
		config.poolInput("linux_os_config.transparent_huge_page"),
		kernel,
	})
}

func sysctls(config node) value {
	const portRange = "netIpv4IpLocalPortRange"
	var settings object
	for _, row := range aksargs.Pool.Row("linux_os_config.sysctl_config").Nested {
		if !strings.HasSuffix(row.ARM, portRange) {
			settings = append(settings, config.poolInput(row.Path))
		}
	}
	if ends := strings.Fields(config.peek(portRange)); len(ends) == 2 {
		low, lowErr := strconv.Atoi(ends[0])
		high, highErr := strconv.Atoi(ends[1])
		if lowErr == nil && highErr == nil {
			config.ignore(portRange)
			settings = append(settings, object{
				{"net_ipv4_ip_local_port_range_min", float64(low)},
				{"net_ipv4_ip_local_port_range_max", float64(high)},
			}...)
		}
	}
	return when(config.has(""), settings)
}
