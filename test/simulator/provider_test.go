// Package simulator_test proves the simulator with real clients: three versions of the azurerm
// provider, the Azure SDK, and `holdfast sim`.
package simulator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
)

func newStack(t testing.TB, azure *holdfasttest.Azure, dir string, options holdfasttest.Options) *holdfasttest.Stack {
	t.Helper()
	options.Vars = holdfasttest.Vars{"public_key": string(keycorpus.Read(t, "ok-plain-rsa2048.pub"))}
	return holdfasttest.NewStack(t, azure, dir, options)
}

func destroyAll(t *testing.T, stack *holdfasttest.Stack) {
	t.Helper()
	stack.Destroy()
	assert.Empty(t, stack.Azure.Snapshot().Resources)
	assert.Empty(t, stack.Azure.Unsimulated())
	assert.Empty(t, stack.Azure.Blocked())
}

func TestProviderVersions(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, version := range []string{"3.62.1", "4.59.0", "4.74.0"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			stack := newStack(t, holdfasttest.StartAzure(t), "testdata/cluster", holdfasttest.Options{Providers: map[string]string{"azurerm": version}})
			stack.Apply()
			assert.Len(t, stack.Azure.List("Microsoft.ContainerService/managedClusters/agentPools"), 3)
			holdfasttest.AssertEmptyPlan(t, stack.Plan())
			destroyAll(t, stack)
		})
	}
}

func TestCompanionTypes(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	stack := newStack(t, holdfasttest.StartAzure(t), "testdata/companions", holdfasttest.Options{})
	stack.Apply()
	holdfasttest.AssertEmptyPlan(t, stack.Plan())

	stack.SetVars(holdfasttest.Vars{"edited": true})
	assert.Contains(t, stack.Apply(), "0 added, 19 changed, 0 destroyed")
	holdfasttest.AssertEmptyPlan(t, stack.Plan())
	destroyAll(t, stack)
}
