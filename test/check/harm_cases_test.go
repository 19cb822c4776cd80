package check

import (
	"maps"
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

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

// byAddress takes each edit's field, and its expressions before and after.
func byAddress(rows map[string][][3]string) (edits []edit) {
	for _, address := range slices.Sorted(maps.Keys(rows)) {
		for _, row := range rows[address] {
			edits = append(edits, edit{address, row[0], row[1], row[2]})
		}
	}
	return edits
}

// surroundings are what the edits need. They are only deployed, so they have no second expression.
var surroundings = byAddress(map[string][][3]string{
	cluster + "cilium": {{net + "network_plugin", `"azure"`}, {net + "network_plugin_mode", `"overlay"`}},
	cluster + "policy": {{net + "network_plugin", `"azure"`}},
	cluster + "egress": {{net + "network_plugin", `"azure"`}},
	cluster + "daily":  {{net + "network_plugin", `"azure"`}, {"oidc_issuer_enabled", "true"}},
	cluster + "access": {{entra + "admin_group_object_ids", "[" + groupA + "]"}},
	cluster + "addons": {
		{"oidc_issuer_enabled", "true"},
		{"oms_agent.log_analytics_workspace_id", logs},
		{"key_vault_secrets_provider.secret_rotation_interval", `"2m"`},
	},
	cluster + "proxy": {{"http_proxy_config.http_proxy", `"http://proxy.example:3128"`}},
	pool + "capped":   {{"auto_scaling_enabled", "true"}, {"node_count", "8"}, {"min_count", "1"}},
	pool + "access":   {{"auto_scaling_enabled", "true"}, {"node_count", "3"}},
	pool + "manual":   {{"auto_scaling_enabled", "true"}},
	pool + "drifted":  {{"auto_scaling_enabled", "true"}, {"min_count", "1"}, {"max_count", "30"}},
	network + "inline": {
		{"subnet[0].name", `"kept"`},
		{"subnet[0].address_prefixes", `["10.8.0.0/24"]`},
		{"subnet[1].name", `"nodes"`},
		{"subnet[1].address_prefixes", `["10.8.1.0/24"]`},
	},
	network + "daily":   {{"subnet[0].name", `"kept"`}, {"subnet[0].address_prefixes", `["10.8.0.0/24"]`}},
	registry + "inline": {{"georeplications.location", `"westus"`}},
	routes + "inline":   {{"route[1].name", `"default"`}, {"route[1].address_prefix", `"0.0.0.0/0"`}, {"route[1].next_hop_type", `"Internet"`}},
})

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
	plancheck.RuleAccessOpened: {
		{cluster + "cilium", authorized, `["203.0.113.0/24"]`, `["0.0.0.0/0"]`},
		{cluster + "daily", entra + "admin_group_object_ids", "[" + groupA + "]", "[" + groupB + ", " + groupA + "]"},
		{cluster + "daily", "local_account_disabled", "true", "false"},
	},
	plancheck.RuleIssuerTurnedOn: {{cluster + "access", "oidc_issuer_enabled", "false", "true"}},
	plancheck.RuleTierLowered:    {{cluster + "access", "sku_tier", `"Standard"`, ""}},
}

// everyday edits must give no finding. Many lie just inside the edge of a harm above.
var everyday = byAddress(map[string][][3]string{
	cluster + "channel": {{"automatic_upgrade_channel", `"patch"`, `"stable"`}},
	cluster + "daily": {
		{"tags", "", `{ team = "platform" }`},
		{"kubernetes_version", `"1.31.2"`, `"1.32"`},
		{"sku_tier", "", `"Standard"`},
		{"cost_analysis_enabled", "", "true"},
		{"node_os_upgrade_channel", "", `"SecurityPatch"`},
		{"workload_identity_enabled", "", "true"},
		{"image_cleaner_enabled", "", "true"},
		{"image_cleaner_interval_hours", "", "48"},
		{"azure_policy_enabled", "", "true"},
		{"microsoft_defender.log_analytics_workspace_id", "", logs},
		{"key_vault_secrets_provider.secret_rotation_interval", `"2m"`, `"5m"`},
		{"storage_profile.blob_driver_enabled", "", "true"},
		{"workload_autoscaler_profile.keda_enabled", "", "true"},
		{"auto_scaler_profile.scan_interval", "", `"20s"`},
		{"monitor_metrics.labels_allowed", `"pods=[app]"`, `"pods=[team]"`},
		{"maintenance_window.allowed.day", `"Sunday"`, `"Monday"`},
		{"maintenance_window.allowed.hours", "[1, 2]", "[3, 4]"},
		{authorized, `["203.0.113.0/25"]`, `["203.0.113.0/24", "198.51.100.7/32"]`},
		{balancer + "managed_outbound_ip_count", "1", "2"},
		{balancer + "idle_timeout_in_minutes", "30", "10"},
		{systemPool + "node_count", "3", "2"},
		{systemPool + "orchestrator_version", `"1.31.2"`, `"1.32"`},
		{systemPool + "os_sku", "", `"Ubuntu2204"`},
		{systemPool + "temporary_name_for_rotation", `"spare"`, `"other"`},
		{systemPool + "upgrade_settings.max_surge", `"10%"`, `"33%"`},
	},
	pool + "daily": {
		{"node_count", "20", "11"},
		{"node_labels", `{ a = "b" }`, `{ c = "d" }`},
		{"node_taints", `["old=x:NoExecute"]`, `["new=x:NoSchedule"]`},
		{"scale_down_mode", "", `"Deallocate"`},
		{"mode", "", `"System"`},
		{"upgrade_settings.drain_timeout_in_minutes", "30", "10"},
		{"tags", "", `{ team = "platform" }`},
	},
	pool + "egress": {{"node_count", "1", "10"}},
	pool + "addons": {
		{"node_count", "0", "0"},
		{"node_taints", "", `["empty=pool:NoExecute"]`},
	},
	pool + "access": {
		{"max_count", "10", "3"},
		{"min_count", "2", "1"},
	},
	pool + "overlay": {
		{"auto_scaling_enabled", "", "true"},
		{"min_count", "", "1"},
		{"max_count", "", "5"},
	},
	pool + "manual": {
		{"min_count", "1", ""},
		{"max_count", "10", ""},
	},
	workspace + "daily": {
		{"retention_in_days", "30", "90"},
		{"daily_quota_gb", "5", "-1"},
	},
	network + "daily": {
		{"subnet[1].name", "", `"added"`},
		{"subnet[1].address_prefixes", "", `["10.8.1.0/24"]`},
	},
	registry + "daily": {{"georeplications.location", "", `"westus"`}},
	firewall + "daily": {
		{"security_rule.destination_port_ranges", `["443"]`, `["443", "8443"]`},
		{"security_rule.description", "", `"The shop."`},
	},
	routes + "daily": {
		{"route[1].name", "", `"lab"`},
		{"route[1].address_prefix", "", `"192.168.1.0/24"`},
		{"route[1].next_hop_type", "", `"VnetLocal"`},
	},
})
