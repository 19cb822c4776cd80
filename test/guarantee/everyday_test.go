package guarantee

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

// everydayEdits are the edits and drifts that people meet in ordinary use.
func everydayEdits(t *testing.T) []edit {
	const autoscaled = `node_count = null, auto_scaling_enabled = true, min_count = 1, max_count = 9`
	ordinary := join(withWorkspace, `admin_username = "ops"`, keyInput(t, "ok-plain-rsa3072.pub"), pool(autoscaled),
		`auto_scaling_enabled = true, agents_min_count = 1, agents_max_count = 5, tags = { team = "platform" }`,
		`http_proxy_config = { http_proxy = "http://proxy.test:3128/", no_proxy = ["corp.test"] }`)

	edits := []edit{
		{name: "the key gets another comment", set: keyInput(t, "ok-azure-wrap64-comment.pub"), want: quiet},
		{name: "the key is unknown until apply", set: "public_ssh_key = " + later(strconv.Quote(key(t, "ok-crlf.pub"))), want: quiet},
		{name: "the key is sensitive", set: "public_ssh_key = sensitive(" + strconv.Quote(key(t, "ok-crlf.pub")) + ")", want: quiet},
		{set: `location = "West Europe"`, want: quiet},
		{set: `resource_group_name = upper("GROUP")`, want: quiet},
		{set: `prefix = "Demo"`, want: quiet},
		{name: "the location is unknown until apply", set: "location = " + later(`"westeurope"`), want: quiet},
		{name: "the resource group is unknown until apply", set: "resource_group_name = " + later(`"GROUP"`), want: quiet},
		{name: "the prefix is unknown until apply", set: "prefix = " + later(`"demo"`), want: quiet},
		{name: "an old spelling in a pool", set: pool(autoscaled, `auto_scaling_enabled = null, enable_auto_scaling = true`), want: quiet},
		{name: "no_proxy is edited", set: `http_proxy_config = { http_proxy = "http://proxy.test:3128/", no_proxy = ["other.test"] }`, want: changes("no_proxy")},

		{name: "Azure turns the issuer on", drift: operatorSets("", "oidcIssuerProfile.enabled", true), want: quiet},
		{name: "Azure fills in the GPU drivers", drift: onBothPools("gpuProfile.driver", "Install"), want: quiet},
		{name: "an operator sets drain timeouts", drift: onBothPools("upgradeSettings.drainTimeoutInMinutes", 45), want: changes("drain_timeout_in_minutes")},
		{name: "an operator cordons undrainable nodes", drift: onBothPools("upgradeSettings.undrainableNodeBehavior", "Cordon"), want: changes("undrainable_node_behavior")},
		{name: "an operator turns HTTP routing on", drift: operatorSets("", "addonProfiles.httpApplicationRouting.enabled", true), want: quiet},
		{name: "the autoscaler adds nodes", drift: onBothPools("count", 4), set: pool(autoscaled, `node_count = 1`), want: quiet},
		{
			name: "Azure upgrades the cluster", want: quiet,
			drift: func(azure *armsim.Server, cluster string) error { return azure.AutoUpgrade(cluster, "1.34.1") },
		},
		{
			name: "a policy adds tags", set: `ignored_tag_keys = ["costcenter"]`, want: quiet,
			drift: func(azure *armsim.Server, cluster string) error {
				tags := map[string]string{"CostCenter": "42"}
				return errors.Join(azure.AddTags(cluster, tags), azure.AddTags(workspaceOf(cluster), tags))
			},
		},
		{
			name: "another team turns Defender on", want: quiet,
			set: `microsoft_defender_enabled = true, microsoft_defender_workspace_id = ` + sharedWorkspace,
			drift: operatorSets("", "securityProfile.defender", armsim.Object{
				"logAnalyticsWorkspaceResourceId": strings.Trim(sharedWorkspace, `"`), "securityMonitoring": armsim.Object{"enabled": true},
			}),
		},

		{name: "another key", set: keyInput(t, "ok-plain-rsa2048.pub"), want: stops("public_ssh_key", keyMaterial(t, "ok-plain-rsa3072.pub"), "az aks update", "--node-image-only")},
		{name: "the key is dropped", set: `public_ssh_key = ""`, want: stops("public_ssh_key")},
		{name: "the key is changed in Azure", drift: storedKey(key(t, "ok-plain-rsa2048.pub")), want: stops("public_ssh_key", keyMaterial(t, "ok-plain-rsa2048.pub"))},
		{set: `admin_username = "Ops"`, want: stops(`Set admin_username to "ops"`)},
		{set: `admin_username = null`, want: stops(`Set admin_username to "ops"`)},
		{set: `prefix = "other"`, want: stops(`"demo-aks"`, `Set prefix to "demo"`)},
		{set: `prefix = null, cluster_name = "demo-aks"`, want: stops(`"demo-aks"`)},
		{set: `resource_group_name = "rg-shared"`, want: stops("Set resource_group_name to")},
	}
	for i := range edits {
		edits[i].from = ordinary
	}
	return edits
}

func onBothPools(property string, value any) drift {
	return func(azure *armsim.Server, cluster string) error {
		return errors.Join(operatorSets(defaultPool, property, value)(azure, cluster), operatorSets(workPool, property, value)(azure, cluster))
	}
}

func keyMaterial(t *testing.T, file string) string { return strings.Fields(key(t, file))[1] }

// keySpellings pairs each spelling that a cluster may hold with each that may be configured.
func keySpellings(t *testing.T) []edit {
	spellings := []string{"ok-no-comment.pub", "ok-azure-wrap64-comment.pub", "ok-rfc4716-sshkeygen-rsa.pub", "ok-literal-rn-wrapped.pub"}
	var edits []edit
	for _, stored := range spellings {
		for _, configured := range spellings {
			edits = append(edits, edit{
				name:  fmt.Sprintf("%s stored, %s configured", stored, configured),
				from:  join(`admin_username = "ops"`, keyInput(t, "ok-plain-rsa3072.pub")),
				drift: storedKey(key(t, stored)),
				set:   keyInput(t, configured),
				want:  quiet,
			})
		}
	}
	return edits
}
