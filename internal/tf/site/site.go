package site

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/edit"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfvalue"
)

// Kind says how deeply an edit cuts into what the user wrote.
type Kind int

const (
	// Written changes a constant, or adds a value that is missing.
	Written Kind = iota
	// Derived adds a missing value as the expression that the Wish offers.
	Derived
	// Overwrite puts a constant in the place of a reference, or of an expression that works the value out.
	Overwrite
)

// Site is one edit that may give an argument its value.
type Site struct {
	File *tfsource.File
	Line int
	Kind Kind
	// Own is set if no other deployment reads the file.
	Own bool
	// Make edits the draft. Find all sites before you make any, and then call [Code.Texts].
	Make func()
	// Spot and Text are set if the edit puts that text in the place of an expression.
	Spot Spot
	Text string
}

// Spot is the same for two sites of one Code if they replace the same expression.
type Spot struct {
	holder     *tfsource.Node
	start, end int
}

// Wish is a value for an argument, or for a part of one. Null takes it out.
type Wish struct {
	Steps []string
	Value cty.Value
	// Derive may offer an expression for a value that is missing, and that is to be added to a block or
	// an object in the instance's own module. It is given the entries beside it.
	Derive func(beside func(name string) string) string
}

// Found is the result of a search.
type Found struct {
	// Sites are in the order in which to try them.
	Sites []Site
	// Outside names a variable on the way whose value comes from no file in sight.
	Outside string

	origin Site
}

type search struct {
	Found
	Wish
	code          *Code
	from          *Instance
	depth, places int
	// ended is set once a value that is to be taken out has been traced to a constant.
	ended bool
}

// Origin returns the furthest place in the user's files to which an argument's value can be traced.
func (in *Instance) Origin(steps []string) (Site, bool) {
	origin := in.Sites(Wish{Steps: steps, Value: null}).origin
	return origin, origin.File != nil
}

// Sites searches for the places at which the instance could be given a value.
func (in *Instance) Sites(wish Wish) Found {
	s := &search{Wish: wish, code: in.frame.code, from: in}
	if in.block == nil {
		s.variable(in.frame, wish.Steps[0], wish.Steps[1:], wish.Value)
	} else if b, rest, certain := in.reach(wish.Steps); certain {
		s.inBody(b, rest)
	}
	rank := func(site Site) int {
		// A derived value suits every instance, and so comes before a constant that others would read too.
		switch {
		case site.Own && site.Kind == Written:
			return -2
		case site.Kind == Derived:
			return -1
		}
		return int(site.Kind)
	}
	slices.SortStableFunc(s.Sites, func(a, b Site) int { return rank(a) - rank(b) })
	return s.Found
}

func (s *search) inBody(b body, steps []string) {
	bodies, _ := b.nested(steps[0])
	switch attr := b.Attr(steps[0]); {
	case attr != nil && !s.from.isBlock(b, steps):
		s.follow(s.code.placeOf(b.scope, attr, steps[1:]), s.Value)
	case s.Value.IsNull():
		if len(steps) == 1 && len(bodies) > 0 && !slices.ContainsFunc(bodies, func(nested body) bool { return nested.dynamic }) {
			s.offer(bodies[0].At(), Written, func() {
				for _, nested := range bodies {
					nested.At().Remove()
				}
			})
		}
	case !s.from.isBlock(b, steps):
		s.addTo(b.At(), steps[0], spell(s.Value, steps[1:]))
		if expr := s.derived(b.scope, steps, func(name string) string { return b.Attr(name).Expr() }); expr != "" {
			s.offer(b.At(), Derived, func() { b.Set(steps[0], expr) })
		}
	// Beside a dynamic block, a second one would be too many wherever that is turned on.
	case len(bodies) == 0 && !slices.ContainsFunc(b.At().Blocks("dynamic", 1), func(d *tfsource.Node) bool { return d.Labels[0] == steps[0] }):
		s.offer(b.At(), Written, func() {
			node, rest := b.At(), steps
			for ; len(rest) > 2 && amend.IsIndex(rest[1]); rest = rest[2:] {
				node = blockIn(node, rest[0])
			}
			config.Block{node}.Set(rest[0], spell(s.Value, rest[1:]))
		})
	}
}

// blockIn returns the nested block of a type, and adds it if it is not there.
func blockIn(parent *tfsource.Node, name string) *tfsource.Node {
	if blocks := append(parent.Blocks(name, 0), tfsource.OfType(parent.Nested(), name)...); len(blocks) > 0 {
		return blocks[0]
	}
	return parent.AddBlock(name)
}

// Ignore adds an argument to the ignore_changes of a resource's block, and reports whether it was missing.
func Ignore(block config.Block, argument string) bool {
	lifecycle := blockIn(block.At(), "lifecycle")
	if block.At().File.IsJSON() {
		argument = tfsource.Quote(argument)
	}
	list := config.Block{lifecycle}.ExprOr("ignore_changes", "[]")
	if tuple, isList := tfsource.Syntax(list).(*hclsyntax.TupleConsExpr); isList &&
		!slices.ContainsFunc(tuple.Exprs, func(item hclsyntax.Expression) bool { return tfsource.Slice(list, item) == argument }) {
		config.Block{lifecycle}.Set("ignore_changes", withElements(list, []string{argument}))
		return true
	}
	return false
}

func (s *search) derived(in scope, steps []string, beside func(name string) string) string {
	if s.Derive == nil || len(steps) != 1 || in.frame != s.from.frame {
		return ""
	}
	return s.Derive(beside)
}

func (s *search) offer(at *tfsource.Node, kind Kind, change func()) {
	if !s.code.borrowed[at.File] {
		s.Sites = append(s.Sites, Site{File: at.File, Line: at.Line, Kind: kind, Own: at.File == s.code.own, Make: change})
	}
}

