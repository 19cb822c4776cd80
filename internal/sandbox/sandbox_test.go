package sandbox_test

import (
	"path/filepath"
	"strings"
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

func TestRecordedValuesAreUsedOnlyWhereTheyAreCertain(t *testing.T) {
	const group = `{"module": "MODULE", "mode": "data", "type": "azuread_group", "name": "ops",
		"provider": "provider[\"registry.terraform.io/hashicorp/azuread\"]", "instances": [{"attributes": {"id": "1"}}]}`
	in := func(module string) string { return strings.Replace(group, "MODULE", module, 1) }

	escaped := newSandbox(t, map[string]string{
		"main.tf.json": `{"data": {"azuread_group": {"ops": {}}}, "locals": {"a": "\u0041${data.azuread_group.ops.id}"}}`,
		"state.json":   `{"resources": [` + in("") + `]}`,
	})
	_, err := escaped.Reseal()
	require.ErrorContains(t, err, "cannot put the recorded value of data.azuread_group.ops into main.tf.json:1")

	twice := newSandbox(t, map[string]string{
		"main.tf":    "module \"m\" {\n source = \"./m\"\n count = 2\n}",
		"m/main.tf":  "data \"azuread_group\" \"ops\" {}\nresource \"azurerm_role_assignment\" \"a\" { principal_id = data.azuread_group.ops.id }",
		"state.json": `{"resources": [` + in("module.m[0]") + "," + in("module.m[1]") + `]}`,
	})
	require.NoError(t, twice.Copy.Write(".terraform/modules/modules.json", []byte(`{"Modules": [{"Key": "m", "Dir": "m"}]}`)))
	_, err = twice.Reseal()
	assert.ErrorContains(t, err, "module.m.azurerm_role_assignment.a (m/main.tf:2) needs a value from module.m.data.azuread_group.ops")
}
