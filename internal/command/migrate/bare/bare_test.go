package bare

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// convert returns the code and then the to-dos, with each run of white space as one space.
func convert(t *testing.T, inCluster, beside string) (text string, todos int) {
	file, err := tfsource.Parse("main.tf", []byte("resource \"azurerm_kubernetes_cluster\" \"c\" {\nnetwork_profile { network_plugin = \"azure\" }\n"+inCluster+"\n}\n"+beside+"\n"))
	require.NoError(t, err)
	module := config.NewModule(".", file)
	conversion := Conversion{Module: module, Cluster: file.Nested()[0], Source: "./holdfast",
		Uses: []stack.Use{{Site: module.Sites()[0], Env: &stack.Environment{Environment: &config.Environment{}}}},
		Note: func(*tfsource.Node, string, ...any) {},
		Todo: func(_ *tfsource.Node, format string, args ...any) {
			text, todos = text+fmt.Sprintf(format, args...), todos+1
		},
	}
	if _, err := conversion.Run(); err != nil {
		return err.Error(), 1
	}
	code, err := file.Render()
	require.NoError(t, err)
	return regexp.MustCompile(`\s+`).ReplaceAllString(string(code)+text, " "), todos
}

func poolWith(body string) string {
	return "resource \"azurerm_kubernetes_cluster_node_pool\" \"p\" {\nkubernetes_cluster_id = azurerm_kubernetes_cluster.c.id\n" + body + "\n}\n"
}

func ignoring(list string) string { return "lifecycle {\nignore_changes = " + list + "\n}" }

func output(value string) string { return "output \"o\" { value = " + value + " }" }

func TestWhatTheModuleCanExpressLeavesNoTodo(t *testing.T) {
	for _, row := range [][3]string{
		{"for_each = toset([\"a\"])\nname = each.key", output(`azurerm_kubernetes_cluster.c["a"].id`), `to = module.c["a"].azurerm_kubernetes_cluster.main } output "o" { value = module.c["a"].aks_id }`},
		{"provider = azurerm.hub", "", "providers = { azurerm = azurerm.hub }"},
		{"", `module "c" { source = "./other" }`, `module "c_cluster"`},
		{"timeouts { create = \"2h\" }", "", `timeouts = { create = "2h" }`},
		{"role_based_access_control_enabled = var.rbac", "", "= var.rbac != null ? var.rbac : true"},
		{"dns_prefix = var.a\ndns_prefix_private_cluster = var.b", "", `prefix = var.a != null ? var.a : ""`},
		{"automatic_upgrade_channel = \"patch\"\nkubernetes_version = \"1.35\"", "", `"patch" kubernetes_version = "1.35"`},
		{"automatic_upgrade_channel = \"patch\"\nkubernetes_version = \"1.35.1\"", "", `# kubernetes_version = "1.35.1"`},
		{"automatic_upgrade_channel = var.channel\nkubernetes_version = var.v", "", `kubernetes_version = var.channel == "stable"`},
		{"ingress_application_gateway { gateway_id = var.id }", "", "create_role_assignments_for_application_gateway = false"},
		{"ingress_application_gateway {\ngateway_id = var.id\nsubnet_id = var.subnet\n}", "", ".id, null) == null ? { subnet_id = var.subnet } : null"},
		{"dynamic \"identity\" {\nfor_each = var.sp ? [] : [1]\ncontent { type = \"UserAssigned\" }\n}", "", `identity_type = !var.sp ? "UserAssigned" : null`},
		{"http_proxy_config { http_proxy = var.proxy }", "", `https_proxy = ""`},
		{ignoring(`[kubernetes_version, "windows_profile", kubelet_identity, tags.owner]`), poolWith("node_count = 1\n" + ignoring(`[tags["cost"]]`)), `ignored_tag_keys = ["cost", "owner"]`},
		{"automatic_upgrade_channel = \"stable\"\nkubernetes_version = \"1.35\"\n" + ignoring("[kubernetes_version]"), "", `# kubernetes_version = "1.35"`},
		{"", poolWith("auto_scaling_enabled = local.on\n"+ignoring("[node_count]")) + "locals { on = true }", `after_destroy["p"]`},
		{"", output("azurerm_kubernetes_cluster.c.sku_tier"), `value = "Free"`},
		{"location = var.l\ndepends_on = [a_b.c]", poolWith("node_count = 1\ndepends_on = [a_b.c, module.m, azurerm_kubernetes_cluster.c]"), "location = [var.l, a_b.c, module.m][0]"},
		{"", poolWith("node_count = 1") + "resource \"a_b\" \"c\" {\ndepends_on = [azurerm_kubernetes_cluster.c, a_b.d, azurerm_kubernetes_cluster_node_pool.p]\n}", "depends_on = [module.c.aks_id, a_b.d, module.c.node_pool_ids]"},
		{"", "data \"a_b\" \"c\" {\nmetadata { name = \"n\" }\ndepends_on = [azurerm_kubernetes_cluster.c]\n}", `name = module.c.aks_id != "" ? "n" : null } }`},
		{"", `data "a_b" "c" { name = azurerm_kubernetes_cluster.c.name }`, `name = module.c.aks_id != "" ? module.c.aks_name : null`},
		{"", `data "a_b" "c" { name = azurerm_kubernetes_cluster.c.id }`, "{ name = module.c.aks_id }"},
		{"", poolWith("count = 2\nnode_count = 1\nname = \"p${count.index}\"") + output("azurerm_kubernetes_cluster_node_pool.p[1].id"), `module.c.node_pool_ids["p_1"]`},
		{"", poolWith("node_count = 1\nlifecycle { create_before_destroy = true }"), `node_pool_create_before_destroy["p"]`},
		{"name = var.n", poolWith("node_count = 1\ntags = local.tags") + "locals {\ntags = { of = local.of }\nof = azurerm_kubernetes_cluster.c.name\n}", "tags = { of = var.n }"},
		{"lifecycle {\n# Why.\n}", "", `# Why. module "c"`},
		{"service_principal { client_secret = var.s }", output("azurerm_kubernetes_cluster.c.service_principal[0].client_secret"), "value = sensitive(var.s)"},
		{"", "import {\nto = azurerm_kubernetes_cluster.c\nid = var.id\n}", "to = module.c.azurerm_kubernetes_cluster.main id"},
		{"", "moved {\nfrom = azurerm_kubernetes_cluster.old\nto = azurerm_kubernetes_cluster.c\n}", "old to = azurerm_kubernetes_cluster.c }"},
	} {
		text, todos := convert(t, row[0], row[1])
		assert.Contains(t, text, row[2])
		assert.Zero(t, todos, text)
	}
}

