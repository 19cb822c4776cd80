// Package examples takes every Azure stack under examples/ through its whole life.
package examples

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/concurrently"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/roundtrip"
)

// testedElsewhere holds the examples that need more than an empty Azure.
var testedElsewhere = map[string]bool{
	"autoglue-bastion": true, // test/provider
	"upgrade":          true, // test/demo
}

// Every example runs on the current Terraform, and these on another engine too.
var alsoOn = map[string]string{
	"production": "terraform-lowest",
	"node-pools": "tofu",
}

func TestExampleLifecycles(t *testing.T) {
	testenv.Slow(t)
	entries, err := os.ReadDir(testenv.Path("examples"))
	require.NoError(t, err)

	subtests := map[string]func(*testing.T){}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && !testedElsewhere[name] {
			subtests[name] = func(t *testing.T) { liveOut(t, name, "terraform") }
		}
	}
	for name, engine := range alsoOn {
		subtests[name+" on "+engine] = func(t *testing.T) { liveOut(t, name, engine) }
	}
	concurrently.Run(t, subtests)
}

// liveOut deploys an example as the last release had it, upgrades it to the working tree, adopts
// it without its state, and destroys it.
func liveOut(t *testing.T, name, engine string) {
	dir := testenv.Path("examples", name)
	azure := holdfasttest.SelectAzure(t)
	release := lastRelease(t, dir)
	stack := holdfasttest.NewStack(t, azure, dir, holdfasttest.Options{
		Engine: testenv.Tool(t, engine),
		Ref:    release,
		Vars:   holdfasttest.Vars{"name": azure.Name(name)},
	})
	stack.Apply()
	require.NotEmpty(t, stack.Outputs())

	if release == "" {
		t.Log("no release in this clone has this example, so there is no upgrade to rehearse")
	} else {
		stack = stack.Upgrade(dir)
		upgrade := stack.Plan()
		holdfasttest.AssertNoReplacement(t, upgrade)
		holdfasttest.AssertNoRotation(t, upgrade)
		upgrade.Apply()
	}

	second := stack.Plan()
	holdfasttest.AssertEmptyPlan(t, second)
	assert.Empty(t, second.Warnings)

	if azure.Server != nil && engine == "terraform" {
		roundtrip.Check(t, azure.Snapshot())
	}

	stack.Destroy()
	if azure.Server == nil {
		return
	}
	for _, resource := range azure.Snapshot().Resources {
		t.Errorf("destroy left %s", resource.ID())
	}
	assert.Empty(t, azure.Unsimulated())
}

// lastRelease lets `make test` pass in a shallow clone. The workflow fetches the whole history.
func lastRelease(t *testing.T, dir string) string {
	shallow, err := exec.Command("git", "rev-parse", "--is-shallow-repository").Output()
	require.NoError(t, err)
	if string(shallow) == "true\n" && os.Getenv("GITHUB_ACTIONS") == "" {
		return ""
	}
	return holdfasttest.LastRelease(t, dir)
}
