package migrate

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

const bareCluster = "resource \"azurerm_kubernetes_cluster\" \"c\" {\nnetwork_profile { network_plugin = \"azure\" }\n%s\n}\n"

// assertTodo wants that text among the to-dos, and none at all if it is empty.
func assertTodo(t *testing.T, c testCase, want string) {
	t.Helper()
	todos := c.plan(t, scratch.Dir(t, c.files)).Report().Todo
	if want == "" {
		assert.Empty(t, todos, c.files["main.tf"])
	} else {
		assert.Contains(t, fmt.Sprint(todos), want, c.files["main.tf"])
	}
}

func TestADataSourceThatTheFirstPlanWouldPostponeLeavesATodo(t *testing.T) {
	const (
		reader = `resource "a_reader" "it" { value = data.a_b.it.id }` + "\n"
		role   = `resource "a_role" "it" { scope = module.aks.aks_id }` + "\n"
	)
	waiting := func(entry string) string { return `data "a_b" "it" { depends_on = [` + entry + "] }\n" }
	calling := func(source, entry string) string {
		return fmt.Sprintf("module \"m\" {\nsource = %q\ndepends_on = [%s]\n}\n", source, entry)
	}
	for code, want := range map[string]string{
		waiting("module.aks") + reader:                                         "postpones data.a_b.it, and",
		waiting("module.aks") + `output "o" { value = data.a_b.it.id }`:        "",
		waiting("local.id") + reader + "locals { id = a_role.it.id }\n" + role: "terraform apply -target=module.aks}",
		waiting("a_role.it") + reader + role:                                   "",
		calling("./reads", "a_role.it") + role:                                 "every data source in module.m",
		calling("./reads", "a_other.it"):                                       "",
		calling("./plain", "module.aks"):                                       "",
		calling("example/remote/aws", "module.aks"):                            "every data source in module.m",
		"data \"a_b\" \"it\" {\nname = module.aks.aks_name\nlifecycle {\npostcondition { condition = true }\n}\n}\n" + reader: "postpones data.a_b.it",
	} {
		assertTodo(t, testCase{files: map[string]string{
			"main.tf": release11() + code, "reads/main.tf": "data \"a_b\" \"it\" {}\n" + reader, "plain/main.tf": `resource "a_b" "it" {}`,
			".terraform/modules/modules.json": `{"Modules": [{"Key": "other", "Dir": "plain"}]}`,
		}}, want)
	}
}

func TestAnIgnoredArgumentIsComparedInEveryEnvironment(t *testing.T) {
	const group = `azurerm_resource_group.g {"location": "West Europe"}` + "\n"
	for _, test := range []struct{ code, ignored, dev, prod, todo string }{
		{"location = azurerm_resource_group.g.location", "location", `"location": "westeurope"`, `"location": "westeurope"`, ""},
		{"location = azurerm_resource_group.g.location", "location", `"location": "westeurope"`, `"location": "eastus"`, "held location"},
		{"", "linux_profile", `"linux_profile": []`, `"linux_profile": []`, ""},
		{"", "linux_profile", `"linux_profile": []`, `"linux_profile": [{"admin_username": "ops"}]`, "held linux_profile"},
		{"default_node_pool { node_count = 1 }", "default_node_pool[0].node_count", `"default_node_pool": [{"auto_scaling_enabled": true}]`, `"default_node_pool": [{"auto_scaling_enabled": true}]`, ""},
		{"default_node_pool { node_count = 1 }", "default_node_pool[0].node_count", `"default_node_pool": [{"auto_scaling_enabled": true}]`, `"default_node_pool": [{}]`, "may not always be"},
		{"", "default_node_pool[0].upgrade_settings", `"default_node_pool": [{}]`, `"default_node_pool": [{"upgrade_settings": [{"max_surge": "9"}]}]`, "differ in max_surge"},
	} {
		c := testCase{resource: stack.ClusterType + ".c", files: map[string]string{"main.tf": fmt.Sprintf(bareCluster, test.code+"\nlifecycle { ignore_changes = ["+test.ignored+"] }")}}
		for name, attributes := range map[string]string{"dev": test.dev, "prod": test.prod} {
			c.environments = append(c.environments, Environment{Name: name, State: parseState(t, group+c.resource+" {"+attributes+"}")})
		}
		assertTodo(t, c, test.todo)
	}
}

