package sandbox_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/workcopy"
)

// What sealing does to a real run is tested with real engines, in pkg/rehearsal. These are the
// guards that no engine trips.

func newSandbox(t *testing.T, files map[string]string) sandbox.Sandbox {
	stack, err := workcopy.New(t.TempDir(), scratch.Dir(t, files))
	require.NoError(t, err)
	return sandbox.Sandbox{Copy: stack, State: filepath.Join(stack.Dir, "state.json")}
}

func TestAProviderThatSlipsThroughStopsIt(t *testing.T) {
	box := newSandbox(t, map[string]string{"main.tf": ""})
	nothing := func() error { return nil }
	install := func() error {
		return box.Copy.Write(".terraform.lock.hcl", []byte("provider \"registry.opentofu.org/hashicorp/helm\" {\n  version = \"3.0.0\"\n}\n"))
	}
	_, err := box.Prepare(nothing, install)
	require.ErrorContains(t, err, "the provider hashicorp/helm acts outside the simulator")

	box.Allow = []string{"helm"}
	_, err = box.Prepare(nothing, install)
	assert.NoError(t, err)
}
