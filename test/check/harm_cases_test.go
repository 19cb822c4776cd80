package check

import "github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"

// edit is one argument or block, as it is deployed and as it is then written. See config.write.
// Edits of one address share a resource.
type edit struct {
	address, field, before, after string
}

const (
	entra      = "azure_active_directory_role_based_access_control[0]."
	net        = "network_profile[0]."
	balancer   = net + "load_balancer_profile[0]."
	systemPool = "default_node_pool[0]."
	authorized = "api_server_access_profile[0].authorized_ip_ranges"
	groupA     = `"11111111-1111-1111-1111-111111111111"`
	groupB     = `"22222222-2222-2222-2222-222222222222"`
	logs       = workspace + "daily.id"
)

func fixed(address, field, expression string) edit {
	return edit{address, field, expression, expression}
}

// surroundings are what the edits need, and do not change.
var surroundings = []edit{
	fixed(cluster+"cilium", net+"network_plugin", `"azure"`),
	fixed(cluster+"cilium", net+"network_plugin_mode", `"overlay"`),
	fixed(cluster+"policy", net+"network_plugin", `"azure"`),
	fixed(cluster+"egress", net+"network_plugin", `"azure"`),
	fixed(cluster+"daily", net+"network_plugin", `"azure"`),
	fixed(cluster+"access", entra+"admin_group_object_ids", "["+groupA+"]"),
	fixed(cluster+"addons", "oidc_issuer_enabled", "true"),
	fixed(cluster+"addons", "oms_agent.log_analytics_workspace_id", logs),
	fixed(cluster+"addons", "key_vault_secrets_provider.secret_rotation_interval", `"2m"`),
	fixed(cluster+"proxy", "http_proxy_config.http_proxy", `"http://proxy.example:3128"`),
	fixed(pool+"capped", "auto_scaling_enabled", "true"),
	fixed(pool+"capped", "node_count", "8"),
	fixed(pool+"capped", "min_count", "1"),
	fixed(pool+"access", "auto_scaling_enabled", "true"),
	fixed(pool+"access", "node_count", "3"),
	fixed(pool+"manual", "auto_scaling_enabled", "true"),
	fixed(pool+"drifted", "auto_scaling_enabled", "true"),
	fixed(pool+"drifted", "min_count", "1"),
	fixed(pool+"drifted", "max_count", "30"),
	fixed(network+"inline", "subnet[0].name", `"kept"`),
	fixed(network+"inline", "subnet[0].address_prefixes", `["10.8.0.0/24"]`),
	fixed(network+"inline", "subnet[1].name", `"nodes"`),
	fixed(network+"inline", "subnet[1].address_prefixes", `["10.8.1.0/24"]`),
	fixed(network+"daily", "subnet[0].name", `"kept"`),
	fixed(network+"daily", "subnet[0].address_prefixes", `["10.8.0.0/24"]`),
	fixed(registry+"inline", "georeplications.location", `"westus"`),
	fixed(routes+"inline", "route[1].name", `"default"`),
	fixed(routes+"inline", "route[1].address_prefix", `"0.0.0.0/0"`),
	fixed(routes+"inline", "route[1].next_hop_type", `"Internet"`),
}

// harms gives, for each rule, the edits that it must report under their own field.
var harms = map[plancheck.Rule][]edit{
	plancheck.RuleReimage: {
		{cluster + "overlay", net + "network_plugin", `"kubenet"`, `"azure"`},
		{cluster + "overlay", net + "network_plugin_mode", "", `"overlay"`},
		{cluster + "cilium", net + "network_data_plane", "", `"cilium"`},
		{cluster + "policy", net + "network_policy", "", `"calico"`},
		{cluster + "proxy", "http_proxy_config", "{}", ""},
		{cluster + "manual", "custom_ca_trust_certificates_base64", "", `["Y2VydGlmaWNhdGU="]`},
		{cluster + "capped", "node_os_upgrade_channel", "", `"Unmanaged"`},
	},
	plancheck.RuleNodesRemoved: {
		{cluster + "policy", systemPool + "node_count", "4", "2"},
		{pool + "policy", "node_count", "20", "0"},
		{pool + "capped", "max_count", "10", "7"},
		{pool + "manual", "auto_scaling_enabled", "true", "false"},
		{pool + "manual", "node_count", "8", "7"},
	},
	plancheck.RulePodsEvicted: {{pool + "cilium", "node_taints", `["a=b:NoSchedule"]`, `["a=b:NoSchedule", "c=d:NoExecute"]`}},
	plancheck.RuleDataDropped: {{workspace + "short", "retention_in_days", "90", "89"}},
	plancheck.RuleChildDeleted: {
		{network + "inline", "subnet", "{}", ""},
		{registry + "inline", "georeplications", "{}", ""},
	},
	plancheck.RuleOSChanged: {{pool + "proxy", "os_sku", `"Ubuntu"`, `"AzureLinux3"`}},
	plancheck.RuleAccessCut: {
		{cluster + "access", authorized, `["203.0.113.0/24", "198.51.100.0/24"]`, `["203.0.113.0/25", "198.51.100.0/24"]`},
		{cluster + "access", "local_account_disabled", "false", "true"},
		{cluster + "access", entra + "azure_rbac_enabled", "false", "true"},
		{cluster + "access", "run_command_enabled", "", "false"},
		{cluster + "egress", net + "outbound_type", "", `"managedNATGateway"`},
		{cluster + "egress", authorized, "", `["203.0.113.9/32"]`},
		{workspace + "short", "internet_query_enabled", "", "false"},
		{firewall + "inline", "security_rule[0].destination_port_ranges", `["80", "443"]`, `["443"]`},
		{routes + "inline", "route", "{}", ""},
	},
	plancheck.RuleSwitchedOff: {
		{cluster + "addons", "storage_profile[0].disk_driver_enabled", "true", "false"},
		{cluster + "addons", "workload_identity_enabled", "true", ""},
		{cluster + "addons", "oms_agent", "{}", ""},
		{cluster + "addons", "key_vault_secrets_provider", "{}", ""},
		{cluster + "addons", "workload_autoscaler_profile[0].keda_enabled", "true", "false"},
		{cluster + "addons", "automatic_upgrade_channel", `"patch"`, ""},
		{cluster + "addons", "node_os_upgrade_channel", "", `"None"`},
		{cluster + "addons", authorized, `["203.0.113.0/24"]`, ""},
		{workspace + "short", "daily_quota_gb", "10", "5"},
	},
	plancheck.RuleTierLowered: {{cluster + "access", "sku_tier", `"Standard"`, ""}},
}

