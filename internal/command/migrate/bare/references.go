package bare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/secret"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// reference is one use of a resource in an expression, as offsets into its text.
type reference struct {
	// start to nameEnd is the resource's address, and index the text that then picks instances.
	start, nameEnd int
	index          string
	// rest is the text after the index, up to the end of the expression.
	rest string
}

func (r reference) restStart() int { return r.nameEnd + len(r.index) }

var instanceIndex = regexp.MustCompile(`^(\[[^\[\]]*(\[[^\[\]]*][^\[\]]*)*]|\.\d+|\.\*)`)

func referencesTo(resource *tfsource.Node, expr string) []reference {
	if !strings.Contains(expr, resource.Labels[0]) {
		return nil
	}
	var found []reference
	for _, used := range tfsource.Syntax(expr).Variables() {
		if used.RootName() == resource.Labels[0] && stepName(used, 1) == resource.Labels[1] {
			place := used[:2].SourceRange()
			index := instanceIndex.FindString(expr[place.End.Byte:])
			found = append(found, reference{place.Start.Byte, place.End.Byte, index, expr[place.End.Byte+len(index):]})
		}
	}
	return found
}

// eachArgument visits the arguments of all the code that stays, with the top-level block of each.
func (c *Conversion) eachArgument(visit func(top, attr *tfsource.Node)) {
	c.Module.EachAttr(func(top, attr *tfsource.Node) {
		converted := top == c.Cluster || slices.ContainsFunc(c.pools, func(p *pool) bool { return p.block == top })
		// An earlier move keeps its old target, from which ours goes on.
		if !converted && top.Name != "moved" && top.Name != "removed" {
			visit(top, attr)
		}
	})
}

func (c *Conversion) rewriteReferences() {
	c.eachArgument(func(top, attr *tfsource.Node) {
		if attr.Name == "depends_on" {
			c.redirectWaits(top, attr)
			return
		}
		var edits []tfsource.Edit
		expr := attr.Expr()
		for _, used := range referencesTo(c.Cluster, expr) {
			edits = append(edits, c.redirectCluster(top, attr, used)...)
		}
		for _, p := range c.pools {
			for _, used := range referencesTo(p.block, expr) {
				edits = append(edits, p.redirect(top, attr, used))
			}
		}
		attr.SetExpr(tfsource.Splice(expr, edits))
	})
}

func (c *Conversion) redirectCluster(top, attr *tfsource.Node, used reference) []tfsource.Edit {
	call := tfsource.Edit{Start: used.start, End: used.nameEnd, Text: "module." + c.name}
	then := func(length int, text string) []tfsource.Edit {
		return []tfsource.Edit{call, {Start: used.restStart(), End: used.restStart() + length, Text: text}}
	}
	switch {
	case top.Name == "import" && attr.Name == "to":
		return then(0, "."+aksargs.Cluster.Type+".main")
	case attr.Name == "replace_triggered_by":
		c.Todo(attr, "replace_triggered_by cannot name a resource inside a module. Put module.%s.aks_id into the input of a terraform_data resource, and name that here.", c.name)
		return nil
	}
	if length, output := outputFor(used.rest); length > 0 {
		return then(length, "."+output)
	}
	if length, value := credentialsFor(used, call.Text+used.index); length > 0 {
		return []tfsource.Edit{{Start: used.start, End: used.restStart() + length, Text: value}}
	}
	if edit, inlined := c.argumentFor(used); inlined {
		return []tfsource.Edit{edit}
	}
	if edit, found := c.readBack(used); found {
		return []tfsource.Edit{edit}
	}
	if attributePath.FindString(used.rest) == "" {
		c.readWhole = true
		const standsIn = "This read the whole cluster, and now reads local.%s, which has only the attributes that are outputs of the module. %s"
		if c.callersAreServed(top) {
			c.Note(attr, standsIn, c.standInName(), "This stack reads no other.")
		} else {
			c.Todo(attr, standsIn, c.standInName(), "Check that no other is needed.")
		}
		return []tfsource.Edit{{Start: used.start, End: used.nameEnd, Text: "local." + c.standInName()}}
	}
	c.Todo(attr, "The module has no output for %s%s. Read it from an output of module.%s, or from a data source.", strings.Join(c.Cluster.Labels, "."), attributePath.FindString(used.rest), c.name)
	return nil
}