func TestWhatItCannotIsKeptWithATodo(t *testing.T) {
	const stays = `resource "azurerm_kubernetes_cluster_node_pool" "p" { kubernetes_cluster_id = module.c.aks_id`
	for _, row := range [][3]string{
		{"auto_scaler_profile { scan_interval = \"20s\" }", "", "sends the scan interval"},
		{"unheard_of = 1", "", "# unheard_of = 1"},
		{"provisioner \"local-exec\" {\ncommand = \"true\"\n}", "", `# command = "true"`},
		{"lifecycle { prevent_destroy = true }", "", "# prevent_destroy = true"},
		{ignoring("all"), "", "cannot ignore all changes"},
		{ignoring("[tags]"), "", "ignore_changes held tags"},
		{ignoring("[microsoft_defender]"), "", "Make its input equal to what is deployed"},
		{ignoring("[default_node_pool[0].node_count]") + "\ndefault_node_pool { node_count = 3 }", "", "held default_node_pool.node_count"},
		{ignoring("[kubernetes_version]") + "\nkubernetes_version = \"1.30\"", "", `# kubernetes_version = "1.30"`},
		{"for_each = var.clusters", "", "give a state that has them with --state or --env"},
		{"", output("azurerm_kubernetes_cluster.c"), "value = local.c_cluster_attributes"},
		{"count = 2", output("[for one in azurerm_kubernetes_cluster.c : one.id]"), "c_cluster_attributes = [for call in module.c : {"},
		{"", output("azurerm_kubernetes_cluster.c.edge_zone"), "has no output for azurerm_kubernetes_cluster.c.edge_zone"},
		{"dns_prefix = \"c\"\n" + ignoring("[dns_prefix]"), "", "no state shows that they agree"},
		{ignoring("[default_node_pool[0].upgrade_settings]"), "", "Given --state, migrate writes it"},
		{"", poolWith("auto_scaling_enabled = var.on\n"+ignoring("[node_count]")) + `variable "on" { default = true }`, "may not always be"},
		{"", poolWith("tags = local.tags") + "locals { tags = { of = azurerm_kubernetes_cluster.c.fqdn } }", "through local.tags"},
		{"", poolWith("count = local.on ? 1 : 0") + "locals { on = azurerm_kubernetes_cluster.c.azure_policy_enabled }", "through local.on"},
		{"", poolWith("node_public_ip_prefix_id = a_b.c.id") + `resource "a_b" "c" { group = azurerm_kubernetes_cluster.c.node_resource_group }`, "through a_b.c"},
		{"", "resource \"terraform_data\" \"d\" {\nlifecycle { replace_triggered_by = [azurerm_kubernetes_cluster.c.id] }\n}", "cannot name a resource inside a module"},
		{"service_principal { client_secret = \"s\" }", output("azurerm_kubernetes_cluster.c.service_principal[0].client_secret"), "has no output for"},
		{"", poolWith(""), "no state shows one size"},
		{"", poolWith("for_each = var.pools"), stays},
		{"", poolWith("depends_on = [a_b.late]") + `resource "a_b" "late" { scope = azurerm_kubernetes_cluster.c.id }`, stays},
		{"", poolWith("provider = azurerm.other"), stays},
		{"", poolWith("tags = { host = azurerm_kubernetes_cluster.c.fqdn }"), stays},
		{"", poolWith(ignoring("[node_taints]")), stays},
		{"", poolWith("") + output("azurerm_kubernetes_cluster_node_pool.p.vm_size"), stays},
	} {
		text, todos := convert(t, row[0], row[1])
		assert.Contains(t, text, row[2])
		assert.Equal(t, 1, todos, text)
	}
}
