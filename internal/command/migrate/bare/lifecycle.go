package bare

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// keepLifecycle leaves as a comment each lifecycle setting but ignore_changes, since a module call takes none.
func (r *resource) keepLifecycle(lifecycle *tfsource.Node) inputs {
	var kept inputs
	for _, setting := range slices.Concat(lifecycle.Attrs(), lifecycle.Nested()) {
		advice := "Do without it, or move it to a terraform_data resource beside the module."
		switch {
		case setting.Name == "ignore_changes" || setting.Expr() == "false":
			continue
		case setting.Name == "create_before_destroy" && r.table == aksargs.Pool && setting.Expr() == "true":
			continue
		case setting.Name == "prevent_destroy":
			advice = "The module stops any replacement. To stop a destroy as well, set its lock input."
		}
		r.inexpressible = append(r.inexpressible, fmt.Sprintf("A module call cannot have the lifecycle setting %s. %s", setting.Name, advice))
		kept = append(kept, &input{expr: setting.Source(), off: true})
	}
	return kept
}

func (r *resource) lifecycleSetting(name string) *tfsource.Node {
	for _, lifecycle := range tfsource.OfType(r.block.Nested(), "lifecycle") {
		return lifecycle.Attr(name)
	}
	return nil
}

var (
	listPosition = regexp.MustCompile(`\[\d+]|\.\d+\b`)
	tagKey       = regexp.MustCompile(`^(?:default_node_pool\.)?tags(?:\[(".*")]|\.(.+))$`)
)

// applyIgnoreChanges drops each entry that the module makes needless in every environment, and reports the others.
func (r *resource) applyIgnoreChanges(in inputs) inputs {
	list := r.lifecycleSetting("ignore_changes")
	if list != nil && list.Expr() == "all" {
		r.inexpressible = append(r.inexpressible, "The module cannot ignore all changes. Make each input equal to what is deployed.")
	}
	for _, entry := range list.Elements() {
		path := listPosition.ReplaceAllString(cmp.Or(constantText(entry.Source()), entry.Source()), "")
		if key := tagKey.FindStringSubmatch(path); key != nil {
			r.ignoredTags = append(r.ignoredTags, constantText(key[1])+key[2])
			continue
		}
		var problem string
		if block, isSettings := strings.CutSuffix(path, "upgrade_settings"); isSettings && r.written(path) == nil {
			in, problem = r.keepUpgradeSettings(in, block)
		} else {
			problem = r.stopIgnoring(in, path)
		}
		if problem != "" {
			r.inexpressible = append(r.inexpressible, fmt.Sprintf("ignore_changes held %s, which the module cannot ignore. %s", path, problem))
		}
	}
	return in
}

// withIgnoredTags adds the keys that the cluster and its pools ignored.
func (r *resource) withIgnoredTags(in inputs) inputs {
	keys := r.ignoredTags
	for _, p := range r.pools {
		keys = append(keys, p.ignoredTags...)
	}
	if keys == nil {
		return in
	}
	slices.Sort(keys)
	return in.with("ignored_tag_keys", tfsource.QuoteList(slices.Compact(keys)))
}

const makeEqual = "Make its input equal to what is deployed, or the next plan changes it back."

// stopIgnoring returns what the user has to do about an ignored argument, if anything.
func (r *resource) stopIgnoring(in inputs, path string) string {
	row, known := r.table.Lookup(path)
	name, _, _ := strings.Cut(row.Input, ".")
	set := in.get(name)
	switch {
	case !known:
	case row.Name == "tags":
		return "List the keys that something else owns in ignored_tag_keys."
	case row.Name == "node_count" && (set != nil && set.expr != "null" || r.table == aksargs.Pool):
		if !r.isAlwaysAutoscaled(strings.TrimSuffix(path, row.Name)) {
			return "The module leaves a count alone only while the pool is autoscaled, and this one may not always be. " + makeEqual
		}
		return ""
	case row.Guard == aksargs.Ignored:
		if !r.isAsDeployed(row) && !r.keepFixed(in, row) {
			return "The module never changes it, but stops the plan if its input differs, and no state shows that they agree. Make the input equal to what is deployed."
		}
		return ""
	case row.Computed && row.Type == aksargs.Block && row.Name != "network_profile" && r.written(path) == nil:
		return ""
	case row.Computed && row.Type != aksargs.Block && (set == nil || r.isAlwaysNull(set.expr)):
		return ""
	case row.Computed && set != nil && set.name == row.Input && strings.HasSuffix(row.Name, "_version"):
		set.off = true
		return "Its input is left as a comment, so the deployed version stays. Set it again when you upgrade, and for a new environment."
	}
	return makeEqual
}

// keepUpgradeSettings writes out those of a pool that ignored whatever Azure had. Leaving one out
// would reset it, or replace the pool.
func (r *resource) keepUpgradeSettings(in inputs, block string) (_ inputs, problem string) {
	if !r.hasState() {
		return in, makeEqual + " Given --state, migrate writes it for you."
	}
	var settings inputs
	for _, row := range r.table.Row(block + "upgrade_settings").Nested {
		value, agreed := r.deployed(statePath(row.Path))
		switch {
		case !agreed && len(r.deployedInstances()) > 0:
			return in, "Its instances differ in " + row.Name + ". " + makeEqual
		case value != "" && value != "0":
			settings = settings.with(row.Input, literalFor(row, value))
		}
	}
	if r.table == aksargs.Pool && settings != nil {
		settings = inputs{{name: "upgrade_settings", expr: settings.object()}}
	}
	return append(in, settings...), ""
}
