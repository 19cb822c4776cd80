package journeys_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/journey"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
)

const clusterType = "Microsoft.ContainerService/managedClusters"

func TestMoveARelease6StackAndGuardIt(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	old := recorded.Load(t, "6.8.0-pools-acr").WithChannel()
	azure := holdfasttest.StartAzure(t, old.Azure)
	user := arrive(t, old.WriteRetired(t), azure.Env())
	// The retired module is in a registry, so one that only takes the inputs stands in for the copy that init left.
	var standIn strings.Builder
	for input := range old.Inputs {
		fmt.Fprintf(&standIn, "variable %q {}\n", input)
	}
	scratch.Write(t, user.dir, map[string]string{
		".terraform/modules/aks/main.tf": standIn.String(),
		".terraform/modules/modules.json": `{"Modules": [{"Key": "", "Dir": "."}, {"Key": "aks", "Version": "6.8.0",
			"Source": "registry.terraform.io/Azure/aks/azurerm", "Dir": ".terraform/modules/aks"}]}`,
	})

	assert.Contains(t, user.run(journey.Blocks(t, "move", "save", "migrate", "rehearse", "apply")), "Safe: ")
	require.NotEmpty(t, azure.Writes())
	for _, write := range azure.Writes() {
		assert.NotEqual(t, "DELETE", write.Method, write.Path)
	}
	assert.Contains(t, user.run(journey.Blocks(t, "guard", "guard")), "0 added, 0 changed, 0 destroyed")

	azure.ClearRequests()
	user.run(`sed -i 's/"azureuser"/"someone"/' main.tf`)
	output, code := user.try(journey.Blocks(t, "guard", "guard"))
	assert.Equal(t, 2, code, output)
	assert.Contains(t, output, "[condition-failed]")
	assert.Contains(t, strings.Join(strings.Fields(output), " "), strings.Join(strings.Fields(journey.Blocks(t, "guard", "stop")), " "))
	assert.Empty(t, azure.Writes())
}

func TestWriteAnUpgradeTestForAnotherModule(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	user := arrive(t, scratch.Dir(t, map[string]string{
		"main.tf": `
resource "azurerm_resource_group" "this" {
  name     = "rg-mine"
  location = "westeurope"
}`,
		"example/main.tf": `
provider "azurerm" {
  features {}
}
module "mine" {
  source = "./.."
}`,
		"upgrade_test.go": journey.Blocks(t, "guard", "test file"),
	}), nil)
	scratch.Commit(t, user.dir, "v1.0.0")
	assert.Regexp(t, `ok\s+example.com/mine`, user.run(journey.Blocks(t, "guard", "test")))

	user.run(`sed -i 's/"this"/"main"/' main.tf`)
	output, code := user.try("go test .")
	assert.Equal(t, 1, code)
	assert.Contains(t, output, "moved {", "the failure gives the fix")
}
