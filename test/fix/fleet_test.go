// Package fix_test runs `holdfast fix` on plans and states of the real engine and provider, and plans
// what it has written. test/check does that for the remedies on bare resources.
package fix_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/remedies"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/clitest"
)

const (
	today   = "2026-12-25"
	wrapper = "cluster/main.tf"
	devFile = "-var-file=dev.tfvars"
)

// fleet is the environment dev of a wrapper module with for_each, in the user's folder and in a copy that is deployed.
type fleet struct {
	t     *testing.T
	dir   string
	stack *holdfasttest.Stack
}

func (f *fleet) files() map[string]string {
	files := scratch.Read(f.t, f.dir)
	maps.DeleteFunc(files, func(_, text string) bool { return text == "" })
	return files
}

func (f *fleet) edit(name, old, text string) {
	f.t.Helper()
	require.Contains(f.t, f.files()[name], old)
	scratch.Write(f.t, f.dir, map[string]string{name: strings.Replace(f.files()[name], old, text, 1)})
}

func (f *fleet) plan() *holdfasttest.Plan {
	for name, text := range f.files() {
		f.stack.WriteFile(name, text)
	}
	return f.stack.Plan(devFile)
}

// fix writes, and makes sure that a second run has nothing to do.
func (f *fleet) fix(input []byte, args ...string) string {
	f.t.Helper()
	args = append([]string{"fix", f.dir, "--write", "--on", today, "--var-file", filepath.Join(f.dir, "dev.tfvars")}, args...)
	result := clitest.Run(f.t, string(input), args...)
	f.t.Log("\n" + result.Stdout)
	require.Zero(f.t, result.Code, result.Stdout+result.Stderr)
	written, again := f.files(), clitest.Run(f.t, string(input), args...)
	assert.Zero(f.t, again.Code, again.Stdout)
	assert.Equal(f.t, written, f.files(), "a second run changes nothing")
	return result.Stdout
}

func (f *fleet) requireSafe() *holdfasttest.Plan {
	f.t.Helper()
	plan := f.plan()
	require.Empty(f.t, plan.Report().Text())
	return plan
}

func TestOneCommandMendsEachPullRequestOfAFleet(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	f := &fleet{t: t, dir: t.TempDir()}
	require.NoError(t, os.CopyFS(f.dir, os.DirFS("testdata/fleet")))
	f.edit(wrapper, "HOLDFAST", filepath.ToSlash(testenv.Path()))
	azure := holdfasttest.StartAzure(t)
	f.stack = holdfasttest.NewStack(t, azure, "", holdfasttest.Options{Files: f.files()})
	f.stack.Apply(devFile)
	deployed := f.files()

	// The module stops two plans in turn: fixed inputs change in one cluster, and a pool's key in the other.
	f.edit("dev.tfvars", "172.20.0.0/16", "172.21.0.0/16")
	f.edit("dev.tfvars", "jobs = {", "batch = {")
	stopped := f.plan()
	require.True(t, stopped.Stopped)
	require.Contains(t, f.fix(stopped.JSON(), "--plan", "-"), "[condition-failed]")
	remedies.Followed(plancheck.RuleConditionFailed)
	f.fix(f.plan().JSON(), "--plan", "-")
	assert.Equal(t, strings.Replace(deployed["dev.tfvars"], "jobs = {", "batch = {", 1), f.files()["dev.tfvars"])
	assert.Equal(t, deployed[wrapper], f.files()[wrapper])
	f.requireSafe()

	// The call is renamed, on top of that move.
	f.edit(wrapper, `module "aks"`, `module "k8s"`)
	f.stack.WriteFile(wrapper, f.files()[wrapper])
	f.stack.Run("get")
	f.fix(f.plan().JSON(), "--plan", "-")
	assert.Equal(t, "moved {\n  from = module.aks\n  to   = module.k8s\n}\n", f.files()["cluster/moved.tf"])
	moved := f.requireSafe()
	assert.Equal(t, plancheck.Summary{}, plancheck.Summary{Create: moved.Report().Summary.Create, Delete: moved.Report().Summary.Delete})
	moved.Apply()

	// A size that both environments share changes, as does a pool's name, and Azure has an upgrade override from the command line.
	f.edit("dev.tfvars", `name = "jobs"`, `name = "work"`)
	f.edit(wrapper, "Standard_D4ds_v5", "Standard_D8ds_v5")
	for _, name := range []string{"east", "west"} {
		require.NoError(t, azure.Update(azure.GroupID("dev")+"/providers/Microsoft.ContainerService/managedClusters/dev-"+name+"-aks", func(c armsim.Object) {
			c.Set("properties.upgradeSettings.overrideSettings", map[string]any{"forceUpgrade": true, "until": "2026-12-01T00:00:00Z"})
		}))
	}
	output := f.fix(f.plan().JSON(), "--plan", "-")
	assert.Contains(t, f.files()[wrapper], `system_size = "Standard_D4ds_v5" # the smallest`)
	assert.Contains(t, f.files()[wrapper], `"2026-12-01T00:00:00Z"`)
	assert.Contains(t, f.files()["dev.tfvars"], `name = "jobs"`)
	assert.Contains(t, output, "prod.tfvars shares the edited code")

	// Each upgrade step is a command and an apply.
	output = f.fix(f.stack.State(), "--state", "-", "--to", "1.36")
	assert.Contains(t, output, `Step 1 of 2 for module.cluster["east"]`)
	assert.Contains(t, output, "Then step 2: Upgrade the control plane and the pools")
	assert.Contains(t, output, "So those pools are upgraded in this step too")
	assert.Contains(t, output, `Step 1 of 1 for module.cluster["west"]`)
	f.requireSafe().Apply()
	assert.Contains(t, f.fix(f.stack.State(), "--state", "-", "--to", "1.36"), "runs 1.36")
	assert.Equal(t, 2, strings.Count(f.files()["dev.tfvars"], `"1.36"`))
	assert.Equal(t, deployed["prod.tfvars"], f.files()["prod.tfvars"])
	assert.NotContains(t, f.files()[wrapper], "1.36", "prod is not upgraded along with dev")

	// A pool that has no temporary name is resized. What is left is to approve its rotation.
	f.edit("dev.tfvars", "Standard_D2ds_v5", "Standard_D4ds_v5")
	f.fix(f.plan().JSON(), "--plan", "-")
	left := f.plan().Report()
	require.Len(t, left.Findings, 1, left.Text())
	assert.Equal(t, plancheck.RuleRotation, left.Findings[0].Rule)
}
