package units

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/retired"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/translate"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/edit"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/terragrunt"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

const (
	unitLabel   = "cluster"
	unitAddress = "module." + unitLabel
)

// unitCall is a module block, made up in memory, that gives the module what a unit does. The rules
// run on that, and their edits are then carried back. Each place that sets an input again is an
// override block, and each expression that only Terragrunt understands is a variable.
type unitCall struct {
	*stack.Stack
	call *stack.Call
	// slots are in the order in which they apply.
	slots    []*slot
	standIns []standIn
	// translated is set if the rules have run on the inputs.
	translated bool
}

// slot is one argument of the block.
type slot struct {
	input string
	// entry is where it is written, and is zero for a value that is out of sight.
	entry terragrunt.Entry
	// followed is set if entry is not the input's own, but the constant that the input refers to.
	followed bool
	layer    int
	before   string
	attr     *tfsource.Node
}

// standIn is the expression that a variable stands for.
type standIn struct {
	text, path string
	value      cty.Value
}

var (
	standInName  = regexp.MustCompile(`var\.unit_value_(\d+)\b`)
	movedAddress = regexp.MustCompile(`(?m)^\s*(from|to)\s*=\s*`)
)

// correctedAtSource are the inputs whose value a rule may change. That is best done where the
// value is defined, which is often the environment's own file.
var correctedAtSource = []string{"kubernetes_version", "orchestrator_version", "sku_tier"}

func (t *tree) translateUnits() error {
	for _, u := range t.units {
		if !u.direct {
			continue
		}
		if err := t.translate(u); err != nil {
			return fmt.Errorf("%s: %s", u.name, u.reworded(err.Error()))
		}
	}
	return nil
}

func (t *tree) translate(u *unit) error {
	p := &unitCall{Stack: stack.New(edit.Draft(u.Dir), t.Target)}
	u.part, p.InTree = p, true
	if err := t.spellCall(u); err != nil {
		return err
	}
	if err := cmp.Or(p.KeepMajor(t.options.Azurerm), p.FindClusters()); err != nil {
		return err
	}
	c, rules := p.call, translate.New(p.Stack)
	u.moves, u.azurerm = p.ChangesCalls(), p.Target.Azurerm
	if p.translated = u.moves; c.Origin != nil {
		if !u.complete {
			p.Todo(c.At(), "Some inputs come from a command or a file that cannot be read, so they were not translated. Compare them with the inputs of older releases in docs/reference.md.")
		}
		rules.RunOnUnit(c)
		return nil
	}
	if rules.FollowUnit(c); u.keepsOldInputs() {
		p.translated = true
		rules.RenameOldInputs(c, func(input string) cty.Value { return u.inputs[input].Value })
	}
	return nil
}

// keepsOldInputs reports whether the unit sets an input of an older release, and not its successor.
func (u *unit) keepsOldInputs() bool {
	for name, input := range u.inputs {
		_, succeeded := u.inputs[translate.Successor(name)]
		if retired.IsGone(name) && !input.Hidden && !input.Value.IsNull() && !succeeded {
			return true
		}
	}
	return false
}

// spellCall writes the unit's block, and loads it as a stack beside the blocks that earlier runs generated.
func (t *tree) spellCall(u *unit) error {
	p := u.part
	layers := []string{"source = " + tfsource.Quote(u.moduleSource()) + "\n"}
	if u.source.Version != "" {
		layers[0] += "version = " + tfsource.Quote(u.source.Version) + "\n"
	}
	for _, name := range slices.Sorted(maps.Keys(u.inputs)) {
		if _, known := retired.InputReleases()[name]; !known && !t.declared[name] {
			continue
		}
		for _, s := range t.slotsOf(u, name) {
			indent := "  "
			if node := t.node(s.entry.Place); node != nil {
				indent = node.Indent()
			}
			if p.slots = append(p.slots, s); s.layer == len(layers) {
				layers = append(layers, "")
			}
			layers[s.layer] += indent + name + " = " + s.before + "\n"
		}
	}

	env, variables := &config.Environment{Name: u.name, Described: true}, ""
	for i, s := range p.standIns {
		name := fmt.Sprint("unit_value_", i)
		env.Give(name, s.value, nil)
		_, isText := tfsource.Syntax(s.text).(*hclsyntax.TemplateExpr)
		variables += fmt.Sprintf("variable %q { nullable = %t }\n", name, !isText && (!s.value.IsKnown() || s.value.IsNull()))
	}
	texts := [][2]string{{"variables.tf", variables}}
	for _, file := range u.Generated() {
		if strings.HasPrefix(file.Name, generatedName) {
			texts = append(texts, [2]string{file.Path, movedAddress.ReplaceAllString(file.Contents, "${0}"+unitAddress+".")})
		}
	}
	for i, layer := range layers {
		texts = append(texts, [2]string{strings.Repeat("_override", min(i, 1)) + ".tf", fmt.Sprintf("module %q {\n%s}\n", unitLabel, layer)})
	}
	files, err := parseAll(texts...)
	if err != nil {
		return err
	}
	p.call = p.Call(p.Tree.Add(u.Dir, files...).Call(unitLabel))
	p.call.Paths, p.call.Origin = []config.Path{{p.call.Call}}, retired.ParseSource(u.source.Address)
	if p.call.Origin != nil {
		p.Retired = []*stack.Call{p.call}
	} else {
		p.call.Folder, _ = t.Target.FolderOf(u.moduleSource(), u.Dir)
		p.Migrated = []*stack.Call{p.call}
	}
	for _, s := range p.slots {
		s.attr = p.call.Block[s.layer].Attr(s.input)
		s.before = s.attr.Expr()
	}
	p.Environments = []*stack.Environment{{Environment: env, State: asCalled(u.env.State), Snapshots: t.options.Snapshots}}
	return nil
}