func TestAReferenceIsNotReplacedByAValueThatTheClusterHasLeft(t *testing.T) {
	code := fmt.Sprintf(bareCluster, `kubernetes_version = "1.33"`) + `output "o" { value = azurerm_kubernetes_cluster.c.kubernetes_version }`
	for version, want := range map[string]string{"1.33": `value = "1.33"`, "1.34": "value = data.azurerm_kubernetes_cluster.c_deployed.kubernetes_version"} {
		state := parseState(t, stack.ClusterType+`.c {"kubernetes_version": "`+version+`"}`)
		assert.Contains(t, testCase{resource: stack.ClusterType + ".c", state: state, files: map[string]string{"main.tf": code}}.rendered(t)["main.tf"], want)
	}
}

func TestSiblingsOfABareClusterAreInspected(t *testing.T) {
	const installed = `{"Modules": [{"Key": "net", "Dir": ".terraform/modules/net"}]}`
	requiring := func(constraint string) string {
		return "terraform {\nrequired_providers { azurerm = \"" + constraint + "\" }\n}\n"
	}
	for _, test := range []struct{ source, own, its, todo string }{
		{"git::https://example.test/net.git", "~> 3.0", "< 4.0", "If there is none, copy .terraform/modules/net to modules/net"},
		{"git::https://example.test/net.git", "~> 3.0", ">= 3.0", ""},
		{"git::https://example.test/net.git", "~> 3.0", "", "is not installed"},
		{"git::https://example.test/net.git", "~> 4.0", "", ""},
		{"Azure/subnets/azurerm", "~> 3.0", "< 4.0", "No release of it can, so copy"},
		{"Azure/network/azurerm", "~> 3.0", "", "No release of this module runs on azurerm 4"},
		{"Azure/vnet/azurerm", "~> 3.0", "< 4.0", "Use a version that can"},
	} {
		files := map[string]string{"main.tf": requiring(test.own) + fmt.Sprintf(bareCluster+"module \"net\" { source = %q }\n", `node_os_channel_upgrade = "None"`, test.source)}
		if test.its != "" {
			files[".terraform/modules/modules.json"], files[".terraform/modules/net/main.tf"] = installed, requiring(test.its)
		}
		assertTodo(t, testCase{resource: stack.ClusterType + ".c", files: files}, test.todo)
	}
}

func TestAListWhoseDriftWasIgnoredIsNotCutBackUnasked(t *testing.T) {
	const address = `azurerm_public_ip.out {"id": "/out"}` + "\n"
	code := callOf("Azure/aks/azurerm//v4", `version = "10.2.0"`, `location = "l"`, `http_proxy_config = { no_proxy = ["a"] }`,
		"load_balancer_profile_enabled = true", "load_balancer_profile_outbound_ip_address_ids = [azurerm_public_ip.out.id]")
	for attributes, want := range map[string]string{
		`"http_proxy_config": [{"no_proxy": ["a"]}]`:                                                    "",
		`"http_proxy_config": [{"no_proxy": ["a", "b"]}]`:                                               `http_proxy_config.no_proxy lacks. Make sure that it has ["b"]`,
		`"network_profile": [{"load_balancer_profile": [{"outbound_ip_address_ids": ["/OUT"]}]}]`:       "",
		`"network_profile": [{"load_balancer_profile": [{"outbound_ip_address_ids": ["/out", "/2"]}]}]`: `Make sure that it has ["/2"]`,
	} {
		assertTodo(t, testCase{state: parseState(t, address+fmt.Sprintf(stateOfCluster, attributes)), files: map[string]string{"main.tf": code}}, want)
	}
}

func TestWhatReliedOnAnOldDefaultStaysAsItIs(t *testing.T) {
	code := callOf("Azure/aks/azurerm", `version = "9.4.1"`, `location = "l"`) + "resource \"azurerm_public_ip\" \"ip\" {\n}\nresource \"azurerm_subnet\" \"s\" {\n}\n"
	deployed := func(lines string) testCase {
		return testCase{state: parseState(t, running("1.33.0")+lines), files: map[string]string{"main.tf": code}}
	}
	old := deployed(`azurerm_public_ip.ip {"sku": "Basic"}` + "\n" + `azurerm_subnet.s {"private_endpoint_network_policies_enabled": true}`).rendered(t)["main.tf"]
	assert.Contains(t, old, `sku = "Basic"`)
	assert.Contains(t, old, `private_endpoint_network_policies = "Enabled"`)
	assert.NotContains(t, deployed(`azurerm_public_ip.ip {"sku": "Standard"}`).rendered(t)["main.tf"], "sku")
	assertTodo(t, deployed(`azurerm_public_ip.ip[0] {"sku": "Basic"}`+"\n"+`azurerm_public_ip.ip[1] {"sku": "Standard"}`), `have "Basic" and "Standard"`)
	assertTodo(t, testCase{files: map[string]string{"main.tf": code}}, "would replace this resource")
}

