package migrate

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
)

const upgradeGuides = "azurerm's 3.0 and 4.0 upgrade guides"

//go:embed azurerm4.txt
var azurermTable string

// lostInAzurerm4 maps a resource type to its lost arguments, and each of those to its new name, if
// that is all that changed. A type without arguments is lost as a whole.
var lostInAzurerm4 = sync.OnceValue(func() map[string]map[string]string {
	types := map[string]map[string]string{}
	for _, words := range tableRows(azurermTable) {
		types[words[0]] = map[string]string{}
		for _, word := range words[1:] {
			old, current, _ := strings.Cut(word, "=")
			types[words[0]][old] = current
		}
	}
	return types
})

// networkRenames change in meaning as well as name. They stand beside nearly every cluster.
var networkRenames = map[string][]rename{
	"azurerm_subnet": {
		{"address_prefix", "address_prefixes", asList},
		{"enforce_private_link_service_network_policies", "private_link_service_network_policies_enabled", negated},
		{"enforce_private_link_endpoint_network_policies", "private_endpoint_network_policies", asWord(`"Disabled"`, `"Enabled"`)},
		{"private_endpoint_network_policies_enabled", "private_endpoint_network_policies", asWord(`"Enabled"`, `"Disabled"`)},
	},
	"azurerm_route_table": {{"disable_bgp_route_propagation", "bgp_route_propagation_enabled", negated}},
}

func asWord(yes, no string) reshape {
	return func(mod *module, expr string) string {
		if expr == "null" || mod.defaultsToNull(expr) {
			return mod.unlessNull(expr, func(expr string) string { return choose(expr, yes, no) })
		}
		return choose(expr, yes, no)
	}
}

func negated(mod *module, expr string) string { return asWord("false", "true")(mod, expr) }

// migrateResources covers the stack's other azurerm resources, which the provider upgrade also hits.
func (m *Migration) migrateResources(mod *module) {
	for _, block := range mod.blocks() {
		if len(block.Labels) != 2 {
			continue
		}
		kind := block.Labels[0]
		if block.Name == "data" {
			kind = "data." + kind
		}
		switch lost, affected := lostInAzurerm4()[kind]; {
		case affected && len(lost) == 0:
			m.todo(block, "azurerm 4 has no %s. Move it to its successor, named in %s, before you upgrade the provider.", kind, upgradeGuides)
		case affected:
			m.migrateArguments(mod, kind, "", block)
		}
	}
}

func (m *Migration) migrateArguments(mod *module, kind, prefix string, block *tfsource.Node) {
	lost := lostInAzurerm4()[kind]
	for _, attr := range block.Attrs() {
		current, isLost := lost[prefix+attr.Name]
		if !isLost {
			continue
		}
		rule := rename{attr.Name, current, unchanged}
		if i := slices.IndexFunc(networkRenames[kind], func(rule rename) bool { return rule.from == prefix+attr.Name }); i >= 0 {
			rule = networkRenames[kind][i]
		}
		switch {
		case rule.to == "":
			m.todo(attr, "In azurerm 4, %s has no %s. Rewrite it as %s say.", kind, prefix+attr.Name, upgradeGuides)
		case block.Attr(rule.to) != nil || mod.readsAttribute(block, attr.Name):
			m.todo(attr, "In azurerm 4, %s of %s gave way to %s. Change it here and wherever it is read.", prefix+attr.Name, kind, rule.to)
		default:
			attr.Rename(rule.to)
			attr.SetExpr(rule.reshape(mod, attr.Expr()))
		}
	}
	for _, nested := range block.Nested() {
		name, bodies := nested.Name, []*tfsource.Node{nested}
		if name == "dynamic" && len(nested.Labels) == 1 {
			name, bodies = nested.Labels[0], tfsource.OfType(nested.Nested(), "content")
		}
		if _, isLost := lost[prefix+name]; isLost {
			m.todo(nested, "In azurerm 4, %s has no %s block. Rewrite it as %s say.", kind, prefix+name, upgradeGuides)
			continue
		}
		for _, body := range bodies {
			m.migrateArguments(mod, kind, prefix+name+".", body)
		}
	}
}

// readsAttribute finds a use of the old name that renaming the argument would leave behind: in the
// resource's ignore_changes, or in a reference to the resource.
func (mod *module) readsAttribute(resource *tfsource.Node, name string) bool {
	reads := false
	mod.eachAttr(func(top *tfsource.Node, attr *tfsource.Node) {
		if !strings.Contains(attr.Expr(), name) {
			return
		}
		reads = reads || top == resource && attr.Name == "ignore_changes" || slices.ContainsFunc(chains(attr.Expr()), func(c chain) bool {
			return len(resource.Labels) == 2 && stepName(c.steps[0]) == resource.Labels[0] && stepName(c.steps[len(c.steps)-1]) == name
		})
	})
	return reads
}
