package migrate

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/userfile"
)

// functions are those that usually stand between a value and the call. Others give an unknown.
var functions = map[string]function.Function{
	"coalesce": stdlib.CoalesceFunc, "concat": stdlib.ConcatFunc, "format": stdlib.FormatFunc,
	"join": stdlib.JoinFunc, "lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc,
	"merge": stdlib.MergeFunc, "try": tryfunc.TryFunc, "tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
}

// scope works out the likely value of an expression in one instance of a call. Likely, because
// -var and TF_VAR_ are out of sight: a rule may add code on such a value, but never drop any.
type scope struct {
	call *call
	// key is the instance key, or an unknown.
	key cty.Value
	// parent is the call of the module that holds this call, and nil in the root module.
	parent *scope
	// tfvars holds the root module's variable files.
	tfvars map[string]cty.Value
	known  map[string]cty.Value
}

func (s *stack) scopeOf(path []*call, keys []cty.Value) *scope {
	if s.tfvars == nil {
		s.tfvars = readTfvars(s.root.dir)
	}
	var current *scope
	for i, c := range path {
		current = &scope{call: c, key: cty.DynamicVal, parent: current, tfvars: s.tfvars, known: map[string]cty.Value{}}
		if i < len(keys) {
			current.key = keys[i]
		}
	}
	return current
}

// scopes covers the call's instances in the state or, without any, each path to the call.
func (m *Migration) scopes(c *call) []*scope {
	var scopes []*scope
	for _, k := range c.clusters {
		scopes = append(scopes, k.scope)
	}
	if len(scopes) == 0 {
		for _, path := range c.paths {
			scopes = append(scopes, m.stack.scopeOf(path, nil))
		}
	}
	return scopes
}

// likely reports whether an input's likely value passes the test in some instance of the call.
func (m *Migration) likely(c *call, input string, test func(cty.Value) bool) bool {
	return slices.ContainsFunc(m.scopes(c), func(s *scope) bool { return test(s.input(input)) })
}

// mayBeNull counts a variable that defaults to null, which another environment may leave at that.
func (m *Migration) mayBeNull(c *call, input string) bool {
	return c.module.defaultsToNull(c.expr(input)) || m.likely(c, input, cty.Value.IsNull)
}

// forgetValues must follow an edit to a local, whose old value the scopes remember.
func (m *Migration) forgetValues(c *call) {
	for _, k := range c.clusters {
		clear(k.scope.known)
	}
}

func (s *scope) input(name string) cty.Value { return s.value(s.call.expr(name)) }

func (s *scope) keyText() string { return textOf(s.key) }

func (s *scope) value(expr string) cty.Value {
	syntax := tfsource.Syntax(expr)
	named := map[string]map[string]cty.Value{}
	context := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: functions}
	for _, traversal := range syntax.Variables() {
		root := traversal.RootName()
		context.Variables[root] = cty.DynamicVal
		if len(traversal) > 1 && slices.Contains([]string{"var", "local", "each", "count"}, root) {
			if named[root] == nil {
				named[root] = map[string]cty.Value{}
			}
			named[root][stepName(traversal[1])] = s.lookup(root, stepName(traversal[1]))
		}
	}
	for root, values := range named {
		context.Variables[root] = cty.ObjectVal(values)
	}
	// What fails to evaluate comes back unknown, and the rest of an object survives it.
	value, _ := syntax.Value(context)
	return value
}

func (s *scope) lookup(root, name string) cty.Value {
	reference := root + "." + name
	if value, ok := s.known[reference]; ok {
		return value
	}
	// Stored first, so that a cycle ends.
	s.known[reference] = cty.DynamicVal
	switch local := s.call.module.locals[name]; {
	case root == "var":
		s.known[reference] = s.variable(name)
	case root == "local" && local != nil:
		s.known[reference] = s.value(local.Expr())
	case reference == "each.key" || reference == "count.index":
		s.known[reference] = s.key
	case reference == "each.value":
		if collection := s.input("for_each"); collection.Type().IsSetType() {
			s.known[reference] = s.key
		} else if s.key.IsKnown() {
			s.known[reference] = field(collection, s.keyText())
		}
	}
	return s.known[reference]
}

func (s *scope) variable(name string) cty.Value {
	if s.parent != nil && s.parent.call.attr(name) != nil {
		return s.parent.input(name)
	}
	if value, ok := s.tfvars[name]; ok && s.parent == nil {
		return value
	}
	if attr := s.call.module.variables[name].attr("default"); attr != nil {
		return tfsource.Constant(attr.Expr())
	}
	return cty.DynamicVal
}

// readTfvars reads the files that Terraform loads unasked, in its order. It skips broken ones.
func readTfvars(dir string) map[string]cty.Value {
	values := map[string]cty.Value{}
	for _, name := range append([]string{"terraform.tfvars", "terraform.tfvars.json"}, autoTfvars(dir)...) {
		text, err := userfile.Read(filepath.Join(dir, name), tfsource.MaxSize)
		if err != nil {
			continue
		}
		if given, err := userfile.Variables(name, text); err == nil {
			maps.Copy(values, given)
		}
	}
	return values
}

func autoTfvars(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".auto.tfvars") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// field returns an attribute of an object or map: null if it has none, unknown if that is unclear.
func field(value cty.Value, name string) cty.Value {
	if !value.IsKnown() {
		return cty.DynamicVal
	}
	found, diagnostics := hcl.Index(value, cty.StringVal(name), nil)
	if diagnostics.HasErrors() {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return found
}

// textOf returns a known string, number or boolean as text, and otherwise "".
func textOf(value cty.Value) string {
	text, err := convert.Convert(value, cty.String)
	if err != nil || !text.IsKnown() || text.IsNull() {
		return ""
	}
	return text.AsString()
}

// isEmpty is true for null, false, "" and an empty collection, and false for an unknown.
func isEmpty(value cty.Value) bool {
	switch {
	case !value.IsKnown():
		return false
	case value.IsNull():
		return true
	case value.CanIterateElements():
		return value.LengthInt() == 0
	}
	return textOf(value) == "" || textOf(value) == "false"
}

func isSet(value cty.Value) bool { return !isEmpty(value) }

func stepName(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		return textOf(step.Key)
	}
	return ""
}
