// Package migrate_test runs `holdfast migrate` on stacks that the retired module deployed, and then
// the real engine and provider on the result.
package migrate_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/clitest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
)

// write migrates the stack, which must leave no work, and checks that a second run finds none.
func write(t *testing.T, dir string, state []byte, flags ...string) (output string) {
	t.Helper()
	args := append([]string{"migrate", dir, "--source", testenv.Path(), "--write"}, flags...)
	if state != nil {
		args = append(args, "--state", "-")
	}
	got := clitest.Run(t, string(state), args...)
	require.Zero(t, got.Code, got.Stdout+got.Stderr)
	again := clitest.Run(t, string(state), args...)
	require.Zero(t, again.Code, again.Stderr)
	require.Contains(t, again.Stdout, "Nothing to migrate")
	return got.Stdout
}

// azureFlag saves a snapshot, and returns the flag that names it.
func azureFlag(t *testing.T, snapshot armsim.Snapshot) string {
	t.Helper()
	text, err := json.Marshal(snapshot)
	require.NoError(t, err)
	return "--azure=" + filepath.Join(scratch.Dir(t, map[string]string{"azure.json": string(text)}), "azure.json")
}

// nodeOSChannels returns that of each cluster.
func nodeOSChannels(azure *holdfasttest.Azure) map[string]string {
	channels := map[string]string{}
	for _, cluster := range azure.List("Microsoft.ContainerService/managedClusters") {
		channels[strings.ToLower(cluster.ID())] = cluster.String(recorded.NodeOSChannel)
	}
	return channels
}

// upgrade proves that the stack keeps everything in Azure, gains nothing there, and settles.
func upgrade(t *testing.T, stack *holdfasttest.Stack) {
	t.Helper()
	plan := stack.Plan()
	require.True(t, holdfasttest.AssertNoReplacement(t, plan))
	holdfasttest.AssertNoRotation(t, plan)
	for _, change := range plan.Changes() {
		if strings.HasPrefix(change.Type, "azurerm_") || change.Type == "tls_private_key" {
			assert.NotContains(t, []plancheck.Action{plancheck.Create, plancheck.Forget}, change.Action, change.Address)
		}
	}
	plan.Apply()
	for _, request := range stack.Azure.Writes() {
		assert.NotEqual(t, "DELETE", request.Method, request.Path)
	}
	// On the way back, azurerm would replace a pool that has one of these.
	pools := stack.Azure.List("Microsoft.ContainerService/managedClusters/agentPools")
	assert.NotEmpty(t, pools)
	for _, pool := range pools {
		assert.Contains(t, []string{"<nil>", "0"}, fmt.Sprint(pool.Get("properties.upgradeSettings.drainTimeoutInMinutes")), pool.ID())
		assert.Empty(t, pool.Get("properties.upgradeSettings.undrainableNodeBehavior"), pool.ID())
	}
	holdfasttest.AssertEmptyPlan(t, stack.Plan())
}

// Each stack is migrated on its own. One root then calls all nine, under names of their own,
// because starting the provider costs more than planning a cluster.
func TestEveryRecordedStackMovesWithNothingDestroyed(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const provider = "provider \"azurerm\" {\n  features {}\n}\n"
	files := map[string]string{"main.tf": provider}
	var deployments []deployment
	for i, name := range recorded.Names(t) {
		label := fmt.Sprint("stack", i)
		old := recorded.Load(t, name).WithChannel()
		dir := old.WriteRetired(t)
		write(t, dir, old.State, azureFlag(t, old.Azure))
		for file, content := range scratch.Read(t, dir) {
			switch file {
			case ".":
			case "terraform.tfstate":
				require.Equal(t, string(old.State), content, "migrate changed the state")
			case recorded.KeyFile:
				files[file] = content
			default:
				files[name+"/"+file] = strings.NewReplacer(append(renamed(label), provider, "")...).Replace(content)
			}
		}
		files["main.tf"] += fmt.Sprintf("module %q { source = %q }\n", label, "./"+name)
		deployments = append(deployments, redeploy(t, name, "module."+label+".module.aks", renamed(label)...))
	}

	state, azure := combine(t, deployments...)
	stack := holdfasttest.NewStack(t, azure, scratch.Dir(t, files), holdfasttest.Options{State: state})
	channels := nodeOSChannels(azure)
	upgrade(t, stack)
	assert.Equal(t, channels, nodeOSChannels(azure))
	assert.FileExists(t, filepath.Join(stack.Dir, recorded.KeyFile))
}

func TestTheCommandPrintsADiffUnlessToldToWrite(t *testing.T) {
	old := recorded.Load(t, "4.16.0-generated-key").WithChannel()
	dir := old.WriteRetired(t)
	before := scratch.Read(t, dir)

	got := clitest.Run(t, "", "migrate", dir, "--source", testenv.Path(), azureFlag(t, old.Azure))
	assert.Zero(t, got.Code, got.Stderr)
	assert.Contains(t, got.Stdout, "\n+  admin_username = \"azureuser\"\n")
	assert.Contains(t, got.Stdout, "\n+  location = \"westeurope\"\n")
	assert.NotContains(t, got.Stdout, "PRIVATE KEY")
	assert.Equal(t, before, scratch.Read(t, dir))
}

func TestWorkLeftExitsTwo(t *testing.T) {
	dir := scratch.Dir(t, map[string]string{"main.tf": `module "aks" {
  source        = "Azure/aks/azurerm"
  version       = "9.4.1"
  location      = "westeurope"
  agents_taints = ["a=b:NoSchedule"]

  node_os_channel_upgrade = "None"
}
`})
	got := clitest.Run(t, "", "migrate", dir, "--source", testenv.Path(), "--format", "json")
	assert.Equal(t, 2, got.Code)
	var report migrate.Report
	require.NoError(t, json.Unmarshal([]byte(got.Stdout), &report))
	require.Len(t, report.Todo, 1)
	assert.Equal(t, "main.tf", report.Todo[0].File)
	assert.Equal(t, 5, report.Todo[0].Line)
}
