// Package recovery_test interrupts applies of the module with Azure's faults, and proves the
// ways out that docs/guides/recover.md gives.
package recovery_test

import (
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
)

const small, large = "Standard_D2s_v3", "Standard_D8s_v3"

type settings struct {
	Tags          map[string]string `json:"tags,omitempty"`
	Size          string            `json:"size,omitempty"`
	Pools         map[string]string `json:"pools,omitempty"`
	UpdateTimeout string            `json:"update_timeout,omitempty"`
}

type fleet struct {
	*holdfasttest.Stack
	t      *testing.T
	faults map[*armsim.Injection]armsim.Fault
}

func newFleet(t *testing.T, clusters map[string]settings) *fleet {
	testenv.Slow(t)
	t.Parallel()
	stack := holdfasttest.NewStack(t, holdfasttest.StartAzure(t), "testdata/fleet", holdfasttest.Options{
		Vars: holdfasttest.Vars{"clusters": clusters, "public_key": string(keycorpus.Read(t, "ok-plain-rsa2048.pub"))},
	})
	return &fleet{stack, t, map[*armsim.Injection]armsim.Fault{}}
}

func (f *fleet) id(cluster string) string {
	return f.Azure.GroupID("rg") + "/providers/Microsoft.ContainerService/managedClusters/" + cluster
}

// inject aims a fault at a cluster, or at "cluster/agentPools/pool".
func (f *fleet) inject(target string, fault armsim.Fault) {
	fault.Path = f.id(target)
	f.faults[f.Azure.Inject(fault)] = fault
}

// clearFaults also proves that each of them struck.
func (f *fleet) clearFaults() {
	f.t.Helper()
	for injection, fault := range f.faults {
		require.Positive(f.t, injection.Hits(), "no %s %s was sent", fault.Method, fault.Path)
		injection.Clear()
	}
	clear(f.faults)
}

// failApply returns what an apply that must fail printed, on one line.
func (f *fleet) failApply() string {
	f.t.Helper()
	output, err := f.ApplyE()
	require.Error(f.t, err, output)
	f.clearFaults()
	return strings.Join(strings.Fields(output), " ")
}

// pools maps the names of a cluster's pools to their sizes.
func (f *fleet) pools(cluster string) map[string]string {
	sizes := map[string]string{}
	for _, pool := range f.Azure.Get(f.id(cluster)).Objects("properties.agentPoolProfiles") {
		sizes[pool.String("name")] = pool.String("vmSize")
	}
	return sizes
}

// deletions lists, in order, the names of what was deleted from a cluster, itself included.
func (f *fleet) deletions(cluster string) []string {
	var names []string
	for _, write := range f.Azure.Writes() {
		if write.Method == http.MethodDelete && write.Status < http.StatusBadRequest && strings.HasPrefix(write.Path+"/", f.id(cluster)+"/") {
			names = append(names, path.Base(write.Path))
		}
	}
	return names
}

// converge is the next run: it succeeds, and leaves nothing to do.
func (f *fleet) converge() {
	f.t.Helper()
	assert.NotRegexp(f.t, `azurerm_\S+: Destroying`, f.Apply())
	holdfasttest.AssertEmptyPlan(f.t, f.Plan())
}