// everyday edits must give no finding. Many lie just inside the edge of a harm above.
var everyday = []edit{
	{cluster + "daily", "tags", "", `{ team = "platform" }`},
	{cluster + "daily", "kubernetes_version", `"1.31.2"`, `"1.32"`},
	{cluster + "daily", "sku_tier", "", `"Standard"`},
	{cluster + "daily", "cost_analysis_enabled", "", "true"},
	{cluster + "daily", "automatic_upgrade_channel", `"patch"`, `"stable"`},
	{cluster + "daily", "node_os_upgrade_channel", "", `"SecurityPatch"`},
	{cluster + "daily", "oidc_issuer_enabled", "", "true"},
	{cluster + "daily", "workload_identity_enabled", "", "true"},
	{cluster + "daily", "image_cleaner_enabled", "", "true"},
	{cluster + "daily", "image_cleaner_interval_hours", "", "48"},
	{cluster + "daily", "azure_policy_enabled", "", "true"},
	{cluster + "daily", "microsoft_defender.log_analytics_workspace_id", "", logs},
	{cluster + "daily", "key_vault_secrets_provider.secret_rotation_interval", `"2m"`, `"5m"`},
	{cluster + "daily", "storage_profile.blob_driver_enabled", "", "true"},
	{cluster + "daily", "workload_autoscaler_profile.keda_enabled", "", "true"},
	{cluster + "daily", "auto_scaler_profile.scan_interval", "", `"20s"`},
	{cluster + "daily", "monitor_metrics.labels_allowed", `"pods=[app]"`, `"pods=[team]"`},
	{cluster + "daily", "maintenance_window.allowed.day", `"Sunday"`, `"Monday"`},
	{cluster + "daily", "maintenance_window.allowed.hours", "[1, 2]", "[3, 4]"},
	{cluster + "daily", authorized, `["203.0.113.0/25"]`, `["203.0.113.0/24", "198.51.100.7/32"]`},
	{cluster + "daily", entra + "admin_group_object_ids", "[" + groupA + "]", "[" + groupB + ", " + groupA + "]"},
	{cluster + "daily", "local_account_disabled", "true", "false"},
	{cluster + "daily", balancer + "managed_outbound_ip_count", "1", "2"},
	{cluster + "daily", balancer + "idle_timeout_in_minutes", "30", "10"},
	{cluster + "daily", systemPool + "node_count", "3", "2"},
	{cluster + "daily", systemPool + "orchestrator_version", `"1.31.2"`, `"1.32"`},
	{cluster + "daily", systemPool + "os_sku", "", `"Ubuntu2204"`},
	{cluster + "daily", systemPool + "temporary_name_for_rotation", `"spare"`, `"other"`},
	{cluster + "daily", systemPool + "upgrade_settings.max_surge", `"10%"`, `"33%"`},
	{pool + "daily", "node_count", "20", "11"},
	{pool + "daily", "node_labels", `{ a = "b" }`, `{ c = "d" }`},
	{pool + "daily", "node_taints", `["old=x:NoExecute"]`, `["new=x:NoSchedule"]`},
	{pool + "daily", "scale_down_mode", "", `"Deallocate"`},
	{pool + "daily", "mode", "", `"System"`},
	{pool + "daily", "upgrade_settings.drain_timeout_in_minutes", "30", "10"},
	{pool + "daily", "tags", "", `{ team = "platform" }`},
	{pool + "egress", "node_count", "1", "10"},
	{pool + "addons", "node_count", "0", "0"},
	{pool + "addons", "node_taints", "", `["empty=pool:NoExecute"]`},
	{pool + "access", "max_count", "10", "3"},
	{pool + "access", "min_count", "2", "1"},
	{pool + "overlay", "auto_scaling_enabled", "", "true"},
	{pool + "overlay", "min_count", "", "1"},
	{pool + "overlay", "max_count", "", "5"},
	{pool + "manual", "min_count", "1", ""},
	{pool + "manual", "max_count", "10", ""},
	{workspace + "daily", "retention_in_days", "30", "90"},
	{workspace + "daily", "daily_quota_gb", "5", "-1"},
	{network + "daily", "subnet[1].name", "", `"added"`},
	{network + "daily", "subnet[1].address_prefixes", "", `["10.8.1.0/24"]`},
	{registry + "daily", "georeplications.location", "", `"westus"`},
	{firewall + "daily", "security_rule.destination_port_ranges", `["443"]`, `["443", "8443"]`},
	{firewall + "daily", "security_rule.description", "", `"The shop."`},
	{routes + "daily", "route[1].name", "", `"lab"`},
	{routes + "daily", "route[1].address_prefix", "", `"192.168.1.0/24"`},
	{routes + "daily", "route[1].next_hop_type", "", `"VnetLocal"`},
}
