package demo_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/cli"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/rehearsal"
)

func rehearse(t *testing.T, stdin string, args ...string) (code int, stdout, stderr string) {
	var out, errors bytes.Buffer
	code = cli.Run(t.Context(), append([]string{"rehearse"}, args...), strings.NewReader(stdin), &out, &errors)
	return code, out.String(), errors.String()
}

func TestJSONGoesToStdoutAndProgressToStderr(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	dir := scratch.Dir(t, map[string]string{"main.tf": `resource "terraform_data" "restless" { input = timestamp() }`})
	const state = "\ufeff" + `{"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "a", "resources": []}`
	code, stdout, stderr := rehearse(t, state, dir, "--state", "-", "--format", "json")
	assert.Equal(t, 2, code)
	assert.Equal(t, "Copying the stack and installing its providers...\nPlanning...\nApplying...\nPlanning again...\n", stderr)
	var result rehearsal.Result
	require.NoError(t, json.Unmarshal([]byte(stdout), &result))
	assert.Equal(t, rehearsal.Findings, result.Verdict)
	assert.Empty(t, result.Plan.Findings)
	assert.Equal(t, []string{"input", "output"}, result.SecondPlan.Changes[0].Fields)
	assert.NotContains(t, stdout, "null", "a list is null, or a step is missing")
}

func TestBadFlagsCouldNotRun(t *testing.T) {
	t.Parallel()
	recorded := testenv.Path("test", "testdata", "stacks", "4.16.0-generated-key")
	for message, args := range map[string][]string{
		"--from is empty":                        {"--from", ""},
		"only one of --state, --azure":           {"--state", "-", "--azure", "-"},
		"--state: open typo.json":                {"--state", "typo.json"},
		"--azure: open typo.json":                {"--azure", "typo.json"},
		"state.json: this is a Terraform state":  {"--azure", recorded + "/state.json"},
		"--approvals: open typo.hcl":             {"--approvals", "typo.hcl"},
		`cannot find the program "no-terraform"`: {"--engine", "no-terraform"},
	} {
		code, stdout, stderr := rehearse(t, "", append(args, testenv.Path("examples", "upgrade"))...)
		assert.Equal(t, 1, code, message)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, message)
	}
}
