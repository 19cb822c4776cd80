package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
)

// invented is not a real recording. Its response has one field of each kind that is counted.
const invented = `{
  "api_version": "2023-01-31", "status": 201,
  "request_path": "/subscriptions/s/resourceGroups/g/providers/Microsoft.ManagedIdentity/userAssignedIdentities/app",
  "request": {"location": "westus2"},
  "response": {"location": "westus2", "name": "app", "type": "Other", "properties": {"clientId": "random", "novel": []}}
}`

func TestReportCountsEachKindOfField(t *testing.T) {
	var out strings.Builder
	total, err := report(&out, scratch.Dir(t, map[string]string{"identity.json": invented, "notes.txt": ""}), true)
	require.NoError(t, err)
	assert.Contains(t, out.String(), `.type: Azure "Other", simulator "Microsoft.ManagedIdentity/userAssignedIdentities"`)
	total.differences = nil
	assert.Equal(t, score{compared: 4, matched: 2, filled: 3, filledMatched: 1, random: 1, unrecorded: 2}, total)
}

func TestReportRefusesWhatItCannotCount(t *testing.T) {
	for content, message := range map[string]string{
		"{":  "a.json: unexpected end",
		"{}": "a recording needs",
		strings.Replace(invented, `{"location": "westus2"}`, "{}", 1): "refused a PUT that Azure took",
	} {
		_, err := report(new(strings.Builder), scratch.Dir(t, map[string]string{"a.json": content}), false)
		require.ErrorContains(t, err, message)
	}
	_, err := report(new(strings.Builder), t.TempDir(), false)
	require.ErrorContains(t, err, "holds no recording")
}
