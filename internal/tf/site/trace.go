package site

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfvalue"
)

// text is the config.Source of the expression of one argument or entry.
type text struct {
	scope
	code   *Code
	holder *tfsource.Node
	expr   string
	// named is set for a local or a default, which others may refer to, so that it cannot be taken out.
	named bool
}

// placeOf goes as far into a node as it is written as objects, so that an edit touches little.
func (c *Code) placeOf(s scope, node *tfsource.Node, steps []string) config.Place {
	for len(steps) > 0 && node.IsObject() && node.Attr(steps[0]) != nil {
		node, steps = node.Attr(steps[0]), steps[1:]
	}
	in := &text{scope: s, code: c, holder: node, expr: node.Expr()}
	return config.Place{In: in, Syntax: c.parse(in.expr), Steps: steps}
}

// namedPlaceOf is placeOf for a local or a default.
func (c *Code) namedPlaceOf(s scope, node *tfsource.Node, steps []string) config.Place {
	p := c.placeOf(s, node, steps)
	textOf(p).named = textOf(p).holder == node
	return p
}

func textOf(p config.Place) *text { return p.In.(*text) }

func (t *text) Index(key hcl.Expression) string { return tfsource.TextOf(t.value(key)) }

// passOn are the functions whose result has the parts of their argument.
var passOn = []string{"jsonencode", "nonsensitive", "sensitive", "tobool", "tolist", "tomap", "tonumber", "toset", "tostring"}

// Resolve leaves variables to the search, since a value may be given them in several places.
func (t *text) Resolve(p config.Place) []config.Place {
	if call, isCall := p.Syntax.(*hclsyntax.FunctionCallExpr); isCall {
		if len(call.Args) == 1 && slices.Contains(passOn, call.Name) {
			return []config.Place{p.Part(call.Args[0])}
		}
		return nil
	}
	names := namesOf(p)
	if b := t.binding(names[0]); b != nil {
		if names = names[1:]; b.element == nil || b.paired && (len(names) == 0 || names[0] != "value") {
			return nil
		} else if b.paired {
			names = names[1:]
		}
		element, steps := *b.element, slices.Concat(b.element.Steps, names)
		if in := textOf(element); element.Syntax == in.code.parse(in.expr) {
			return []config.Place{in.code.placeOf(in.scope, in.holder, steps)}
		}
		element.Steps = steps
		return []config.Place{element}
	}
	if t.frame == nil || len(names) < 2 {
		return nil
	}
	switch attr, rest := t.frame.definition(names); {
	case attr == nil:
		return nil
	case names[0] == "local":
		return []config.Place{t.code.namedPlaceOf(scope{frame: t.frame}, attr, rest)}
	default:
		return []config.Place{t.code.placeOf(scope{frame: t.frame}, attr, rest)}
	}
}

func namesOf(p config.Place) []string {
	return append(tfsource.StepNames(p.Syntax.(*hclsyntax.ScopeTraversalExpr).Traversal), p.Steps...)
}

// maxPlaces ends a search through references that branch again and again.
const maxPlaces = 1000

// follow adds the sites on the way to a value, the furthest first.
func (s *search) follow(from config.Place, want cty.Value) {
	if s.depth++; s.depth > config.MaxHops || s.places > maxPlaces {
		s.depth--
		return
	}
	var way []config.Place
	config.Tracer{}.Walk(from, func(p config.Place) bool {
		way, s.places = append(way, p), s.places+1
		return true
	})
	end := way[len(way)-1]
	if !s.branch(end, want) {
		s.edit(end, want)
	}
	for _, p := range slices.Backward(way) {
		s.lookedUp(p, want)
		if file := textOf(p).holder.File; s.origin.File == nil && len(p.Steps) == 0 && !s.code.borrowed[file] {
			s.origin = Site{File: file, Line: lineOf(p)}
		}
		s.overwrite(p, want)
	}
	s.depth--
}

// branch goes on where the Tracer stops, by working out which way the value takes in this instance.
func (s *search) branch(p config.Place, want cty.Value) bool {
	t := textOf(p)
	switch syntax := p.Syntax.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if names := namesOf(p); names[0] == "var" && len(names) > 1 && t.frame != nil && t.binding("var") == nil {
			s.variable(t.frame, names[1], names[2:], want)
		}
	case *hclsyntax.ConditionalExpr:
		if result := map[string]hcl.Expression{"true": syntax.TrueResult, "false": syntax.FalseResult}[tfsource.TextOf(t.value(syntax.Condition))]; result != nil {
			s.follow(p.Part(result), want)
		}
	case *hclsyntax.FunctionCallExpr:
		s.call(p, syntax, want)
	case *hclsyntax.ForExpr:
		s.loop(p, syntax, want)
	case *hclsyntax.SplatExpr:
		// On one object, [*] makes a list of it.
		if _, whole := syntax.Each.(*hclsyntax.AnonSymbolExpr); whole && len(p.Steps) > 0 && !tfvalue.IsSequence(t.value(syntax.Source)) {
			s.follow(config.Place{In: t, Syntax: syntax.Source, Steps: p.Steps[1:]}, want)
		}
	case *hclsyntax.TupleConsExpr:
		if len(p.Steps) == 0 || len(syntax.Exprs) == 0 {
			return false
		}
		if index, err := strconv.Atoi(p.Steps[0]); err == nil && index >= 0 && index < len(syntax.Exprs) {
			s.follow(config.Place{In: t, Syntax: syntax.Exprs[index], Steps: p.Steps[1:]}, want)
		}
	case *hclsyntax.TemplateExpr:
		if isConstant(syntax) {
			return false
		}
		s.template(p, syntax, want)
	default:
		return false
	}
	return true
}

