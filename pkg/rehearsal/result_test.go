package rehearsal_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/rehearsal"
)

func TestAnApprovedFindingIsSafe(t *testing.T) {
	slowParallel(t)
	options := rehearsal.Options{
		Dir:   scratch.Dir(t, files{"main.tf": ""}),
		State: state(t, resource("managed", "registry.terraform.io/hashicorp/random", "random_pet", "old", `{"attributes": {"id": "cat"}}`)),
	}
	result := rehearse(t, options)
	require.Equal(t, rehearsal.Findings, result.Verdict)
	entry := strings.Replace(result.Plan.Findings[0].ApprovalEntry(), `""`, `"No longer used."`, 1)
	var err error
	options.Check.Approvals, err = plancheck.ParseApprovals("approvals.hcl", []byte(entry))
	require.NoError(t, err)
	assert.Contains(t, rehearse(t, options).Text(), "Safe: nothing is replaced, deleted or rotated without approval.")
}

func TestPreventDestroyIsAFinding(t *testing.T) {
	slowParallel(t)
	result := rehearse(t, rehearsal.Options{
		Dir:   scratch.Dir(t, files{"main.tf": "resource \"random_pet\" \"old\" {\n length = 3\n lifecycle { prevent_destroy = true }\n}"}),
		State: state(t, resource("managed", "registry.terraform.io/hashicorp/random", "random_pet", "old", `{"attributes": {"id": "cat", "length": 1}}`)),
	})
	assert.Equal(t, rehearsal.Findings, result.Verdict)
	assert.True(t, result.Plan.Stopped)
	assert.Contains(t, result.Text(), "prevent_destroy")
}
