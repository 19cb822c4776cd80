package upgrade

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
)

// settle requires a harmless plan, applies it, and requires an empty one.
func settle(t *testing.T, stack *holdfasttest.Stack) *holdfasttest.Plan {
	t.Helper()
	plan := stack.Plan()
	require.True(t, holdfasttest.AssertNoReplacement(t, plan) && holdfasttest.AssertNoRotation(t, plan))
	plan.Apply()
	holdfasttest.AssertEmptyPlan(t, stack.Plan())
	return plan
}

func outputs(stack *holdfasttest.Stack) map[string]any {
	return stack.Outputs()["aks"].(map[string]any)
}

func TestRelease4WithAGeneratedKey(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	old := recorded.Load(t, "4.16.0-generated-key")
	old.Inputs["location"] = "westeurope"
	stack := old.Upgrade(t, nil)
	holdfasttest.AssertStopped(t, stack.Plan(), `Set admin_username to "azureuser"`)

	stack.WriteFile("main.tf", recorded.Main(t, old.Inputs, map[string]any{"admin_username": "azureuser"}))
	plan := settle(t, stack)

	key := plan.Change("module.aks.tls_private_key.ssh[0]")
	assert.Equal(t, "module.aks.module.ssh-key.tls_private_key.ssh", key.MovedFrom)
	assert.Equal(t, plancheck.Forget, plan.Change("module.aks.module.ssh-key.local_file.private_key[0]").Action)
	file, err := os.ReadFile(filepath.Join(stack.Dir, recorded.KeyFile))
	require.NoError(t, err)
	assert.Equal(t, old.PrivateKey, string(file))

	values := outputs(stack)
	assert.Equal(t, old.PrivateKey, values["generated_cluster_private_ssh_key"])
	assert.Equal(t, old.PublicKey, strings.TrimSpace(values["generated_cluster_public_ssh_key"].(string)))
}

func TestRelease4WithAnUntidyKey(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	old := recorded.Load(t, "4.16.0-crlf-key-rbac")
	for _, name := range []string{"enable_role_based_access_control", "enable_azure_policy", "rbac_aad_managed"} {
		delete(old.Inputs, name)
	}
	stack := old.Upgrade(t, map[string]any{
		"location": "westeurope", "admin_username": "azureuser", "role_based_access_control_enabled": true, "azure_policy_enabled": true,
	})
	settle(t, stack)

	values := outputs(stack)
	assert.Nil(t, values["generated_cluster_private_ssh_key"])
	assert.Nil(t, values["generated_cluster_public_ssh_key"])
}
