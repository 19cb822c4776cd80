package plancheck

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

func entryFor(t *testing.T, options Options, parts ...object) string {
	t.Helper()
	report := Check(read(t, parts...), options)
	require.NotEmpty(t, report.Findings)
	return strings.Replace(report.Findings[0].ApprovalEntry(), `reason  = ""`, `reason = "planned"`, 1) + "\n"
}

func parse(t *testing.T, text string) []Approval {
	t.Helper()
	approvals, err := ParseApprovals("approvals.hcl", []byte(text))
	require.NoError(t, err, text)
	return approvals
}

func TestAnApprovalCoversOneChange(t *testing.T) {
	long := strings.Repeat("x", maxShown)
	cluster := func(edit func(before, after object)) object {
		before, after := object{"id": "/c", "fqdn": "first", "name": long + "a" + long, "count": 1}, object{"name": long + "b" + long}
		edit(before, after)
		return entry(clusterType+".c", "delete,create", before, after, object{"replace_paths": list{list{"name"}, list{"sku"}}})
	}
	reviewed := cluster(func(_, _ object) {})
	approvals := parse(t, entryFor(t, Options{}, reviewed))

	report := Check(read(t, cluster(func(before, _ object) { before["count"] = 7 })), Options{Approvals: approvals})
	assert.True(t, report.Safe(), "drift in another field must not matter")
	assert.Equal(t, "planned", report.Findings[0].Reason)
	assert.Empty(t, StaleApprovals(approvals, judged(t), report), "one plan of the fleet uses it")

	for name, parts := range map[string][]object{
		"a new value that is shown alike": {cluster(func(_, after object) { after["name"] = long + "c" + long })},
		"another old value":               {cluster(func(before, _ object) { before["name"] = "z" })},
		"one more field":                  {cluster(func(_, after object) { after["sku"] = "z" })},
		"another environment":             {cluster(func(before, _ object) { before["id"] = "/d" })},
		"the rebuilt cluster":             {cluster(func(before, _ object) { before["fqdn"] = "second" })},
		"one more casualty":               {reviewed, entry(poolType+".p", "delete", object{"id": "/c/agentPools/p"}, nil)},
	} {
		report := Check(read(t, parts...), Options{Approvals: approvals})
		assert.False(t, report.Safe(), name)
		stale := StaleApprovals(approvals, report)
		require.Len(t, stale, 1, name)
		assert.Contains(t, stale[0].Cause, "not the one that was approved")
	}
	assert.Equal(t, "Remove the entry at approvals.hcl:1, or run holdfast approve with --prune.", StaleApprovals(approvals, judged(t))[0].Remedy)
	assert.Empty(t, StaleApprovals(approvals, judged(t, failed("x.y", "no"))), "a stopped plan may not have got that far")
}

func TestAnEntryCannotMisleadItsReviewer(t *testing.T) {
	change := replaced("x.y", object{"v": "a"}, object{"v": "b"}, list{"v"})
	for from, to := range map[string]string{`"x.y"`: `"x.z"`, `"replace"`: `"rotation"`, `"v"`: `"tags"`, `"a"`: `"c"`, `"b"`: `"c"`} {
		approvals := parse(t, strings.Replace(entryFor(t, Options{}, change), from, to, 1))
		assert.False(t, Check(read(t, change), Options{Approvals: approvals}).Safe(), from)
	}
	assert.Empty(t, only(t, failed("x.y", "no")).ApprovalEntry())
}

func TestAnApprovalOfASecretBindsIt(t *testing.T) {
	change := func(password string) object {
		return replaced("x.y", object{"v": "old"}, object{"v": password}, list{"v"}, sensitive("after", "v"))
	}
	for key, digest := range map[string]string{"": `"\w{20}-\w{4}"`, "a key": `"\w{20}-\w{20}"`} {
		options := Options{ApprovalKey: []byte(key)}
		text := entryFor(t, options, change("first"))
		assert.Regexp(t, digest, text)
		assert.Equal(t, text[:strings.Index(text, "-")], entryFor(t, options, change("second"))[:strings.Index(text, "-")],
			"the long part of the digest must not depend on the secret")

		options.Approvals = parse(t, text)
		assert.True(t, Check(read(t, change("first")), options).Safe())
		assert.False(t, Check(read(t, change("second")), options).Safe())
		options.ApprovalKey = []byte("another key")
		assert.False(t, Check(read(t, change("first")), options).Safe())
	}
}

func TestABadApprovalsFileIsRefused(t *testing.T) {
	good := entryFor(t, Options{}, entry("x.y", "delete", nil, nil))
	assert.Len(t, parse(t, "# note\r\nformat_version = 1\r\n"+strings.ReplaceAll(good+good, "\n", "\r\n")), 2)
	assert.Empty(t, parse(t, ""))
	for text, want := range map[string]string{
		strings.Replace(good, "planned", " ", 1):      "approvals.hcl:1: the approval of x.y has no reason",
		strings.Replace(good, "digest", "hash", 1):    `"digest" is required`,
		strings.Replace(good, "planned", "${a}", 1):   "approvals.hcl:5: unexpected",
		strings.Replace(good, "planned", "\xe9", 1):   "not UTF-8",
		strings.Replace(good, "approve", "aprove", 1): `Did you mean "approve"`,
		good[:len(good)-3]:                            "Unclosed",
		"format_version = 2\nallow {}":                "upgrade holdfast",
		`{"approve": []}`:                             "is JSON",
		"a = " + strings.Repeat("{", 100):             "unexpected",
		strings.Repeat(" ", MaxApprovalsSize+1):       "limit of 4 MiB",

		`approve {` + "\naddress = \"x\"\nrule = \"delete\"\ndigest = \"\"\nreason = \"r\"\n}": "has no digest",
	} {
		_, err := ParseApprovals("approvals.hcl", []byte(text))
		require.ErrorContains(t, err, want)
	}
}

func FuzzAPrintedEntryApprovesItsFinding(f *testing.F) {
	for _, seed := range []string{"", "${a} %{b}", "$${a} $$${ %%{ $%{", `"\n\`, "a\r\n\x1b[0m\u202e\U000e0041", "e\u0301", "\n\u0301", "###[a] ##vso[b]", "::c", "(sensitive)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ParseApprovals("fuzz", []byte(text))
		if !utf8.ValidString(text) {
			return
		}
		change := replaced("x.y["+amend.Quote(text)+"]", object{"v": object{text: text}}, object{"v": object{text: list{text}}}, list{"v"})
		approvals := parse(t, entryFor(t, Options{}, change))
		require.True(t, Check(read(t, change), Options{Approvals: approvals}).Safe())
	})
}
