package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

func TestNoSnapshotIsWrittenThatCannotBeReadBack(t *testing.T) {
	testenv.Slow(t)
	holding := func(objects int) *armsim.Snapshot {
		return &armsim.Snapshot{Resources: []armsim.Object{{"id": "/subscriptions/s/resourceGroups/g", "parts": make([]struct{}, objects)}}}
	}
	path := filepath.Join(t.TempDir(), "azure.json")
	require.NoError(t, writeSnapshot(path, holding(1)))
	require.ErrorIs(t, writeSnapshot(path, holding(2_000_000)), userfile.ErrTooManyValues)
	_, err := armsim.ReadSnapshot(path)
	require.NoError(t, err, "the earlier one stays")

	var printed strings.Builder
	require.ErrorIs(t, printSnapshot(&printed, holding(2_000_000)), userfile.ErrTooManyValues)
	assert.Empty(t, printed.String())
}
