package demo_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
)

var keyMove = regexp.MustCompile(`moved \{\s*from = module\.ssh-key\.tls_private_key\.ssh\s[^}]*}`)

func TestTheHarnessCatchesAModuleWithoutItsMovedBlock(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	old := recorded.Load(t, "4.16.0-generated-key")
	stack := holdfasttest.NewStack(t, holdfasttest.StartAzure(t, old.Azure), testenv.Path("examples", "upgrade"), holdfasttest.Options{
		State: old.State,
		Vars:  holdfasttest.Vars{"admin_username": "azureuser"},
		Files: map[string]string{recorded.KeyFile: old.PrivateKey},
	})
	good := stack.Plan()
	require.True(t, holdfasttest.AssertNoReplacement(t, good))
	assert.Equal(t, plancheck.Forget, good.Change("module.aks.module.ssh-key.local_file.private_key[0]").Action)

	moved, err := os.ReadFile(testenv.Path("moved.tf"))
	require.NoError(t, err)
	require.Regexp(t, keyMove, string(moved))
	stack.WriteFile("../../moved.tf", keyMove.ReplaceAllString(string(moved), ""))
	bad := stack.Plan()
	failure := scratch.Failure(t, func(t testing.TB) { holdfasttest.AssertNoReplacement(t, bad) })
	assert.Contains(t, failure, "module.aks.module.ssh-key.tls_private_key.ssh will be deleted")
	assert.NotContains(t, failure, "PRIVATE KEY")
}