func isConstant(syntax hcl.Expression) bool {
	value, diagnostics := syntax.Value(nil)
	return !diagnostics.HasErrors() && value.IsWhollyKnown()
}

func (s *search) call(p config.Place, call *hclsyntax.FunctionCallExpr, want cty.Value) {
	arguments := slices.Clone(call.Args)
	switch call.Name {
	case "merge":
		if len(p.Steps) == 0 {
			return
		}
		// The one that gives the value comes first, and then those that could overrule it.
		slices.Reverse(arguments)
		if giver := slices.IndexFunc(arguments, func(argument hclsyntax.Expression) bool {
			return !partOf(textOf(p).merged(argument), p.Steps[:1]).IsNull()
		}); giver >= 0 {
			arguments = append([]hclsyntax.Expression{arguments[giver]}, arguments[:giver]...)
		}
	case "try", "coalesce":
	default:
		return
	}
	for _, argument := range arguments {
		s.follow(p.Part(argument), want)
	}
}

// valueIn is an expression with what its names stand for.
type valueIn struct {
	scope
	syntax hcl.Expression
}

// merged works an argument of merge out only once, since each of its entries may be sought in turn.
func (t *text) merged(argument hcl.Expression) cty.Value {
	key := valueIn{t.scope, argument}
	if _, known := t.code.merged[key]; !known {
		t.code.merged[key] = t.value(argument)
	}
	return t.code.merged[key]
}

// lookedUp offers the default of a lookup, which the Tracer passes over.
func (s *search) lookedUp(p config.Place, want cty.Value) {
	if call, isCall := p.Syntax.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "lookup" && len(call.Args) == 3 && textOf(p).Index(call.Args[1]) != "" {
		s.follow(p.Part(call.Args[2]), want)
	}
}

// loop goes on in the round of a for expression that makes the element which is sought.
func (s *search) loop(p config.Place, loop *hclsyntax.ForExpr, want cty.Value) {
	if len(p.Steps) == 0 || loop.Group {
		return
	}
	if round := textOf(p).rounds(loop)[p.Steps[0]]; round != nil {
		s.follow(config.Place{In: round, Syntax: loop.ValExpr, Steps: p.Steps[1:]}, want)
	}
}

// loopIn is one run of a for expression.
type loopIn struct {
	scope
	holder *tfsource.Node
	loop   *hclsyntax.ForExpr
}

// rounds gives those of a for expression by the key, or the index, of the element that each makes.
func (t *text) rounds(loop *hclsyntax.ForExpr) map[string]*text {
	run := loopIn{t.scope, t.holder, loop}
	if rounds, known := t.code.rounds[run]; known {
		return rounds
	}
	rounds := map[string]*text{}
	for key, value := range elements(t.value(loop.CollExpr)) {
		round := *t
		round.scope = t.with(binding{name: loop.KeyVar, value: key}).
			with(binding{name: loop.ValVar, value: value, element: elementOf(config.Place{In: t, Syntax: loop.CollExpr}, key)})
		switch {
		case loop.CondExpr != nil && round.Index(loop.CondExpr) == "false":
		case loop.KeyExpr != nil:
			rounds[round.Index(loop.KeyExpr)] = &round
		default:
			rounds[strconv.Itoa(len(rounds))] = &round
		}
	}
	t.code.rounds[run] = rounds
	return rounds
}

// template finds the one part of a string such as "${var.prefix}-aks" that keeps it from being the wanted one.
func (s *search) template(p config.Place, template *hclsyntax.TemplateExpr, want cty.Value) {
	t := textOf(p)
	if len(p.Steps) > 0 || want.IsNull() || want.Type() != cty.String || !strings.HasPrefix(t.slice(template), `"`) {
		return
	}
	parts := make([]string, len(template.Parts))
	for i, part := range template.Parts {
		if !t.value(part).IsKnown() {
			return
		}
		parts[i] = t.Index(part)
	}
	var references, literals []func()
	for i, part := range template.Parts {
		middle, starts := strings.CutPrefix(want.AsString(), strings.Join(parts[:i], ""))
		middle, ends := strings.CutSuffix(middle, strings.Join(parts[i+1:], ""))
		_, isLiteral := part.(*hclsyntax.LiteralValueExpr)
		switch quoted := spell(cty.StringVal(middle), nil); {
		case !starts || !ends:
		case isLiteral:
			literals = append(literals, func() { s.splice(p.Part(part), Written, quoted[1:len(quoted)-1]) })
		default:
			references = append(references, func() { s.follow(p.Part(part), cty.StringVal(middle)) })
		}
	}
	for _, found := range [][]func(){references, literals} {
		if len(found) == 1 {
			found[0]()
		}
	}
}

func (t *text) slice(part hcl.Expression) string {
	return t.expr[part.Range().Start.Byte:part.Range().End.Byte]
}
