// Package follow has holdfast fix write the edits of findings.
package follow

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/fix"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/remedies"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// Edits writes them into the code in dir, which the plan was made of. It accepts a rule
// only where fix asks for that: for a choice, and for a warning of what the user has done.
func Edits(t *testing.T, dir string, planJSON []byte, findings ...plancheck.Finding) {
	t.Helper()
	plan, err := plancheck.Read(bytes.NewReader(planJSON))
	require.NoError(t, err)
	var accepted []string
	var unasked []plancheck.Finding
	for _, finding := range findings {
		require.NotEmpty(t, finding.Edits, finding.Parts().Text())
		remedies.Followed(finding.Rule)
		if isChoice(finding) {
			accepted = append(accepted, string(finding.Rule))
		} else {
			unasked = append(unasked, finding)
		}
	}
	whole := func(some []plancheck.Finding, accept []string) *fix.Fix {
		result, err := fix.Plan(fix.Options{Dir: dir, Accept: accept}, plan, some)
		require.NoError(t, err)
		var output strings.Builder
		require.NoError(t, result.WriteText(&output))
		require.Empty(t, result.Left, output.String())
		return result
	}
	whole(unasked, nil)
	// All are written at once: after a first edit, the plan is no longer that of the code.
	require.NoError(t, whole(findings, accepted).Write(t.Context()))
}

func isChoice(f plancheck.Finding) bool {
	return f.Edits[0].Choice || f.Severity == plancheck.SeverityWarning && f.CauseIDs == nil
}