var (
	attributePath = regexp.MustCompile(`^(\.\w+|\[0])*`)
	attributeStep = regexp.MustCompile(`\.(\w+)(\[0]|\.0)?`)
)

// argumentFor stands the cluster's own expression in for a reference to one of its arguments, or
// azurerm's default for one that is not set, unless a state shows that the cluster has another value.
func (c *Conversion) argumentFor(used reference) (edit tfsource.Edit, found bool) {
	block, length, path := c.Cluster, 0, ""
	for _, step := range attributeStep.FindAllStringSubmatch(attributePath.FindString(used.rest), -1) {
		path = below(path, step[1])
		expr := block.Attr(step[1]).Expr()
		if row, _ := aksargs.Cluster.Lookup(path); expr == "" && row.Default != "" {
			expr = literalFor(row, row.Default)
		}
		if expr != "" {
			usable := !refersTo(expr, "each") && !refersTo(expr, "count") && !strings.Contains(used.index, "*") &&
				!c.newResource(aksargs.Cluster, c.Cluster).readsOtherwise(path, expr)
			if secret.IsName(step[1]) {
				// The provider marked it as sensitive. A copy of a literal would also show in the diff.
				expr, usable = "sensitive("+tfsource.Argument(expr)+")", usable && !isConstant(expr)
			}
			return tfsource.Edit{Start: used.start, End: used.restStart() + length + len(step[1]) + 1, Text: tfsource.Operand(expr)}, usable
		}
		nested := tfsource.OfType(block.Nested(), step[1])
		if len(nested) != 1 || step[2] == "" {
			break
		}
		block, length = nested[0], length+len(step[0])
	}
	return edit, false
}

// inlineClusterArguments spares a pool's expression the way through the cluster, also where that leads through local values.
// Those stay as they are, because their other readers may need to wait for the cluster.
func (c *Conversion) inlineClusterArguments(expr string) string {
	var edits []tfsource.Edit
	for _, used := range referencesTo(c.Cluster, expr) {
		if edit, found := c.argumentFor(used); found {
			edits = append(edits, edit)
		}
	}
	for _, used := range tfsource.Syntax(expr).Variables() {
		if name := stepName(used, 1); used.RootName() == "local" && c.inlinedLocal(name) != "" {
			edits = append(edits, tfsource.Replace(used[:2].SourceRange(), c.inlinedLocal(name)))
		}
	}
	return tfsource.Splice(expr, edits)
}

// maxInlinedLocal is the length past which a copy of a local value is worse than a to-do.
const maxInlinedLocal = 1000

// inlinedLocal spells out a local value that needs only the cluster's arguments. It is "" for any other.
func (c *Conversion) inlinedLocal(name string) string {
	if _, seen := c.inlined[name]; !seen {
		c.inlined[name] = ""
		if local := c.Module.Locals[name]; local != nil && !local.File.IsJSON() && c.leadsToCluster("local."+name) != "" {
			if value := c.inlineClusterArguments(local.Expr()); len(value) <= maxInlinedLocal && c.leadsToCluster(value) == "" {
				c.inlined[name] = tfsource.Operand(value)
			}
		}
	}
	return c.inlined[name]
}

// unavailableAttribute finds a use of the pool that the module's outputs could not serve.
func (p *pool) unavailableAttribute() (read string) {
	p.eachArgument(func(top, attr *tfsource.Node) {
		for _, used := range referencesTo(p.block, attr.Expr()) {
			attribute := firstStep.FindString(used.rest)
			oneInstance := (used.index == "") == (p.repetition() == nil) && !strings.Contains(used.index, "*")
			available := poolOutputs[attribute] != "" && attr.Name != "replace_triggered_by" || top.Name == "import"
			if attr.Name != "depends_on" && (!oneInstance || !available) {
				read = p.address() + used.index + attribute
			}
		}
	})
	return read
}

func (p *pool) redirect(top, attr *tfsource.Node, used reference) tfsource.Edit {
	edit := tfsource.Edit{Start: used.start, End: used.restStart()}
	switch attribute := firstStep.FindString(used.rest); {
	case top.Name == "import" && attr.Name == "to":
		edit.Text = p.newAddress(used.index)
	default:
		edit.Text, edit.End = p.call()+"."+poolOutputs[attribute]+"["+p.key(used.index)+"]", edit.End+len(attribute)
	}
	return edit
}