// parseAll takes the names and contents of files.
func parseAll(texts ...[2]string) (files []*tfsource.File, err error) {
	for _, text := range texts {
		file, err := tfsource.Parse(text[0], []byte(text[1]))
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func (t *tree) slotsOf(u *unit, name string) []*slot {
	input := u.inputs[name]
	var slots []*slot
	hidden := input.Hidden
	for i, entry := range input.Entries {
		s := &slot{input: name, entry: entry, layer: len(slots)}
		if definition := entry.Definition(); slices.Contains(correctedAtSource, name) && definition.Place != entry.Place && retired.InputReleases()[name].Last > 0 {
			if node := t.node(definition.Place); node != nil && tfsource.Constant(node.Expr()).IsKnown() {
				s.entry, s.followed = definition, true
			}
		}
		node := t.node(s.entry.Place)
		if node == nil {
			hidden = hidden || i == len(input.Entries)-1
			continue
		}
		s.before = tfsource.Splice(node.Expr(), u.part.standInsFor(s.entry, node.Expr(), tfsource.Syntax(node.Expr())))
		slots = append(slots, s)
	}
	if hidden {
		slots = append(slots, &slot{input: name, layer: len(slots), before: u.part.standIn(standIn{value: input.Value})})
	}
	return slots
}

// standInsFor leaves in sight what the rules look into: objects, lists, conditions and merges.
func (p *unitCall) standInsFor(entry terragrunt.Entry, expr string, syntax hclsyntax.Expression) (edits []tfsource.Edit) {
	var parts []hclsyntax.Expression
	switch syntax := syntax.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range syntax.Items {
			if parts = append(parts, item.ValueExpr); tfsource.KeyOf(item) == "" {
				parts = nil
				break
			}
		}
	case *hclsyntax.TupleConsExpr:
		parts = syntax.Exprs
	case *hclsyntax.ParenthesesExpr:
		parts = append(parts, syntax.Expression)
	case *hclsyntax.ConditionalExpr:
		parts = append(parts, syntax.Condition, syntax.TrueResult, syntax.FalseResult)
	case *hclsyntax.BinaryOpExpr:
		parts = append(parts, syntax.LHS, syntax.RHS)
	case *hclsyntax.UnaryOpExpr:
		parts = append(parts, syntax.Val)
	case *hclsyntax.FunctionCallExpr:
		if syntax.Name == "merge" {
			parts = syntax.Args
		}
	}
	if _, diagnostics := syntax.Value(nil); !diagnostics.HasErrors() {
		return nil
	}
	for _, part := range parts {
		edits = append(edits, p.standInsFor(entry, expr, part)...)
	}
	if parts == nil {
		name := p.standIn(standIn{tfsource.Argument(tfsource.Slice(expr, syntax)), entry.Path, entry.Evaluate(syntax)})
		edits = append(edits, tfsource.Replace(syntax.Range(), name))
	}
	return edits
}

func (p *unitCall) standIn(s standIn) string {
	p.standIns = append(p.standIns, s)
	return fmt.Sprint("var.unit_value_", len(p.standIns)-1)
}

// spelledFor turns an expression of the block into one for the file at path. What was written in
// another file becomes its value, unless it reads the same everywhere. That fails if it is unknown.
func (p *unitCall) spelledFor(path, expr string) (spelled string, ok bool) {
	ok = true
	return standInName.ReplaceAllStringFunc(expr, func(name string) string {
		var i int
		_, _ = fmt.Sscanf(name, "var.unit_value_%d", &i)
		if i >= len(p.standIns) {
			return name
		}
		s := p.standIns[i]
		if _, plain := tfsource.Syntax(s.text).(*hclsyntax.ScopeTraversalExpr); s.path == path || plain && strings.HasPrefix(s.text, "dependency.") {
			return s.text
		}
		if ok = ok && s.value.IsWhollyKnown(); !ok {
			return cmp.Or(s.text, "VALUE")
		}
		return tfsource.Literal(s.value)
	}), ok
}

// reworded takes the made-up block out of a message.
func (u *unit) reworded(message string) string {
	return strings.NewReplacer(
		" in "+unitAddress+";", " of the root module;", unitAddress+" in "+u.name, u.name, unitAddress+".", "", unitAddress, u.name,
		"this call", "this unit", "This call", "This unit", "--state", "--env STATE,UNIT-FOLDER",
	).Replace(message)
}
