package plancheck

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
)

// nested puts a value at a path of blocks.
func nested(path string, v any) object {
	name, rest, inBlock := strings.Cut(path, ".")
	if inBlock {
		return object{name: list{nested(rest, v)}}
	}
	return object{name: v}
}

// harmfulPair makes up two values between which a harm must strike.
func harmfulPair(row aksargs.Argument, harm aksargs.Harm) (before, after any) {
	var on, off any = true, false
	item := func(key, text string) any {
		if key == "" {
			return text
		}
		return object{key: text, "port": 1}
	}
	switch row.Type {
	case aksargs.Block:
		on, off = list{object{"any": 1}}, list{}
	case aksargs.List:
		on, off = list{"0.0.0.0/0"}, list{}
	}
	switch harm.When {
	case aksargs.TurnsOn, aksargs.Changes:
		return off, on
	case aksargs.TurnsOff:
		return on, off
	case aksargs.Swaps:
		return "old", "new"
	case aksargs.Becomes, aksargs.Crosses:
		return "old", harm.Value
	case aksargs.Lowers:
		if row.Values != nil {
			return row.Values[1], row.Values[0]
		}
		return 2, 1
	case aksargs.LosesItem:
		return list{item(harm.Value, "a"), item(harm.Value, "b")}, list{item(harm.Value, "b")}
	case aksargs.LosesActiveItem:
		return list{object{"name": "a", harm.Value: true}}, list{}
	case aksargs.ChangesItem:
		return list{item(harm.Value, "a")}, list{object{harm.Value: "a", "port": 2}}
	case aksargs.GainsItem:
		if row.Type == aksargs.List {
			return list{}, list{"a=b" + harm.Value}
		}
		return list{}, list{object{"name": "a", "any": harm.Value}}
	case aksargs.Narrows:
		return list{"10.0.0.0/8"}, list{"10.0.0.0/9"}
	}
	return "Ubuntu", "AzureLinux"
}

// test/check has the common harms on real plans. This has every row.
func TestEveryHarmInTheTableStrikes(t *testing.T) {
	var visit func(kind, prefix string, rows []aksargs.Argument)
	visit = func(kind, prefix string, rows []aksargs.Argument) {
		for _, row := range rows {
			visit(kind, prefix+row.Name+".", row.Nested)
			for _, harm := range row.Harm {
				if harm.Kind == aksargs.Harmless || harm.Kind == aksargs.RemovesNodes {
					continue
				}
				path := prefix + row.Name
				before, after := harmfulPair(row, harm)
				found := judged(t, entry(kind+".a", "update", nested(path, before), nested(path, after))).ByRule(harmFindings[harm.Kind].Rule)
				if assert.Len(t, found, 1, "%s %s", kind, path) {
					assert.Contains(t, found[0].Cause, harm.What)
					assert.NotEmpty(t, found[0].ApprovalEntry())
				}
				unchanged := nested(path, before)
				assert.Empty(t, judged(t, entry(kind+".a", "update", unchanged, unchanged)).Findings, path)
			}
		}
	}
	for kind, rows := range harmRows {
		visit(kind, "", rows)
	}
}

func TestAKustomizationTakesItsWorkloadsOnlyIfItPruned(t *testing.T) {
	named := func(name string, prunes bool) object {
		return object{"kustomizations": list{object{"name": name, "garbage_collection_enabled": prunes}}}
	}
	isSafe := func(before, after object) bool {
		return judged(t, entry("azurerm_kubernetes_flux_configuration.a", "update", before, after)).Safe()
	}
	assert.False(t, isSafe(named("web", true), named("site", false)), "Flux acts on what is deployed")
	assert.True(t, isSafe(named("web", true), named("web", false)))
	assert.True(t, isSafe(named("web", false), named("site", true)))
}

func TestAnUnknownValueIsNamedOnce(t *testing.T) {
	pending := func(address, attribute string) object {
		return entry(address, "update", object{attribute: 30}, object{}, unknown(attribute))
	}
	report := judged(t, pending(poolType+".a", "node_count"), pending(aksargs.Workspace.Type+".a", "retention_in_days"))
	assert.Empty(t, report.Findings)
	assert.Equal(t, []string{"an update whose new value is unknown until the apply"}, report.NotChecked)
	assert.Contains(t, report.Notes()[0], report.NotChecked[0])
	assert.Equal(t, "may have its nodes reimaged", only(t, pending(clusterType+".c", "http_proxy_config")).Summary)
}

func TestSensitiveValuesStayOutOfTheArithmetic(t *testing.T) {
	report := judged(t,
		entry(poolType+".a", "update", object{"node_count": 777}, object{"node_count": 333}, sensitive("after", "node_count")),
		entry(poolType+".b", "create", nil, object{"max_pods": 555}, sensitive("after", "max_pods")),
		entry(poolType+".c", "update", object{}, object{"node_taints": list{"999:NoExecute"}}, sensitive("after", "node_taints")))
	require.Len(t, report.Findings, 3)
	assert.NotRegexp(t, "777|333|444|555|999", report.Text())
}

func TestOnlyADefaultTurnsTheIssuerOnByItself(t *testing.T) {
	const argument = "oidc_issuer_enabled"
	cluster := func(expressions object) object { return block(clusterType+".c", expressions) }
	called := func(inputs object, fallback any) object {
		module := cluster(object{argument: refers("var.on")})
		module["variables"] = object{"on": object{"default": fallback}}
		return calling(inputs, module)
	}
	for name, c := range map[string]struct {
		module    string
		root      object
		byDefault bool
	}{
		"left out":           {"", cluster(object{}), true},
		"asked for":          {"", cluster(object{argument: object{"constant_value": true}}), false},
		"a null default":     {"module.m.", called(object{}, nil), true},
		"a true default":     {"module.m.", called(object{}, true), false},
		"a null passed down": {"module.m.", called(object{"on": refers("var.unset")}, true), true},
	} {
		report := judged(t, entry(c.module+clusterType+".c", "update", object{argument: false}, object{argument: true}),
			configured(c.root, nil), object{"variables": object{"unset": object{"value": nil}}})
		if found := report.ByRule(RuleIssuerTurnedOn); assert.Len(t, found, 1, name) {
			assert.Equal(t, c.byDefault, strings.Contains(found[0].Cause, "azurerm 5"), name)
		}
	}
}

func TestAProviderOfAReplacedCluster(t *testing.T) {
	provider := func(name string) object {
		return configured(object{}, object{"p": object{"name": name, "expressions": object{"host": refers(clusterType + ".c.kube_config[0].host")}}})
	}
	replacement := entry(clusterType+".c", "delete,create", object{}, object{}, unknown("kube_config"))
	found := judged(t, replacement, provider("helm")).ByRule(RuleProviderHostUnknown)
	require.Len(t, found, 1)
	assert.Contains(t, found[0].Cause, "the helm provider cannot reach the cluster")
	assert.Empty(t, judged(t, replacement, provider("vault")).ByRule(RuleProviderHostUnknown))
	assert.Empty(t, judged(t, entry(clusterType+".c", "create", nil, object{}, unknown("kube_config")), provider("helm")).Findings)
}

func TestAzurerm3sNameForTheAutoscaler(t *testing.T) {
	pool := func(most any) object {
		return object{"enable_auto_scaling": true, "node_count": 5, "min_count": 1, "max_count": most}
	}
	assert.Empty(t, judged(t, entry(poolType+".p", "create", nil, pool(9))).Findings)
	assert.Equal(t, RuleNodesRemoved, only(t, entry(poolType+".p", "update", pool(9), pool(json.Number("4.0")))).Rule)
}