func TestABareClusterKeepsWhatAzurerm3GaveIt(t *testing.T) {
	on := func(constraint, attributes string) testCase {
		return testCase{resource: stack.ClusterType + ".c", state: parseState(t, stack.ClusterType+".c {"+attributes+"}"), files: map[string]string{
			"main.tf": "terraform {\nrequired_providers { azurerm = \"" + constraint + "\" }\n}\n" + fmt.Sprintf(bareCluster, ""),
		}}
	}
	known := on("~> 3.0", `"image_cleaner_interval_hours": "48", "node_os_channel_upgrade": "None"`)
	assert.Regexp(t, `(?s)node_os_channel_upgrade += "None".*image_cleaner_interval_hours += 48`, known.rendered(t)["main.tf"])
	assertTodo(t, known, "")
	assert.Regexp(t, "image_cleaner_interval_hours += null", on("~> 4.0", "").rendered(t)["main.tf"])
	assertTodo(t, on("~> 4.0", ""), "")
}

func TestAFixedArgumentThatWasIgnoredFollowsWhatIsDeployed(t *testing.T) {
	deployed := func(prefixes map[string]string) testCase {
		c := testCase{resource: stack.ClusterType + ".c", files: map[string]string{
			"main.tf": "variable \"name\" {}\n" + fmt.Sprintf(bareCluster, "dns_prefix = var.name\nlifecycle { ignore_changes = [dns_prefix] }"),
		}}
		for name, prefix := range prefixes {
			c.files[name+".tfvars"] = fmt.Sprintf("name = %q\n", name)
			c.environments = append(c.environments, Environment{Name: name, State: parseState(t, c.resource+` {"dns_prefix": "`+prefix+`"}`), VarFiles: []string{name + ".tfvars"}})
		}
		return c
	}
	both := deployed(map[string]string{"dev": "dev", "prod": "older"})
	assertTodo(t, both, "")
	files := both.rendered(t)
	assert.Contains(t, files["main.tf"], "prefix = var.c_prefix == null ? var.name : var.c_prefix")
	assert.Contains(t, files["prod.tfvars"], `c_prefix = "older"`)
	assert.NotContains(t, files["dev.tfvars"], "c_prefix")

	alone := deployed(nil)
	alone.state = parseState(t, alone.resource+` {"dns_prefix": "older"}`)
	assertTodo(t, alone, "")
	assert.Contains(t, alone.rendered(t)["main.tf"], `prefix = "older"`)

	alone.state.Secrets = []tfstate.Secret{{Value: "older"}}
	assertTodo(t, alone, "held dns_prefix")
	assert.NotContains(t, alone.rendered(t)["main.tf"], "older")
}

func TestAModuleMayPassOnItsWholeClusterIfItsCallersAreServed(t *testing.T) {
	for read, want := range map[string]string{
		"module.m.other": "", "module.m.all.kube_config[0].host": "",
		"module.m.all.sku_tier": "no other is needed", "module.m.all": "no other is needed", "module.m": "no other is needed",
	} {
		assertTodo(t, testCase{resource: "module.m." + stack.ClusterType + ".c", files: map[string]string{
			"main.tf":   "module \"m\" { source = \"./m\" }\nlocals { it = " + read + " }\n",
			"m/main.tf": fmt.Sprintf(bareCluster, "") + `output "all" { value = azurerm_kubernetes_cluster.c }`,
		}}, want)
	}
}

func TestARangeIsTakenFromANetworkByPositionOnlyIfItHasOne(t *testing.T) {
	reading := func(ranges, read string) testCase {
		return testCase{files: map[string]string{"main.tf": release11() + "resource \"azurerm_virtual_network\" \"n\" {\naddress_space = " + ranges + "\n}\nlocals {\nit = " + read + "\n}\n"}}
	}
	const network = "azurerm_virtual_network.n"
	assert.Contains(t, reading("[var.a]", network+"[0].address_space.0").rendered(t)["main.tf"], "tolist("+network+"[0].address_space).0")
	assertTodo(t, reading("[var.a]", network+".address_space[0]"), "")
	assertTodo(t, reading("[var.a, var.b]", network+".address_space[0]"), "has no order")
	assertTodo(t, reading("[var.a, var.b]", "["+network+".address_space, data."+network+".address_space[0]]"), "")
}

func TestAUnitsStrayInputStaysWithoutEffectWhateverTheSource(t *testing.T) {
	c := testCase{files: map[string]string{
		"terragrunt.hcl": "terraform { source = \"tfr:///Azure/aks/azurerm?version=11.5.0\" }\ninputs = {\nlock = {}\nteam = \"shop\"\n}\n",
	}}
	assert.Regexp(t, `# lock = \{}\n+ *team = "shop"`, c.rendered(t)["terragrunt.hcl"])
}
