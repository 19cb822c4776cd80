package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/rewrite"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// migrateResources covers the stack's other azurerm resources, which the provider upgrade also hits.
func (u *Upgrade) migrateResources(mod *config.Module, to major) {
	for _, block := range mod.Blocks() {
		kind := config.KindOf(block)
		switch changes := to.types()[kind]; {
		case changes == nil:
		case changes.words == 0:
			u.obstacle(block, "uses %s, which azurerm %d does not have", kind, to.number)
			u.Todo(block, "azurerm %d has no %s. Move it to its successor, named in %s, before you upgrade the provider.", to.number, kind, to.guide)
		default:
			(&resourceUpgrade{u: u, major: to, changes: changes, Module: mod, resource: block, kind: kind}).migrate("", block)
		}
	}
}

// resourceUpgrade takes one resource or data block through one upgrade.
type resourceUpgrade struct {
	major
	u        *Upgrade
	changes  *typeChanges
	Module   *config.Module
	resource *tfsource.Node
	kind     string
}

func (r *resourceUpgrade) migrate(prefix string, block *tfsource.Node) {
	complete := true
	for _, attr := range block.Attrs() {
		complete = r.migrateArgument(prefix+attr.Name, block, attr) && complete
	}
	for _, nested := range block.Nested() {
		if nested.Name == "dynamic" && len(nested.Labels) == 1 {
			r.migrateNested(prefix+nested.Labels[0], nested, nested.Blocks("content", 0))
		} else {
			r.migrateNested(prefix+nested.Name, nested, []*tfsource.Node{nested})
		}
	}
	// While an argument is left to the user, these would only repeat its to-do, or hide what it needs.
	if complete {
		r.dropNeedless(prefix, block)
		r.addNeeded(prefix, block)
	}
}

func (r *resourceUpgrade) migrateArgument(path string, block, attr *tfsource.Node) (done bool) {
	rule, isLost := r.renameOf(r.kind, path)
	if !isLost {
		for _, value := range r.changes.refused[path] {
			if !slices.Contains(r.u.likelyValues(r.Module, attr.Expr()), value) {
				continue
			}
			r.u.obstacle(attr, "sets %s to %s, which azurerm %d refuses", path, value, r.number)
			r.u.Todo(attr, "In azurerm %d, %s no longer takes %s for %s. Change it before you upgrade the provider.", r.number, r.kind, value, path)
		}
		if attr.File.IsJSON() && attr.Name != "dynamic" {
			r.migrateNested(path, attr, block.Blocks(attr.Name, 0))
		}
		return true
	}
	r.u.obstacle(attr, "sets %s, which azurerm %d does not have", path, r.number)
	switch {
	case r.kind == "azurerm_subnet" && path == "service_endpoints" && !attr.File.IsJSON() && !r.readsAttribute(attr.Name):
		asServiceEndpoints(r.Module, attr)
	case r.resource == r.u.Converted && path == AuthorizedRanges:
	case rule.To == "":
		r.u.Todo(attr, "In azurerm %d, %s has no %s. Rewrite it as shown in %s.", r.number, r.kind, path, r.guide)
		return false
	case block.Attr(rule.To) != nil || r.readsAttribute(attr.Name) || rule.Reshape(r.Module, attr.Expr()) == "":
		r.u.Todo(attr, "In azurerm %d, %s of %s gave way to %s. Change it here and wherever it is read.", r.number, path, r.kind, rule.To)
		return false
	default:
		attr.Rename(rule.To)
		attr.SetExpr(rule.Reshape(r.Module, attr.Expr()))
	}
	if r.kind == networkType && path == "subnet.address_prefix" {
		r.u.Todo(r.resource, inlineSubnets)
	}
	return true
}

func (r *resourceUpgrade) migrateNested(path string, block *tfsource.Node, bodies []*tfsource.Node) {
	if _, isLost := r.changes.lost[path]; !isLost {
		for _, body := range bodies {
			r.migrate(path+".", body)
		}
		return
	}
	r.u.obstacle(block, "has a %s block, which azurerm %d does not have", path, r.number)
	if r.kind != "azurerm_monitor_diagnostic_setting" || path != "metric" || !r.asEnabledMetric(block) {
		r.u.Todo(block, "In azurerm %d, %s has no %s block. Rewrite it as shown in %s.", r.number, r.kind, path, r.guide)
	}
}

// in returns the name of the argument at a path, if it lies directly in the block at a prefix.
func in(prefix, path string) (string, bool) {
	name, inside := strings.CutPrefix(path, prefix)
	return name, inside && !strings.Contains(name, ".")
}

func (r *resourceUpgrade) dropNeedless(prefix string, block *tfsource.Node) {
	for _, path := range r.changes.needless {
		if name, here := in(prefix, path); here && block.Attr(name) != nil {
			r.u.obstacle(block.Attr(name), "sets %s, which azurerm %d does not take", path, r.number)
			block.Attr(name).Remove()
		}
	}
}

func (r *resourceUpgrade) addNeeded(prefix string, block *tfsource.Node) {
	for _, needed := range r.changes.needed {
		name, here := in(prefix, needed.path)
		isIt := func(nested *tfsource.Node) bool {
			return nested.Name == name || slices.Equal(nested.Labels, []string{name})
		}
		if !here || block.Attr(name) != nil || slices.ContainsFunc(block.Nested(), isIt) || config.IsOverride(block.File) {
			continue
		}
		r.u.obstacle(block, "leaves %s unset, which azurerm %d requires or gives another default", needed.path, r.number)
		if needed.oldDefault != "" {
			block.Add(name, needed.oldDefault).Comment(fmt.Sprintf("This was the default before azurerm %d.", r.number))
		} else {
			r.u.Todo(block, "In azurerm %d, %s of %s is required, or has another default. Set it to what is deployed.", r.number, needed.path, r.kind)
		}
	}
}

func asServiceEndpoints(mod *config.Module, attr *tfsource.Node) {
	services, line := attr.Expr(), "\n"+attr.Indent()
	if !tfsource.Constant(services).IsKnown() || services == "null" {
		services = rewrite.Choose(rewrite.IsNull(mod, services), "[]", services)
	}
	attr.Replace(`dynamic "service_endpoint" {` + line + "  for_each = " + tfsource.Argument(services) + line + "  content {" +
		line + "    service = service_endpoint.value" + line + "  }" + line + "}")
}

// asEnabledMetric fails on a block whose switch is computed, or that holds a retention policy.
func (r *resourceUpgrade) asEnabledMetric(block *tfsource.Node) bool {
	enabled := config.Block{block}.ExprOr("enabled", "true")
	switch {
	case block.Name != "metric" || len(block.Nested()) > 0 || r.readsAttribute("metric"):
		return false
	case enabled == "true":
		block.Rename("enabled_metric")
		config.Block{block}.Remove("enabled")
	case enabled == "false":
		block.Remove()
	}
	return enabled == "true" || enabled == "false"
}
