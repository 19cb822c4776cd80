package snapshot_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/seed"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/snapshot"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

func TestTheStateStandsInForASecretUnlessAzureHasLostIt(t *testing.T) {
	const secret = vault + "/secrets/db"
	server, _ := production(t, armsim.Object{"id": vault})
	state := stateOf("azurerm_key_vault_secret", "https://keys.vault.azure.net/secrets/db/1")
	state.Resources[0].Attributes["key_vault_id"], state.Resources[0].Attributes["value"] = vault, "from the state"

	taken, report := take(t, server, state)
	require.Len(t, report.Findings, 1)
	assert.Equal(t, snapshot.Gone, report.Findings[0].Kind)
	file, err := json.Marshal(taken)
	require.NoError(t, err)
	loaded, err := armsim.ParseSnapshot(file)
	require.NoError(t, err)
	assert.Len(t, seed.Complete(loaded, state).Resources, len(loaded.Resources))

	// Release 0.1.0 did not ask for secrets, so its snapshots do not say that one is gone.
	loaded.Gone = nil
	completed := seed.Complete(loaded, state).Resources
	require.Len(t, completed, len(loaded.Resources)+1)
	assert.Equal(t, secret, completed[len(loaded.Resources)].ID())
	assert.Equal(t, "from the state", completed[len(loaded.Resources)].String("withheld.versions.1.value"))
}
