package migrate_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
)

// turnOnEntra makes a deployment one whose sign-in named no tenant, so that Azure filled it in.
func (d *deployment) turnOnEntra() {
	const tenant = "22222222-2222-2222-2222-222222222222"
	d.setOnCluster("role_based_access_control_enabled", true, "enableRBAC", true)
	d.setOnCluster("azure_active_directory_role_based_access_control",
		[]any{armsim.Object{"tenant_id": tenant, "admin_group_object_ids": []any{}, "azure_rbac_enabled": false}},
		"aadProfile", armsim.Object{"managed": true, "tenantID": tenant})
}

func TestOneRunServesEveryEnvironment(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	dir, outside := unpack(t, "environments"), t.TempDir()
	var args []string
	states, clouds := map[string][]byte{}, map[string]*holdfasttest.Azure{}
	for _, name := range []string{"dev", "prod"} {
		deployed := redeploy(t, "9.4.1-subnet-roles", "module.aks", renamed(name)...)
		if name == "prod" {
			deployed.turnOnEntra()
		}
		states[name], clouds[name] = combine(t, deployed)
		scratch.Write(t, outside, map[string]string{name: string(states[name])})
		args = append(args, "--env", filepath.Join(outside, name)+","+filepath.Join(dir, name+".tfvars"), azureFlag(t, clouds[name].Snapshot()))
	}
	assert.Regexp(t, `prod +1 +1.33.0 +prod.tfvars +k8s = "1.33.0"`, write(t, dir, nil, args...))

	files := scratch.Read(t, dir)
	for name, state := range states {
		options := holdfasttest.Options{State: state, Files: map[string]string{"terraform.tfvars": files[name+".tfvars"]}}
		upgrade(t, holdfasttest.NewStack(t, clouds[name], dir, options))
		cluster := clouds[name].Get(clouds[name].GroupID("rg-"+name) + "/providers/Microsoft.ContainerService/managedClusters/" + name + "-aks")
		assert.Equal(t, name == "prod", cluster.Has("properties.aadProfile"), name)
	}
}

func TestTheMigratedCodePlansANewEnvironment(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	dir := unpack(t, "unbuilt")
	write(t, dir, nil, "--env", ","+filepath.Join(dir, "new.tfvars"))

	planned := holdfasttest.NewStack(t, holdfasttest.StartAzure(t), dir, holdfasttest.Options{}).Plan().Struct().ResourcePlannedValuesMap
	for _, call := range []string{"module.direct", "module.wrapped.module.aks"} {
		assert.Contains(t, planned, call+`.azurerm_role_assignment.network_contributor["vnet-subnet"]`)
	}
}
