package demo_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/rehearsal"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/clitest"
)

func TestJSONGoesToStdoutAndProgressToStderr(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	dir := scratch.Dir(t, map[string]string{"main.tf": `resource "terraform_data" "restless" { input = timestamp() }`})
	const state = "\ufeff" + `{"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "a", "resources": []}`
	got := clitest.Run(t, state, "rehearse", dir, "--state", "-", "--format", "json")
	assert.Equal(t, 2, got.Code)
	assert.Equal(t, "Copying the stack and installing its providers...\nPlanning...\nApplying...\nPlanning again...\n", got.Stderr)
	var result rehearsal.Result
	require.NoError(t, json.Unmarshal([]byte(got.Stdout), &result))
	assert.Equal(t, rehearsal.Findings, result.Verdict)
	assert.Empty(t, result.Plan.Findings)
	assert.Equal(t, []string{"input", "output"}, result.SecondPlan.Changes[0].Fields)
	assert.NotContains(t, got.Stdout, "null", "a list is null, or a step is missing")
}
