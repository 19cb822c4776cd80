package stack

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/rewrite"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// PerEnvironment serves a value that differs between environments: it declares a root variable,
// passes that down to the call, and sets it in each environment's own variable file. It fails if
// an environment needs two values, or has no file of its own.
func (s *Stack) PerEnvironment(c *Call, name, usual string, valueOf func(*Cluster) string) (string, bool) {
	values := map[*Environment]string{}
	for _, k := range c.Clusters {
		env, value := k.Env, valueOf(k)
		if other, seen := values[env]; seen && other != value {
			return "", false
		}
		values[env] = value
	}
	return s.VariableFor(c.Module, c.Name, name, usual, values)
}

// VariableFor is PerEnvironment for an input of a call in a module, given the deployed environments' values.
func (s *Stack) VariableFor(mod *config.Module, call, input, usual string, values map[*Environment]string) (string, bool) {
	kind := ""
	for env, value := range values {
		if value == usual {
			continue
		}
		if kind = typeOf(tfsource.Constant(value)); kind == "" || env.Own == nil {
			return "", false
		}
	}
	fallback := usual
	if !tfsource.Constant(usual).IsKnown() {
		fallback = "null"
	}
	variable := s.declare(mod, call+"_"+input, kind, fallback, fmt.Sprintf("The %s of module.%s, which differs between environments.", input, call))
	for _, env := range s.Environments {
		if value, deployed := values[env]; deployed && value != usual {
			env.SetOwn(variable, value, "This is what is deployed.")
		}
	}
	if fallback == usual {
		return "var." + variable, true
	}
	return rewrite.Choose("var."+variable+" == null", usual, "var."+variable), true
}

func typeOf(value cty.Value) string {
	switch kind := value.Type(); {
	case !value.IsWhollyKnown():
	case kind.IsPrimitiveType():
		return kind.FriendlyName()
	case kind.IsTupleType():
		return "list(string)"
	}
	return ""
}

// declare adds a variable to each module on the way from the root to this one, and returns its name.
func (s *Stack) declare(mod *config.Module, name, kind, fallback, description string) string {
	var modules []*config.Module
	var callers []*config.Call
	for _, site := range mod.Sites() {
		for _, step := range site.Path {
			if callers = append(callers, step); !slices.Contains(modules, step.Module) {
				modules = append(modules, step.Module)
			}
		}
	}
	variable := s.declareIn(append(modules, mod), name, kind, fallback, description)
	for _, caller := range callers {
		caller.Set(variable, "var."+variable)
	}
	return variable
}

func (s *Stack) declareIn(modules []*config.Module, wanted, kind, fallback, description string) string {
	variable := wanted
	taken := func(mod *config.Module) bool { _, declared := mod.Variables[variable]; return declared }
	for n := 2; slices.ContainsFunc(modules, taken); n++ {
		variable = fmt.Sprintf("%s_%d", wanted, n)
	}
	for _, mod := range modules {
		mod.Variables[variable] = config.Variable{}
		s.Generate(mod, fmt.Sprintf("variable %q {\ndescription = %s\ntype = %s\ndefault = %s\n}\n", variable, tfsource.Quote(description), kind, fallback))
	}
	return variable
}
