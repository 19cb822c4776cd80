package plancheck

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

var someRules = []Rule{RuleDelete, RuleReplace, RuleRotation, RuleRotationWillFail, RuleUpgrade, RuleNotJudged, RuleConditionFailed}

// policyText writes a block for each line of "severity name=value...".
func policyText(lines ...string) string {
	var text strings.Builder
	for _, line := range lines {
		words := strings.Fields(line)
		fmt.Fprintf(&text, "policy {\n  severity = %q\n  reason = \"Agreed.\"\n", words[0])
		for _, word := range words[1:] {
			name, value, _ := strings.Cut(word, "=")
			fmt.Fprintf(&text, "  %s = %q\n", name, value)
		}
		text.WriteString("}\n")
	}
	return text.String()
}

func policyOf(t *testing.T, lines ...string) Policy {
	t.Helper()
	policy, err := ParsePolicy("policy.hcl", []byte(policyText(lines...)), someRules)
	require.NoError(t, err)
	return policy
}

func TestWhatABlockMatches(t *testing.T) {
	const address = `module.dev["a.b/c"].module.aks.azurerm_role_assignment.cluster["devs"]`
	for pattern, matched := range map[string]bool{
		"":                                       true,
		"rule=delete":                            true,
		"rule=DEL* type=AzureRM_*":               true,
		"rule=replace":                           false,
		"type=azurerm_role_assignment":           true,
		"type=azurerm_role":                      false,
		"type=*role**ment":                       true,
		"type=*ment*role*":                       false,
		"type=azurerm_role*role_assignment":      false,
		"type=aks":                               false,
		"address=" + address:                     true,
		"address=module.dev.*":                   true,
		"address=module.dev":                     true,
		`address=module.dev["a.b/c"]`:            true,
		`address=module.dev["a"]`:                false,
		"address=module.de":                      false,
		"address=module.Dev.*":                   false,
		"address=module.aks.*":                   false,
		"address=*.cluster":                      true,
		`address=*["devs"]`:                      true,
		`address=*["dev."]`:                      false,
		"address=module.dev.* rule=replace":      false,
		"address=module.dev.* type=helm_release": false,
	} {
		report := policyOf(t, "warning "+pattern).Apply(judged(t, entry(address, "delete", nil, nil)))
		assert.Equal(t, matched, report.Safe(), pattern)
	}
	assert.Equal(t, []string{clusterType, poolType, "x", ""}, []string{typeOf("a.b/c"), typeOf("a.b/c/d"), typeOf("module.m.data.x.y"), typeOf("module.m")})
}

func TestTheLastBlockDecidesAndTheFindingStays(t *testing.T) {
	checked := judged(t, entry("x.dev", "delete", nil, nil), entry("x.prod", "delete", nil, nil))
	report := policyOf(t, "Note type=x", "error address=x.prod").Apply(checked)
	require.Len(t, report.Findings, 2)
	assert.Equal(t, "x.prod", report.Findings[0].Address)
	assert.Equal(t, SeverityError, report.Findings[0].Severity)
	assert.Regexp(t, `(?s)note: x.dev will be deleted.*policy  Agreed. \(policy.hcl:1\)`, report.Text())
	assert.True(t, policyOf(t, "error address=x.prod", "note type=x").Apply(checked).Safe())
	assert.Equal(t, 2, checked.Count(SeverityError), "the report that was given stays as it was")
}

func TestAPolicyLetsNothingElsePast(t *testing.T) {
	assert.False(t, policyOf(t, "note").Apply(judged(t, failed("x.y", "no"))).Safe(), "a stopped plan")

	cluster := entry(clusterType+".c", "delete", object{"id": "/c"}, nil)
	withPool := func(action string) Report {
		return judged(t, cluster, entry(poolType+".p", action, object{"id": "/c/agentPools/p"}, nil))
	}
	lowered := "warning type=" + clusterType
	assert.True(t, policyOf(t, lowered).Apply(withPool("delete")).Safe(), "a pool goes with its cluster")
	assert.False(t, policyOf(t, lowered, "error type="+poolType).Apply(withPool("delete")).Safe(), "unless a later block holds it")
	assert.False(t, policyOf(t, "warning type="+poolType).Apply(withPool("delete")).Safe())
	hidden := policyOf(t, lowered).Apply(withPool("no-op"))
	assert.False(t, hidden.Safe(), "a loss that the plan does not show")
	assert.Contains(t, hidden.Text(), "does not cover "+poolType+".p")
	assert.True(t, policyOf(t, "warning").Apply(withPool("no-op")).Safe())
}

