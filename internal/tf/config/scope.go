package config

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config/functions"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfvalue"
)

// Scope works out the likely value of an expression in one instance of a call, in one environment.
// Likely, because -var and TF_VAR_ are out of sight. What cannot be worked out is unknown.
type Scope struct {
	Call *Call
	// Key is the instance key, or an unknown.
	Key cty.Value
	// Parent is the call of the module that holds this call, and nil in the root module.
	Parent *Scope
	Env    *Environment

	// sure leaves a root variable unknown where its default would only be a guess.
	sure bool
	// deployed gives the resources of one type in a module instance, by name. It may be nil.
	deployed func(module, root string) cty.Value
	known    map[string]cty.Value
}

// Scope returns that of a path's last call. The keys are those of its instances, from the root on, as far as they are known.
func (e *Environment) Scope(path Path, keys ...cty.Value) *Scope {
	var current *Scope
	for i, call := range path {
		current = &Scope{Call: call, Key: cty.DynamicVal, Parent: current, Env: e, known: map[string]cty.Value{}}
		if i < len(keys) {
			current.Key = keys[i]
		}
	}
	return current
}

// Value works out an expression that stands outside the module's calls, on the first path to the module.
func (e *Environment) Value(module *Module, expr string) cty.Value {
	var path Path
	if len(module.Callers) > 0 {
		path = slices.Clone(module.Callers[0].Paths[0])
	}
	return e.Scope(append(path, &Call{Module: module})).Value(expr)
}

// WithoutGuesses returns a scope in which a default counts only if the environment is Described.
func (s *Scope) WithoutGuesses() *Scope {
	if s == nil {
		return nil
	}
	return &Scope{Call: s.Call, Key: s.Key, Parent: s.Parent.WithoutGuesses(), Env: s.Env, sure: true, deployed: s.deployed, known: map[string]cty.Value{}}
}

// WithState returns a scope in which resources and data sources have the values that a state holds. The
// function gives what a reference's first name stands for in a module instance, such as module.a["x"].
func (s *Scope) WithState(deployed func(module, root string) cty.Value) *Scope {
	if s == nil {
		return nil
	}
	return &Scope{Call: s.Call, Key: s.Key, Parent: s.Parent.WithState(deployed), Env: s.Env, sure: s.sure, deployed: deployed, known: map[string]cty.Value{}}
}

// address is that of the call's instance, and empty above the root.
func (s *Scope) address() string {
	if s == nil {
		return ""
	}
	address := strings.TrimPrefix(s.Parent.address()+".module."+s.Call.Name, ".")
	if s.Key.IsKnown() {
		address += "[" + tfsource.Literal(s.Key) + "]"
	}
	return address
}

// Forget must follow an edit to a local, whose old value the scope remembers.
func (s *Scope) Forget() { clear(s.known) }

// Input works out an argument of the call.
func (s *Scope) Input(name string) cty.Value { return s.Value(s.Call.Expr(name)) }

// Value works out an expression as if it stood in the call.
func (s *Scope) Value(expr string) cty.Value {
	syntax := tfsource.Syntax(expr)
	named := map[string]map[string]cty.Value{}
	context := functions.For(syntax)
	context.Variables = map[string]cty.Value{}
	for _, traversal := range syntax.Variables() {
		root := traversal.RootName()
		context.Variables[root] = cty.DynamicVal
		if len(traversal) > 1 && slices.Contains([]string{"var", "local", "each", "count"}, root) {
			if named[root] == nil {
				named[root] = map[string]cty.Value{}
			}
			name := tfsource.StepName(traversal[1])
			named[root][name] = s.lookup(root, name)
		} else if s.deployed != nil {
			context.Variables[root] = s.deployed(s.Parent.address(), root)
		}
	}
	for root, values := range named {
		context.Variables[root] = cty.ObjectVal(values)
	}
	// What fails to evaluate comes back unknown, and the rest of an object survives it.
	value, _ := syntax.Value(context)
	return value
}

func (s *Scope) lookup(root, name string) cty.Value {
	reference := root + "." + name
	if value, ok := s.known[reference]; ok {
		return value
	}
	// Stored first, so that a cycle ends.
	s.known[reference] = cty.DynamicVal
	switch local := s.Call.Module.Locals[name]; {
	case root == "var":
		s.known[reference] = s.variable(name)
	case root == "local" && local != nil:
		s.known[reference] = s.Value(local.Expr())
	case reference == "each.key" || reference == "count.index":
		s.known[reference] = s.Key
	case reference == "each.value":
		if collection := s.Input("for_each"); collection.Type().IsSetType() {
			s.known[reference] = s.Key
		} else if s.Key.IsKnown() {
			s.known[reference] = tfvalue.Field(collection, tfsource.TextOf(s.Key))
		}
	}
	return s.known[reference]
}

func (s *Scope) variable(name string) cty.Value {
	declared := s.Call.Module.Variables[name]
	value, isSet := s.Env.values[name]
	switch {
	case s.Parent != nil && s.Parent.Call.Attr(name) != nil:
		value = s.Parent.Input(name)
	case isSet && s.Parent == nil:
	case declared.Attr("default") == nil || s.Parent == nil && s.sure && !s.Env.Described:
		return cty.DynamicVal
	default:
		value = declared.Constant("default")
	}
	// The engine reports a value that does not fit.
	value, _ = declared.Takes(value)
	return value
}
