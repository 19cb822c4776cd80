package report

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// markup means something to a terminal, Markdown, XML, or the log of GitHub or Azure Pipelines.
const markup = "\x1b[2J\u202e <b>]]> [x](y) @team #1 www.example.com ``` | 100%0A\r\n::notice::x\n  ::group::y\n# z ###vso[task.x] ##[y]"

// awkwardRun has markup wherever somebody else's text goes.
func awkwardRun(t *testing.T) Run {
	t.Helper()
	quoted, err := json.Marshal(markup)
	require.NoError(t, err)
	plan, err := plancheck.Read(strings.NewReader(strings.ReplaceAll(`{"format_version": "1.2", "errored": true,
		"resource_changes": [
			{"address": TEXT, "type": "x", "change": {"actions": ["delete", "create"], "replace_paths": [["v"]],
				"before": {"v": {TEXT: TEXT}}, "after": {"v": {TEXT: [TEXT]}}}},
			{"address": TEXT, "type": "x", "action_reason": "delete_because_each_key", "change": {"actions": ["delete"]}}],
		"checks": [{"address": {"kind": "resource", "to_display": TEXT}, "status": "fail", "problems": [{"message": TEXT}]}]}`,
		"TEXT", string(quoted))))
	require.NoError(t, err)
	return Run{
		Plans:     []Plan{{Name: markup, Report: plancheck.Check(plan, plancheck.Options{})}, {Name: "safe", Report: plancheck.Report{Unjudged: []string{markup}}}, {Name: markup, Err: errors.New(markup)}},
		Approving: Approving{"Run:", "holdfast approve " + wording.ShellQuote(wording.Printable(markup))},
		Stale:     []plancheck.Finding{{Rule: plancheck.RuleStaleApproval, Severity: plancheck.SeverityWarning, Address: markup, Summary: markup}},
	}
}

func render(t *testing.T, run Run, format string) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, run.Write(&out, format, Terminal{}))
	return out.String()
}

func TestNoFormatIssuesACommand(t *testing.T) {
	for _, format := range Formats {
		text := render(t, awkwardRun(t), format)
		assert.NotRegexp(t, `\x1b|\r|##(vso)?\[`, text, format)
		if format != "github" {
			assert.NotRegexp(t, `(?m)^\s*::`, text, format)
		}
	}
}

func TestGitHubHasOneAnnotationForEachFinding(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(render(t, awkwardRun(t), "github")), "\n")
	require.Len(t, lines, 8)
	assert.Regexp(t, `^::notice title=safe%3A not judged::.*100%250A`, lines[3])
	lines = slices.Delete(lines, 3, 4)
	for _, line := range lines[:4] {
		assert.Regexp(t, `^::error title=[^:,]+::.*100%250A`, line)
	}
	assert.Regexp(t, `^::warning title=`, lines[4])
	assert.Regexp(t, `^::notice title=How to approve::.*holdfast approve `, lines[5])
	assert.Equal(t, "Could not check: 1 unreadable plan, 3 errors, 1 warning. Safe plans: 1 of 3. Not judged: 1 change.", lines[6])
}

// outsideCode removes fenced blocks and code spans by CommonMark's rule: each ends at the next run
// of as many backticks.
func outsideCode(t *testing.T, markdown string) string {
	t.Helper()
	var outside strings.Builder
	open := ""
	for _, token := range regexp.MustCompile("`+|[^`]+").FindAllString(markdown, -1) {
		switch {
		case token == open:
			open = ""
		case open == "" && token[0] == '`':
			open = token
		case open == "":
			outside.WriteString(token)
		}
	}
	require.Empty(t, open, "unclosed code")
	return outside.String()
}

func TestMarkdownKeepsMarkupInCode(t *testing.T) {
	markdown := render(t, awkwardRun(t), "markdown")
	assert.Contains(t, markdown, "@team")
	assert.NotRegexp(t, `<b>|[\[\]@|]|#1|www|(?m:^# )`, outsideCode(t, markdown))
}

func TestMarkdownFitsInAComment(t *testing.T) {
	run := awkwardRun(t)
	run.Plans[0].Report.Findings = slices.Repeat(run.Plans[0].Report.Findings, 100)
	markdown := render(t, run, "markdown")
	assert.Less(t, len(markdown), 65_536)
	assert.Regexp(t, `\*\*\d+ more entries do not fit`, outsideCode(t, markdown))
}

func TestJSONReadsBack(t *testing.T) {
	var document struct {
		FormatVersion string `json:"format_version"`
		Status        Status
		Counts        counts
		Plans         []struct {
			Name     string
			Status   Status
			Error    *jsonError
			Findings []jsonFinding
		}
		Stale []plancheck.Finding `json:"stale_approvals"`
	}
	run := awkwardRun(t)
	require.NoError(t, json.Unmarshal([]byte(render(t, run, "json")), &document))
	assert.Equal(t, "1.3", document.FormatVersion)
	assert.Equal(t, Unreadable, document.Status)
	assert.Equal(t, counts{Errors: 3, Warnings: 1, Unreadable: 1, Unjudged: 1}, document.Counts)
	assert.Equal(t, markup, document.Plans[0].Name)
	for i, finding := range run.Plans[0].Report.Findings {
		assert.Equal(t, jsonFinding{finding, finding.ApprovalEntry()}, document.Plans[0].Findings[i])
	}
	assert.Equal(t, []jsonFinding{}, document.Plans[1].Findings)
	assert.Equal(t, &jsonError{"unreadable", markup}, document.Plans[2].Error)
	assert.Equal(t, run.Stale, document.Stale)
}

func TestJUnitReadsBack(t *testing.T) {
	for strict, failures := range map[bool]int{false: 3, true: 4} {
		var document struct {
			junitTotals
			Failed []string `xml:"testsuite>testcase>failure"`
		}
		run := awkwardRun(t)
		run.Strict = strict
		require.NoError(t, xml.Unmarshal([]byte(render(t, run, "junit")), &document))
		assert.Equal(t, junitTotals{Tests: 7, Failures: failures, Errors: 1}, document.junitTotals)
		require.Len(t, document.Failed, failures)
		assert.Contains(t, document.Failed[0], "<b>]]>")
	}
}

func TestAPlanOfAFleetThatCouldNotBeJudgedIsNotCalledSafe(t *testing.T) {
	run := Run{Plans: []Plan{{Name: "dev"}, {Name: "prod", Report: plancheck.Report{Unjudged: []string{"a: its body is unknown"}, Incomplete: true}}}}
	assert.Contains(t, render(t, run, "text"), "== dev: safe; no changes\n\n== prod: could not check it all; no changes\n")
	assert.Contains(t, render(t, run, "markdown"), "`prod`: could not check it all")
}