func TestAPolicyOnWhatIsNotJudged(t *testing.T) {
	checked := judged(t, entry(`helm_release.a["x: y"]`, "update", object{}, object{}), entry("kubernetes_secret.b", "update", object{}, object{}))
	report := policyOf(t, "warning rule=not-judged type=helm_release").Apply(checked)
	assert.Equal(t, []string{"kubernetes_secret.b: no rule knows what an update to this type does"}, report.Unjudged)
	assert.Contains(t, report.Text(), `warning: helm_release.a["x: y"] is not judged [not-judged]`)
	assert.False(t, policyOf(t, "error rule=not-judged").Apply(checked).Safe())

	_, accepted := policyOf(t, "note rule=not-judged").NotJudged("helm_release.a", Delete, "")
	assert.False(t, accepted, "a deletion needs a block for deletions")

	opaque := Report{Incomplete: true, Unjudged: []string{"a.a: no", "b.b: no"}, Unread: map[string]string{"a.a": "no"}}
	assert.False(t, policyOf(t, "note type=b").Apply(opaque).Safe())
	assert.True(t, policyOf(t, "note type=a").Apply(opaque).Safe())
}

func TestARaisedNoteCanBeApproved(t *testing.T) {
	plan, policy := read(t, approvablePlans()["upgrade"]...), policyOf(t, "error rule=upgrade")
	raised := policy.Apply(Check(plan, Options{}))
	require.False(t, raised.Safe())
	_, approval, err := raised.Findings[0].ApprovalFor("Tonight.")
	require.NoError(t, err)
	assert.True(t, policy.Apply(Check(plan, Options{Approvals: []Approval{approval}})).Safe())
}

func TestABadPolicyIsRefused(t *testing.T) {
	good := policyText("note rule=delete")
	for text, want := range map[string]string{
		good + policyText("note rule=delte"):                             `policy.hcl:6: there is no rule "delte", and the nearest is "delete"`,
		policyText("note rule=deleted-*"):                                "there is no rule",
		policyText("note rule=condition-*"):                              "condition-failed stays an error",
		policyText("approved"):                                           "choose from error, warning and note",
		policyText("note address="):                                      "address is empty",
		policyText("note addrezs=x"):                                     `Did you mean "address"`,
		policyText("note type=" + strings.Repeat("*", longestPattern+1)): "longer than the limit",
		strings.Replace(good, "Agreed.", " ", 1):                         "has no reason",
		strings.Replace(good, "reason", "# reason", 1):                   `"reason" is required`,
		strings.Replace(good, `"delete"`, `["delete"]`, 1):               "policy.hcl:4: unexpected",
		strings.Replace(good, `"delete"`, "“delete”", 1):                 "straight double quotes",
		strings.Replace(good, "policy", "approve", 1):                    "Unsupported block type",
		"# ours\r" + strings.ReplaceAll(good, "\n", "\r"):                "carriage return alone",
		`{"policy": []}`:                                                 "is JSON",
		"format_version = 2":                                             "upgrade holdfast",
		strings.Repeat(" ", MaxPolicySize+1):                             "limit of 1 MiB",
	} {
		_, err := ParsePolicy("policy.hcl", []byte(text), someRules)
		require.ErrorContains(t, err, want)
	}
	policyOf(t, "note type="+strings.Repeat("*", longestPattern), "error rule=condition-failed", "note rule=*")
}

func FuzzParsePolicy(f *testing.F) {
	for _, seed := range []string{"", `module.a["b\"."].*`, `\`, "(?i", "**", "\xff", policyText("note rule=rotation* type=x address=*")} {
		f.Add(seed)
	}
	stopped := Report{Findings: []Finding{{Rule: RuleConditionFailed, Severity: SeverityError, Address: "x.y"}}, Unjudged: []string{"x.y: no", "no"}}
	f.Fuzz(func(t *testing.T, text string) {
		for _, content := range []string{text, "policy {\nseverity = \"note\"\nreason = \"r\"\naddress = " + amend.Quote(text) + "\n}\n"} {
			if policy, err := ParsePolicy("fuzz", []byte(content), someRules); err == nil {
				report := policy.Apply(stopped)
				require.False(t, report.Safe())
				require.Equal(t, 3, len(report.Findings)+len(report.Unjudged), "nothing is dropped")
				// An address is compiled only once some text comes close to it.
				policy.last(RuleDelete, text)
			}
		}
	})
}
