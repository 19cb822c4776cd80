package migrate

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

const onAzurerm3 = "terraform {\nrequired_providers { azurerm = \"~> 3.0\" }\n}\n"

// snapshotOf holds a cluster on a node OS channel, or on none for "".
func snapshotOf(id, channel string) *armsim.Snapshot {
	body := armsim.Object{"id": id}
	body.Set("properties.agentPoolProfiles", []armsim.Object{{"name": "system"}})
	if channel != "" {
		body.Set("properties.autoUpgradeProfile.nodeOSUpgradeChannel", channel)
	}
	return &armsim.Snapshot{Resources: []armsim.Object{body}}
}

// eachWayOfWriting gives a cluster on azurerm 3 as a call and as a resource, with the address that it has in a state.
func eachWayOfWriting(inputs string, test func(c testCase, address string)) {
	const variable = "variable \"os\" { default = null }\n"
	test(testCase{files: map[string]string{"main.tf": variable + callOf("Azure/aks/azurerm", `version = "9.4.1"`, "location = local.here", inputs)}}, "module.aks."+stack.ClusterType+".main")
	test(testCase{resource: stack.ClusterType + ".c", files: map[string]string{"main.tf": variable + onAzurerm3 + fmt.Sprintf(bareCluster, inputs)}}, stack.ClusterType+".c")
}

func TestTheNodeOSChannelIsKeptOrLeftAsATodo(t *testing.T) {
	const unknown, noState = "no state or snapshot shows their channel", "-"
	for _, test := range []struct {
		inputs, state string
		azure         *armsim.Snapshot
		written, todo string
	}{
		{state: noState, todo: unknown},
		{state: noState, inputs: "node_os_channel_upgrade = var.os", written: "var.os", todo: unknown},
		{state: noState, inputs: `node_os_channel_upgrade = "None"`, written: `"None"`},
		{state: noState, inputs: `automatic_channel_upgrade = "node-image"`},
		{todo: unknown},
		{state: `, "automatic_channel_upgrade": "node-image"`},
		{azure: snapshotOf("/other", "None"), todo: unknown},
		{azure: snapshotOf("/c", "Unheard"), todo: unknown},
		{azure: snapshotOf("/c", "NodeImage")},
		{azure: snapshotOf("/C", "securitypatch"), written: `"SecurityPatch"`},
		{azure: snapshotOf("/c", ""), todo: "Azure lists no node OS channel"},
		{azure: snapshotOf("/c", "None"), inputs: "node_os_channel_upgrade = var.os", written: `var.os == null \? "None" : var.os`},
		{azure: snapshotOf("/c", ""), inputs: `node_os_channel_upgrade = "None"`, written: `"None"`},
	} {
		eachWayOfWriting(test.inputs, func(c testCase, address string) {
			if test.state != noState {
				c.state = parseState(t, address+` {"id": "/c"`+test.state+"}")
			}
			if test.azure != nil {
				c.snapshots = []*armsim.Snapshot{test.azure}
			}
			assertTodo(t, c, test.todo)
			if code := c.rendered(t)["main.tf"]; test.written == "" {
				assert.NotRegexp(t, `node_os_channel_upgrade +=`, code)
			} else {
				assert.Regexp(t, `node_os_channel_upgrade += `+test.written+"\n", code)
			}
		})
	}
}

func TestEachEnvironmentKeepsItsOwnNodeOSChannel(t *testing.T) {
	eachWayOfWriting("", func(c testCase, address string) {
		for name, channel := range map[string]string{"dev": "NodeImage", "prod": "None"} {
			c.files[name+".tfvars"] = ""
			c.snapshots = append(c.snapshots, snapshotOf("/"+name, channel))
			c.environments = append(c.environments, Environment{Name: name, State: parseState(t, address+` {"id": "/`+name+`"}`), VarFiles: []string{name + ".tfvars"}})
		}
		assertTodo(t, c, "")
		files := c.rendered(t)
		assert.Regexp(t, `node_os_channel_upgrade += var\.\w+_node_os_channel_upgrade`, files["main.tf"])
		assert.Contains(t, files["prod.tfvars"], `_node_os_channel_upgrade = "None"`)
		assert.Empty(t, files["dev.tfvars"])

		c.environments[0].VarFiles, c.environments[1].VarFiles = nil, nil
		assertTodo(t, c, "different")
	})
}

func TestTheStateAloneShowsThatAClusterRanOnAzurerm3(t *testing.T) {
	c := testCase{resource: stack.ClusterType + ".c", files: map[string]string{"main.tf": fmt.Sprintf(bareCluster, "auto_scaler_profile {}")}}
	c.state = parseState(t, c.resource+` {"automatic_channel_upgrade": ""}`)
	assertTodo(t, c, "shows their channel")
	assert.Regexp(t, "skip_nodes_with_local_storage += true", c.rendered(t)["main.tf"])

	c.state = parseState(t, c.resource+` {"automatic_upgrade_channel": ""}`)
	assertTodo(t, c, "")
	assert.Regexp(t, "skip_nodes_with_local_storage += false", c.rendered(t)["main.tf"])
}

func TestASettingThatAzurerm3DidNotManageIsNotUndoneUnasked(t *testing.T) {
	const controller = "properties.ingressProfile.webAppRouting.nginx.defaultIngressControllerType"
	for _, test := range []struct {
		property    string
		value       any
		state, todo string
	}{
		{controller, "Internal", "", `Set web_app_routing.default_nginx_controller = "Internal".`},
		{controller, "AnnotationControlled", "", ""},
		{"properties.metricsProfile.costAnalysis.enabled", true, "", "Set cost_analysis_enabled = true."},
		{"properties.metricsProfile.costAnalysis.enabled", false, "", ""},
		{"properties.metricsProfile.costAnalysis.enabled", true, `, "cost_analysis_enabled": true`, ""},
	} {
		eachWayOfWriting("", func(c testCase, address string) {
			c.state, c.snapshots = parseState(t, address+` {"id": "/c"`+test.state+"}"), []*armsim.Snapshot{snapshotOf("/c", "NodeImage")}
			c.snapshots[0].Resources[0].Set(test.property, test.value)
			assertTodo(t, c, test.todo)
		})
	}
}

func TestAppRoutingOnAzurerm3NeedsASnapshot(t *testing.T) {
	for routing, want := range map[string]string{`[{}]`: "resets app routing's controller", `[{"default_nginx_controller": "None"}]`: "", `[]`: ""} {
		eachWayOfWriting(`node_os_channel_upgrade = "None"`, func(c testCase, address string) {
			c.state = parseState(t, address+` {"web_app_routing": `+routing+"}")
			assertTodo(t, c, want)
		})
	}
}
