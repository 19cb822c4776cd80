package approve

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/report"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

func deletion(name string) plancheck.Finding {
	return plancheck.Finding{Rule: plancheck.RuleDelete, Severity: plancheck.SeverityError, Address: "x." + name, Digest: name}
}

func planOf(findings ...plancheck.Finding) []report.Plan {
	return []report.Plan{{Name: "plan", Report: plancheck.Report{Findings: findings}}}
}

func entryOf(name string) string {
	return fmt.Sprintf("approve {\n  address = \"x.%s\"\n  rule    = \"delete\"\n  digest  = %q\n  reason  = \"Größer.\"\n}", name, name)
}

func approvalsIn(t *testing.T, path string) []plancheck.Approval {
	t.Helper()
	text, err := userfile.Read(path, plancheck.MaxApprovalsSize)
	require.NoError(t, err)
	approvals, err := plancheck.ParseApprovals(path, text)
	require.NoError(t, err)
	return approvals
}

func TestAFileKeepsAllButItsStaleEntries(t *testing.T) {
	kept := strings.Replace(entryOf("kept"), "{\n", "{ # ours\n", 1)
	before := "# Größe\nformat_version = 1\n\n" + entryOf("old") + "\n\n// why\n" + kept + "\n\n" + entryOf("older") + " # until June"
	after := "# Größe\nformat_version = 1\n\n// why\n" + kept + "\n\n # until June\n\n" + entryOf("new") + "\n"
	for name, saving := range map[string]encoding.Encoding{
		"plain": encoding.Nop, "BOM": unicode.UTF8BOM,
		"PowerShell": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "big": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"unmarked": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "unmarked big": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			saved := func(text string) []byte {
				content, err := saving.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", lineEnd)))
				require.NoError(t, err)
				return content
			}
			path := filepath.Join(t.TempDir(), "approvals.hcl")
			require.NoError(t, os.WriteFile(path, saved(before), 0o640))
			_, err := Run(planOf(deletion("kept"), deletion("new")), Options{Files: []string{path}, Reason: "Größer.", Prune: true})
			require.NoError(t, err)
			got, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, string(saved(after)), string(got), name)
		}
	}
}

// A kill can come at any time, so the old file must never be written to.
func TestAFileIsReplacedInOneStep(t *testing.T) {
	dir := t.TempDir()
	path, link, held := filepath.Join(dir, "approvals.hcl"), filepath.Join(dir, "link.hcl"), filepath.Join(dir, "held")
	require.NoError(t, os.WriteFile(path, []byte(entryOf("old")), 0o600))
	require.NoError(t, os.Symlink(path, link))
	require.NoError(t, os.Link(path, held))
	_, err := Run(planOf(deletion("new")), Options{Files: []string{path, link}, Reason: "Why."})
	require.NoError(t, err)
	assert.Len(t, approvalsIn(t, held), 1)
	assert.Len(t, approvalsIn(t, path), 2)
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
}

func TestAFileNeverGrowsPastItsLimit(t *testing.T) {
	testenv.Slow(t)
	path := filepath.Join(t.TempDir(), "approvals.hcl")
	require.NoError(t, os.WriteFile(path, []byte(entryOf("a")+"\n"+entryOf("b")), 0o600))
	_, err := Run(planOf(deletion("huge")), Options{Files: []string{path}, Reason: strings.Repeat("x", plancheck.MaxApprovalsSize-200)})
	require.ErrorContains(t, err, "is unchanged: it would pass the limit")
	_, err = Run(planOf(deletion("c"), deletion("d")), Options{Files: []string{path}, Reason: strings.Repeat("x", plancheck.MaxApprovalsSize/2)})
	require.ErrorContains(t, err, "is unchanged: the new entries alone pass its limit")
	assert.Len(t, approvalsIn(t, path), 2)
}

func TestRunsSideBySideLoseNoEntry(t *testing.T) {
	path := filepath.Join(t.TempDir(), "approvals.hcl")
	var runs errgroup.Group
	for i := range 8 {
		runs.Go(func() error {
			_, err := Run(planOf(deletion(fmt.Sprint("n", i))), Options{Files: []string{path}, Reason: "Why."})
			return err
		})
	}
	require.NoError(t, runs.Wait())
	assert.Len(t, approvalsIn(t, path), 8)
}

func TestAnOutgrownEntryIsReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "approvals.hcl")
	for _, step := range []struct{ nodes, added, removed int }{{3, 1, 0}, {2, 0, 0}, {11, 1, 1}} {
		finding := deletion("pool")
		finding.NodesLost = &step.nodes
		result, err := Run(planOf(finding), Options{Files: []string{path}, Reason: "Why."})
		require.NoError(t, err)
		assert.Len(t, result.Added, step.added)
		assert.Len(t, result.Removed, step.removed)
		assert.Len(t, approvalsIn(t, path), 1)
	}
}

func FuzzReadReport(f *testing.F) {
	const findings = `"findings": [{"rule": "delete", "severity": "error", "address": "x.y", "digest": "0", "changes": [{"before": "\"a"}], "removal": {"digest": "1"}}]`
	for _, seed := range []string{`null`, `{"plans": [{` + findings + `}]}`, `{"plan": {` + findings + `}}`, `{"environments": [{"result": {"plan": {` + findings + `}}}, {"error": "no"}]}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		plans, err := ReadReport("fuzz", content)
		if err != nil {
			return
		}
		path := filepath.Join(t.TempDir(), "approvals.hcl")
		if result, err := Run(plans, Options{Files: []string{path}, Reason: "Why.", Prune: true}); err == nil {
			require.Len(t, approvalsIn(t, path), len(result.Added))
		}
	})
}
