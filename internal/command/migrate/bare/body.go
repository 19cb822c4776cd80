package bare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/pick"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/upgrade"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// metaArguments are Terraform's own, and the one that ties a pool to its cluster.
var metaArguments = []string{"count", "for_each", "provider", "depends_on", "kubernetes_cluster_id"}

// translate turns the members of a block into inputs. The block's path is empty for the resource itself.
func (r *resource) translate(block *tfsource.Node, path string) inputs {
	members := slices.Concat(block.Attrs(), block.Nested())
	// The provider's upgrade has taken these out, and their text must not pass for a comment.
	dropped := pick.All(block.Members(), func(member *tfsource.Node) bool { return member.Expr() != "" && block.Attr(member.Name) == nil })
	members = append(members, dropped...)
	slices.SortStableFunc(members, func(a, b *tfsource.Node) int { return a.Line - b.Line })

	var all inputs
	comments, written := newLayout(block), map[string]bool{}
	for _, member := range members {
		if slices.Contains(dropped, member) {
			all = append(all, comments.place(member, nil)...)
			continue
		}
		nested := readBlock(member)
		written[nested.name] = true
		for _, one := range comments.place(member, r.translateMember(member, nested, below(path, nested.name))) {
			if earlier := all.get(one.name); earlier != nil && !one.off {
				r.join(earlier, one, below(path, nested.name))
			} else {
				all = append(all, one)
			}
		}
	}
	all = append(all, comments.rest(block)...)

	rows := r.table.Arguments
	if path != "" {
		rows = r.table.Row(path).Nested
	}
	for _, row := range rows {
		if value, differs := providerDefaults[row.Input]; differs && !written[row.Name] && r.table == aksargs.Cluster {
			if old := azurerm3Defaults[row.Input]; old != "" && r.ranOnAzurerm3() {
				value = old
			}
			all = append(all, &input{name: row.Input, expr: value, spelledOut: true})
		}
	}
	return all
}

func (r *resource) translateMember(member *tfsource.Node, nested nestedBlock, path string) inputs {
	row, known := r.table.Lookup(path)
	switch {
	case slices.Contains(metaArguments, path):
		return nil
	case path == upgrade.AuthorizedRanges:
		return inputs{{name: path, expr: member.Expr()}}
	case path == "lifecycle":
		return r.keepLifecycle(member)
	case path == "timeouts" && nested.body == member:
		var limits inputs
		for _, limit := range member.Attrs() {
			limits = limits.with(limit.Name, limit.Expr())
		}
		return inputs{{name: path, expr: limits.object()}}
	case known && row.Type == aksargs.Block && nested.body != nil:
		return r.translateBlock(row, nested)
	case known && row.Type != aksargs.Block && row.Input != "" && nested.body == nil:
		return inputs{{name: row.Input, expr: member.Expr()}}
	}
	r.inexpressible = append(r.inexpressible, fmt.Sprintf("The module has no input for %s. Do without it, or move it to a resource beside the module.", path))
	return inputs{{expr: member.Source(), off: true}}
}

// translateBlock gives one object for a block that has an input, and otherwise an input for each argument.
func (r *resource) translateBlock(row aksargs.Argument, block nestedBlock) inputs {
	var inside, outside inputs
	for _, one := range r.translate(block.body, row.Path) {
		if row.Input != "" && (one.name == "" || strings.HasPrefix(one.name, row.Input+".")) {
			inside = append(inside, one)
		} else {
			outside = append(outside, one)
		}
	}
	if row.Input == "" {
		outside = grouped(outside)
	}
	for _, one := range outside {
		if one.name != "" && one.expr != "null" {
			one.expr = block.valueOrNull(one.expr)
		}
	}
	switch {
	case row.Switch != "":
		return append(inputs{{name: row.Switch, expr: block.presence()}}, outside...)
	case row.Input == "":
		return outside
	case row.Repeats || strings.HasSuffix(row.Input, "[]"):
		return append(inputs{{name: row.Input, expr: block.list(inside.object())}}, outside...)
	}
	return append(inputs{{name: row.Input, expr: block.valueOrNull(inside.object())}}, outside...)
}

// join merges two blocks of one type. Unless the type repeats, they are dynamic and at most one is there.
func (r *resource) join(earlier, later *input, path string) {
	earlier.before += strings.TrimLeft(later.before, "\n")
	earlier.after = strings.TrimSpace(earlier.after + " " + later.after)
	switch row, _ := r.table.Lookup(path); {
	case row.Repeats || strings.HasSuffix(earlier.name, "[]"):
		earlier.expr = concatenated(earlier.expr, later.expr)
	case earlier.name == row.Switch:
		earlier.expr = tfsource.Operand(earlier.expr) + " || " + tfsource.Operand(later.expr)
	default:
		earlier.expr = fmt.Sprintf("one([for value in [%s, %s] : value if value != null])", tfsource.Argument(earlier.expr), tfsource.Argument(later.expr))
	}
}

// grouped gathers inputs such as vnet_subnet.id into the object that the module takes.
func grouped(flat inputs) inputs {
	var all inputs
	parts := map[string]inputs{}
	for _, one := range flat {
		name, _, dotted := strings.Cut(one.name, ".")
		if !dotted || one.off {
			all = append(all, one)
			continue
		}
		if parts[name] == nil {
			all = append(all, &input{name: name, before: one.before, after: one.after})
			one.before, one.after = "", ""
		}
		parts[name] = append(parts[name], one)
	}
	for name, attributes := range parts {
		all.get(name).expr = completed(name, attributes).object()
	}
	return all
}

// completed adds what the module's object requires and azurerm does not.
func completed(name string, attributes inputs) inputs {
	switch name {
	case "log_analytics_workspace":
		return attributes.with("name", workspaceName(attributes.expr(name+".id")))
	case "brown_field_application_gateway_for_ingress":
		// Only the role assignments need the subnet, and those stay the user's own.
		return attributes.with("subnet_id", "null")
	}
	return attributes
}

func workspaceName(id string) string {
	if workspace, isID := strings.CutSuffix(id, ".id"); isID && strings.HasPrefix(strings.TrimPrefix(id, "data."), aksargs.Workspace.Type+".") {
		return workspace + ".name"
	}
	return "basename(" + tfsource.Argument(id) + ")"
}

func below(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }
