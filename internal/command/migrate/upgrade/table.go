package upgrade

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/rewrite"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// major is what one major version of azurerm changes in resources and data sources. Each line of
// its table starts with a type, which is gone if nothing follows. Otherwise each word is about the
// argument or block at a path:
//
//	path           it is gone
//	path=new       it has a new name; with =! the opposite meaning, and with =@ it takes an id, not a name
//	-path          it is gone, and had no effect that needs keeping
//	+path          it must be set, being required now or having another default; +path=value keeps the old one
//	path~one,two   it no longer takes these values
type major struct {
	number int
	// guide is how a message names the provider's instructions.
	guide string
	types func() map[string]*typeChanges
	// reshaped lists, by type, the arguments whose values change in ways of their own.
	reshaped map[string][]rewrite.Rename
}

type typeChanges struct {
	lost     map[string]rewrite.Rename
	needless []string
	needed   []neededArgument
	refused  map[string][]string
	// words is 0 for a type that is gone.
	words int
}

type neededArgument struct{ path, oldDefault string }

// The tables come from the providers' schemas.
var (
	//go:embed azurerm4.txt
	azurerm4Table string
	//go:embed azurerm5.txt
	azurerm5Table string
)

var upgrades = []major{
	{4, "azurerm's 3.0 and 4.0 upgrade guides", readTable(azurerm4Table), map[string][]rewrite.Rename{
		"azurerm_subnet": {
			{From: "address_prefix", To: "address_prefixes", Reshape: rewrite.AsList},
			{From: "enforce_private_link_service_network_policies", To: "private_link_service_network_policies_enabled", Reshape: negated},
			{From: "enforce_private_link_endpoint_network_policies", To: "private_endpoint_network_policies", Reshape: asWord(`"Disabled"`, `"Enabled"`)},
			{From: "private_endpoint_network_policies_enabled", To: "private_endpoint_network_policies", Reshape: asWord(`"Enabled"`, `"Disabled"`)},
		},
		"azurerm_kubernetes_cluster": {
			{From: "identity.user_assigned_identity_id", To: "identity_ids", Reshape: rewrite.AsList},
			{From: "web_app_routing.dns_zone_id", To: "dns_zone_ids", Reshape: asListUnlessEmpty},
		},
		networkType:           {{From: "subnet.address_prefix", To: "address_prefixes", Reshape: rewrite.AsList}},
		"azurerm_route_table": {{From: "disable_bgp_route_propagation", To: "bgp_route_propagation_enabled", Reshape: negated}},
	}},
	{5, "azurerm's 5.0 upgrade guide", readTable(azurerm5Table), map[string][]rewrite.Rename{
		"azurerm_log_analytics_workspace": {
			{From: "internet_ingestion_enabled", To: "internet_ingestion_access_type", Reshape: asWord(`"Enabled"`, `"Disabled"`)},
			{From: "internet_query_enabled", To: "internet_query_access_type", Reshape: asWord(`"Enabled"`, `"Disabled"`)},
		},
	}},
}

func readTable(table string) func() map[string]*typeChanges {
	return sync.OnceValue(func() map[string]*typeChanges {
		types := map[string]*typeChanges{}
		for line := range strings.Lines(table) {
			words := strings.Fields(line)
			if len(words) == 0 || words[0] == "#" {
				continue
			}
			changes := &typeChanges{lost: map[string]rewrite.Rename{}, refused: map[string][]string{}, words: len(words) - 1}
			for _, word := range words[1:] {
				changes.add(word)
			}
			types[words[0]] = changes
		}
		return types
	})
}

func (t *typeChanges) add(word string) {
	path, current, _ := strings.Cut(word, "=")
	switch argument, values, limited := strings.Cut(word, "~"); {
	case limited:
		t.refused[argument] = strings.Split(values, ",")
	case path[0] == '-':
		t.needless = append(t.needless, path[1:])
	case path[0] == '+':
		t.needed = append(t.needed, neededArgument{path[1:], current})
	case strings.HasPrefix(current, "!"):
		t.lost[path] = rewrite.Rename{From: path, To: current[1:], Reshape: negated}
	case strings.HasPrefix(current, "@"):
		t.lost[path] = rewrite.Rename{From: path, To: current[1:], Reshape: nameToID}
	default:
		t.lost[path] = rewrite.Rename{From: path, To: current, Reshape: rewrite.Unchanged}
	}
}

// renameOf returns what becomes of an argument. Its to is "" if the argument has no successor.
func (v major) renameOf(kind, path string) (rule rewrite.Rename, isLost bool) {
	if rule = rewrite.RenameIn(v.reshaped[kind], path); rule.To != "" {
		return rule, true
	}
	rule, isLost = v.types()[kind].lost[path]
	return rule, isLost
}

func asWord(yes, no string) rewrite.Reshape {
	return func(mod *config.Module, expr string) string {
		if expr == "null" || rewrite.DefaultsToNull(mod, expr) {
			return rewrite.UnlessNull(mod, expr, func(expr string) string { return rewrite.Choose(expr, yes, no) })
		}
		return rewrite.Choose(expr, yes, no)
	}
}

func asListUnlessEmpty(_ *config.Module, expr string) string {
	if expr == `""` {
		return "[]"
	}
	return "compact([" + tfsource.Argument(expr) + "])"
}

func negated(mod *config.Module, expr string) string { return asWord("false", "true")(mod, expr) }

// nameToID returns "" unless the name is that of a resource or data source, which has the id too.
func nameToID(mod *config.Module, expr string) string {
	if holder, _ := rewrite.HolderOf(mod, expr, "name"); holder != "" {
		return holder + ".id"
	}
	return ""
}
