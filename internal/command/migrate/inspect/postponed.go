package inspect

import (
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/pick"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

const postponed = "The first plan creates the module's records, so Terraform postpones %s, and what reads that may be planned as changed or replaced. " +
	"Apply the move alone first, with: terraform apply %s"

// Postponed finds the data sources that the first plan would not read, because they wait for a call
// whose records are new. It comes after the edits.
func Postponed(s *stack.Stack) {
	in := &inspection{s}
	moving, targets := in.moving()
	if moving == nil {
		return
	}
	after := config.DependentsOf(moving...)
	for _, mod := range s.Modules {
		for _, site := range mod.Sites() {
			for _, block := range mod.OfType("data") {
				if waitsForRecords(after, site, block) && in.isRead(block) {
					s.Todo(block, postponed, config.AddressOf(block), targets)
				}
			}
			for _, call := range mod.Calls {
				if after.Has(site, call.Attr("depends_on")) && in.looksUp(site, call) {
					s.Todo(call.AtAttr("depends_on"), postponed, "every data source in module."+call.Name, targets)
				}
			}
		}
	}
}

// moving returns the blocks that become calls of this module, and the flags of a plan that moves nothing else.
func (in *inspection) moving() (blocks []*tfsource.Node, flags string) {
	var targets []string
	for _, mod := range in.Modules {
		for _, call := range mod.Calls {
			addresses := []string{"module." + call.Name}
			if call.At() == in.Converted {
				// Terraform wants both ends of each move.
				for _, block := range append([]*tfsource.Node{in.Converted}, in.Folded...) {
					addresses = append(addresses, config.AddressOf(block))
				}
			} else if in.Call(call).Origin == nil {
				continue
			}
			blocks = append(blocks, call.At())
			for _, site := range mod.Sites() {
				for _, address := range addresses {
					targets = append(targets, "-target="+strings.TrimPrefix(site.Path.Address()+"."+address, "."))
				}
			}
		}
	}
	return blocks, strings.Join(targets, " ")
}

// waitsForRecords follows Terraform: a resource in depends_on counts alone, and any other entry with
// all that it comes after. With a condition, so does every reference.
func waitsForRecords(after *config.Dependents, site config.Site, data *tfsource.Node) bool {
	for _, lifecycle := range data.Blocks("lifecycle", 0) {
		if len(lifecycle.Blocks("precondition", 0))+len(lifecycle.Blocks("postcondition", 0)) > 0 {
			return after.Has(site, data)
		}
	}
	return slices.ContainsFunc(config.Block{data}.DependsOn(), func(entry string) bool {
		root, _, _ := strings.Cut(entry, ".")
		return slices.Contains([]string{"module", "local", "var"}, root) && after.Reads(site, entry) != ""
	})
}

// isRead reports whether a resource, a provider or a module that is out of sight comes after one of the blocks.
func (in *inspection) isRead(blocks ...*tfsource.Node) bool {
	after := config.DependentsOf(blocks...)
	for _, mod := range in.Modules {
		readers := slices.Concat(mod.OfType("resource"), mod.OfType("provider"))
		for _, call := range mod.Calls {
			if call.Child == nil {
				readers = append(readers, call.At())
			}
		}
		for _, site := range mod.Sites() {
			if slices.ContainsFunc(readers, func(reader *tfsource.Node) bool { return after.Has(site, reader) }) {
				return true
			}
		}
	}
	return false
}

// looksUp reports whether a called module may have a data source that matters.
func (in *inspection) looksUp(site config.Site, call *config.Call) bool {
	if call.Child != nil {
		return in.isRead(call.Child.OfType("data")...) ||
			slices.ContainsFunc(call.Child.Calls, func(inner *config.Call) bool { return in.looksUp(site.Below(call), inner) })
	}
	key := site.Below(call).Path.Key()
	installed := pick.All(in.Installed(), func(entry config.Installed) bool { return strings.HasPrefix(entry.Key+".", key+".") })
	return len(installed) == 0 || in.Call(call).Origin != nil || slices.ContainsFunc(installed, func(entry config.Installed) bool {
		mod, err := config.ReadModule(entry.Dir)
		return err != nil || len(mod.OfType("data")) > 0
	})
}
