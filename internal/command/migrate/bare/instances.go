package bare

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfvalue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// instance is one of a resource's, in one environment.
type instance struct {
	// key is unknown for a resource that is not repeated, and for instances that cannot be listed.
	key   cty.Value
	scope *config.Scope
	env   *stack.Environment
	// state is nil if it is not known to be deployed.
	state *tfstate.Resource
}

func (c *Conversion) hasState() bool {
	return slices.ContainsFunc(c.Uses, func(use stack.Use) bool { return use.Resources != nil })
}

// instances returns those in the states and, for an environment without one, those that its values ask for.
func (r *resource) instances() (all []instance) {
	for _, use := range r.Uses {
		for _, found := range use.Resources {
			if !found.Data && !found.Deposed && found.Type == r.table.Type && found.Name == r.block.Labels[1] {
				key := tfsource.Constant(strings.TrimSuffix(strings.TrimPrefix(found.Index, "["), "]"))
				all = append(all, instance{key, use.ScopeOf(r.block, key), use.Env, &found})
			}
		}
		if use.Resources == nil {
			for _, key := range r.keysIn(use) {
				all = append(all, instance{key: key, scope: use.ScopeOf(r.block, key).WithoutGuesses(), env: use.Env})
			}
		}
	}
	return all
}

// keysIn works out count or for_each. One unknown key stands for what it cannot list.
func (r *resource) keysIn(use stack.Use) (keys []cty.Value) {
	switch value := use.ScopeOf(r.block, cty.DynamicVal).WithoutGuesses().Value(r.repetition().Expr()); {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.Number:
		count, _ := value.AsBigFloat().Int64()
		for i := range min(count, maxInstances) {
			keys = append(keys, cty.NumberIntVal(i))
		}
		return keys
	case tfvalue.IsMapping(value) || value.Type().IsSetType() && value.IsWhollyKnown():
		for key := range value.Elements() {
			keys = append(keys, key)
		}
		return keys
	}
	return []cty.Value{cty.DynamicVal}
}

func (r *resource) keysAreKnown(use stack.Use) bool {
	keys := r.keysIn(use)
	return len(keys) == 0 || keys[0].IsKnown()
}

func indexOf(key cty.Value) string { return "[" + tfsource.Literal(key) + "]" }

func (r *resource) deployedInstances() (deployed []tfstate.Resource) {
	for _, one := range r.instances() {
		if one.state != nil {
			deployed = append(deployed, *one.state)
		}
	}
	return deployed
}

// deployed returns an attribute on which all deployed instances agree.
func (r *resource) deployed(path string) (value string, agreed bool) {
	return common(r.deployedInstances(), path)
}

func common(instances []tfstate.Resource, path string) (value string, agreed bool) {
	for i, instance := range instances {
		if i > 0 && instance.Text(path) != value {
			return "", false
		}
		value, agreed = instance.Text(path), true
	}
	return value, agreed
}

func (r *resource) every(test func(instance) bool) bool {
	return !slices.ContainsFunc(r.instances(), func(one instance) bool { return !test(one) })
}

// written returns the argument at a path, or the body of the block. It is nil if the code has none.
func (r *resource) written(path string) *tfsource.Node {
	at := r.block
	for name := range strings.SplitSeq(path, ".") {
		members := slices.Concat(at.Attrs(), at.Nested())
		i := slices.IndexFunc(members, func(member *tfsource.Node) bool { return readBlock(member).name == name })
		if i < 0 {
			return nil
		}
		if at = members[i]; readBlock(at).body != nil {
			at = readBlock(at).body
		}
	}
	return at
}

// statePath turns a row's path into the state's, where each block is a list.
func statePath(path string) string { return strings.ReplaceAll(path, ".", ".0.") }

// isAlwaysAutoscaled takes the path of the pool's block, with its dot, or "".
func (r *resource) isAlwaysAutoscaled(block string) bool {
	return r.every(func(one instance) bool {
		if one.state != nil {
			return one.state.Text(statePath(block+"auto_scaling_enabled")) == "true" || one.state.Text(statePath(block+"enable_auto_scaling")) == "true"
		}
		return tfsource.TextOf(one.scope.Value(r.written(block+"auto_scaling_enabled").Expr())) == "true"
	})
}

func (r *resource) isAlwaysNull(expr string) bool {
	return r.every(func(one instance) bool { return one.scope.Value(expr).IsNull() })
}

// isAsDeployed reports whether the states show an argument, or all those in a block, to be what the code says.
func (r *resource) isAsDeployed(row aksargs.Argument) bool {
	switch {
	case r.written(row.Path) == nil && (row.Computed || row.FilledIn):
		return true
	case row.Type == aksargs.Block:
		return !slices.ContainsFunc(row.Nested, func(nested aksargs.Argument) bool { return !r.isAsDeployed(nested) })
	}
	return r.hasState() && r.every(func(one instance) bool { return r.agrees(row, one) })
}

// agrees is false if an instance's state does not show an argument to be what the code says.
func (r *resource) agrees(row aksargs.Argument, one instance) bool {
	if one.state == nil {
		return true
	}
	value, held := cty.NullVal(cty.DynamicPseudoType), stack.ValueOf(one.state.Get(statePath(row.Path)))
	if written := r.written(row.Path); written != nil {
		value = one.scope.Value(written.Expr())
	}
	if value.IsNull() {
		return row.Computed || row.FilledIn || tfvalue.IsEmpty(held) || tfsource.TextOf(held) == row.Default
	}
	return value.IsWhollyKnown() && slices.EqualFunc(textsOf(value), textsOf(held), func(a, b string) bool {
		return strings.EqualFold(strings.Join(strings.Fields(a), ""), strings.Join(strings.Fields(b), ""))
	})
}

// readsOtherwise reports whether a state has another value at a path than the expression gives.
func (r *resource) readsOtherwise(path, expr string) bool {
	return !r.every(func(one instance) bool {
		if one.state == nil || one.state.Get(statePath(path)) == nil {
			return true
		}
		value := one.scope.Value(expr)
		return !value.IsWhollyKnown() || slices.Equal(textsOf(value), textsOf(stack.ValueOf(one.state.Get(statePath(path)))))
	})
}

// textsOf lists what a known value holds, whatever its type and order. What is empty holds nothing.
func textsOf(value cty.Value) (texts []string) {
	if value.IsNull() || !value.CanIterateElements() {
		return slices.DeleteFunc([]string{tfsource.TextOf(value)}, func(text string) bool { return text == "" })
	}
	for key, item := range value.Elements() {
		if text := tfsource.TextOf(item); tfvalue.IsMapping(value) {
			texts = append(texts, tfsource.TextOf(key)+"="+text)
		} else {
			texts = append(texts, text)
		}
	}
	slices.Sort(texts)
	return texts
}

// literalFor writes the value of an argument, given as text.
func literalFor(row aksargs.Argument, text string) string {
	if row.Type == aksargs.Number || row.Type == aksargs.Bool {
		return text
	}
	return tfsource.Quote(text)
}