// addTo adds an argument or an entry, unless another edit has.
func (s *search) addTo(node *tfsource.Node, name, expr string) {
	s.offer(node, Written, func() { addEntry(node, name, expr) })
}

func addEntry(node *tfsource.Node, name, expr string) {
	if !node.File.IsJSON() {
		name = amend.Key(name)
	}
	if node.Attr(name) == nil {
		node.Add(name, expr)
	}
}

// giveInput sets an input in the unit's own file.
func (s *search) giveInput(name, expr string, kind Kind) {
	file, object := s.code.own, "{\n  "+name+" = "+expr+"\n}"
	inputs := file.Attr("inputs")
	if inputs != nil && strings.HasPrefix(inputs.Expr(), "merge(") && len(inputs.Parts()) > 0 && inputs.Parts()[len(inputs.Parts())-1].IsObject() {
		inputs = inputs.Parts()[len(inputs.Parts())-1]
	}
	switch {
	case inputs.IsObject():
		s.offer(inputs, kind, func() { config.Block{inputs}.Set(name, expr) })
	case inputs != nil:
		s.offer(inputs, kind, func() { inputs.SetExpr("merge(" + tfsource.Argument(inputs.Expr()) + ", " + object + ")") })
	default:
		s.offer(file.Node, kind, func() { addEntry(file.Node, "inputs", object) })
	}
}

// splice offers to put text in the place of an expression.
func (s *search) splice(p config.Place, kind Kind, text string) {
	t, count := textOf(p), len(s.Sites)
	s.offer(t.holder, kind, func() {
		s.code.read[t.holder] = t.expr
		s.code.splices[t.holder] = append(s.code.splices[t.holder], tfsource.Replace(p.Syntax.Range(), text))
	})
	if len(s.Sites) > count {
		at := &s.Sites[count]
		at.Line, at.Spot, at.Text = lineOf(p), Spot{t.holder, p.Syntax.Range().Start.Byte, p.Syntax.Range().End.Byte}, text
	}
}

func lineOf(p config.Place) int {
	if holder := textOf(p).holder; holder.File.IsJSON() {
		return holder.Line
	}
	return textOf(p).holder.Line + p.Syntax.Range().Start.Line - 1
}

// edit offers the changes at the end of the way.
func (s *search) edit(p config.Place, want cty.Value) {
	t := textOf(p)
	object, isObject := p.Syntax.(*hclsyntax.ObjectConsExpr)
	list, isList := p.Syntax.(*hclsyntax.TupleConsExpr)
	switch whole := len(p.Steps) == 0; {
	case want.IsNull():
		if whole && isConstant(p.Syntax) {
			s.ended = true
			s.takeOut(p, Written)
			if !t.named {
				s.splice(p, Written, "null")
			}
		}
	case isObject && !whole:
		s.addToObject(p, Written, spell(want, p.Steps[1:]))
		if expr := s.derived(t.scope, p.Steps, func(name string) string {
			if i := slices.IndexFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool { return tfsource.KeyOf(item) == name }); i >= 0 {
				return t.slice(object.Items[i].ValueExpr)
			}
			return ""
		}); expr != "" {
			s.addToObject(p, Derived, expr)
		}
	case isList && whole && tfvalue.IsSequence(want) && len(list.Exprs) > 0 && t.value(list).IsWhollyKnown():
		s.splice(p, Written, t.relisted(list, want))
	case isConstant(p.Syntax) && (whole || Same(t.value(p.Syntax), null)):
		s.splice(p, Written, t.keepingComments(p, spell(want, p.Steps)))
	}
}

func (s *search) addToObject(p config.Place, kind Kind, expr string) {
	if t := textOf(p); p.Syntax == s.code.parse(t.expr) && t.holder.IsObject() {
		s.offer(t.holder, kind, func() { addEntry(t.holder, p.Steps[0], expr) })
	} else {
		s.splice(p, kind, t.reworked(p.Syntax, func(object *tfsource.Node) { addEntry(object, p.Steps[0], expr) }))
	}
}

// overwrite offers the changes on the way, at a place that only passes the value on.
func (s *search) overwrite(p config.Place, want cty.Value) {
	switch {
	case len(p.Steps) > 0 || s.Outside != "" || isConstant(p.Syntax):
	case want.IsNull() && s.ended:
		s.takeOut(p, Written)
	case want.IsNull():
		s.takeOut(p, Overwrite)
	default:
		s.splice(p, Overwrite, textOf(p).keepingComments(p, spell(want, nil)))
	}
}

// takeOut offers to remove the argument or the entry whose whole value an expression is.
func (s *search) takeOut(p config.Place, kind Kind) {
	t := textOf(p)
	if p.Syntax == s.code.parse(t.expr) && !t.named {
		s.offer(t.holder, kind, t.holder.Remove)
	}
	if !p.IsEntry() {
		return
	}
	// The visitor reports nothing.
	_ = hclsyntax.VisitAll(s.code.parse(t.expr).(hclsyntax.Node), func(node hclsyntax.Node) hcl.Diagnostics {
		if object, isObject := node.(*hclsyntax.ObjectConsExpr); isObject &&
			slices.ContainsFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool { return item.ValueExpr == p.Syntax }) {
			s.splice(config.Place{In: t, Syntax: object}, kind, t.reworked(object, func(node *tfsource.Node) { config.Block{node}.Remove(p.Name) }))
		}
		return nil
	})
}

// Texts returns the content of the files with the edits that have been made.
func (c *Code) Texts() (edit.Texts, error) {
	for holder, splices := range c.splices {
		holder.SetExpr(tfsource.Splice(c.read[holder], splices))
	}
	return c.files.Texts()
}
