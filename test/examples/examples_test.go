// Package examples takes every Azure stack under examples/ through its whole life.
package examples

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/adoption"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/concurrently"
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

// liveOut deploys an example, adopts it without its state, and destroys it.
func liveOut(t *testing.T, name, engine string) {
	dir := testenv.Path("examples", name)
	azure := holdfasttest.SelectAzure(t)
	stack := holdfasttest.NewStack(t, azure, dir, holdfasttest.Options{
		Engine: testenv.Tool(t, engine),
		Vars:   holdfasttest.Vars{"name": azure.Name(name)},
	})
	stack.Apply()
	require.NotEmpty(t, stack.Outputs())

	second := stack.Plan()
	holdfasttest.AssertEmptyPlan(t, second)
	assert.Empty(t, second.Warnings)

	if azure.Server != nil && engine == "terraform" {
		adoption.Check(t, azure.Snapshot())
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
