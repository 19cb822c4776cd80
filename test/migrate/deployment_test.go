package migrate_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
)

// deployment is a recording under other names, so that several fit into one state and one Azure.
type deployment struct {
	resources []armsim.Object
	azure     armsim.Snapshot
}

func redeploy(t *testing.T, recording, address string, replacements ...string) deployment {
	t.Helper()
	old := recorded.Load(t, recording).WithChannel()
	azure, err := json.Marshal(old.Azure)
	require.NoError(t, err)
	replacer := strings.NewReplacer(replacements...)

	var d deployment
	var state armsim.Object
	require.NoError(t, json.Unmarshal([]byte(replacer.Replace(string(old.State))), &state))
	for _, resource := range state.Objects("resources") {
		resource.Set("module", strings.Replace(resource.String("module"), "module.aks", address, 1))
		for _, instance := range resource.Objects("instances") {
			instance.Delete("dependencies")
		}
		d.resources = append(d.resources, resource)
	}
	d.azure, err = armsim.ParseSnapshot([]byte(replacer.Replace(string(azure))))
	require.NoError(t, err)
	return d
}

// addSubnetRole adds the assignment that release 9 recorded, whose key is as in release 6.
func (d *deployment) addSubnetRole(t *testing.T, replacements ...string) {
	t.Helper()
	other := redeploy(t, "9.4.1-subnet-roles", d.resources[0].String("module"), replacements...)
	for _, resource := range other.resources {
		if resource.String("type") == "azurerm_role_assignment" {
			d.resources = append(d.resources, resource)
		}
	}
	for _, resource := range other.azure.Resources {
		if strings.Contains(resource.ID(), "/roleAssignments/") {
			d.azure.Resources = append(d.azure.Resources, resource)
		}
	}
}

// setOnCluster changes a setting in the state and in Azure alike.
func (d *deployment) setOnCluster(attribute string, inState any, property string, inAzure any) {
	for _, resource := range d.resources {
		if resource.String("type") == "azurerm_kubernetes_cluster" {
			resource.Set("instances.0.attributes."+attribute, inState)
		}
	}
	for _, resource := range d.azure.Resources {
		if resource.Has("properties.agentPoolProfiles") {
			resource.Set("properties."+property, inAzure)
		}
	}
}

// renamed gives the replacements for "demo", which every recording's names start with. Each has
// a character that base64 lacks, so that no key is touched.
func renamed(name string) []string {
	return []string{"rg-demo", "rg-" + name, "demo-", name + "-", `"demo"`, `"` + name + `"`, "registries/demoacr", "registries/" + name + "acr"}
}

func combine(t *testing.T, deployments ...deployment) ([]byte, *holdfasttest.Azure) {
	t.Helper()
	var resources []armsim.Object
	var snapshots []armsim.Snapshot
	for _, d := range deployments {
		resources, snapshots = append(resources, d.resources...), append(snapshots, d.azure)
	}
	state, err := json.Marshal(armsim.Object{"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "combined", "resources": resources})
	require.NoError(t, err)
	return state, holdfasttest.StartAzure(t, snapshots...)
}
