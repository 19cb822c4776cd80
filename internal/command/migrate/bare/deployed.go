package bare

import (
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/pick"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/rewrite"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// This file writes into the call what only a state or a snapshot shows of the cluster.

func isDeployed(one instance) bool { return one.state != nil }

func (r *resource) ranOnAzurerm3() bool {
	return r.FromAzurerm3 || slices.ContainsFunc(r.deployedInstances(), stack.RanOnOldAzurerm)
}

// valueFor returns one expression that gives each deployed instance its own value. An expression
// of the user's stays in force for other environments wherever a variable file can take the value.
func (r *resource) valueFor(name, usual string, valueOf func(instance) string) (expr string, ok bool) {
	byEnvironment, alike, separable := map[*stack.Environment]string{}, true, true
	for i, one := range pick.All(r.instances(), isDeployed) {
		value := valueOf(one)
		other, seen := byEnvironment[one.env]
		alike, separable = alike && (i == 0 || value == expr), separable && (!seen || other == value)
		byEnvironment[one.env], expr = value, value
	}
	if alike && (expr == usual || isConstant(usual)) {
		return expr, true
	}
	if separable {
		if variable, ok := r.Variable(r.Module, r.name, name, usual, byEnvironment); ok {
			return variable, true
		}
	}
	single := r.repetition() == nil || isZeroOrOne(r.repetition().Expr())
	return expr, alike && single && r.every(isDeployed)
}

// keepFixed gives the cluster's input the deployed value, where ignore_changes hid that the two differ.
func (r *resource) keepFixed(in inputs, row aksargs.Argument) bool {
	set, plain := in.get(row.Input), row.Type == aksargs.String || row.Type == aksargs.Number || row.Type == aksargs.Bool
	held := func(one instance) string { return one.state.Text(statePath(row.Path)) }
	canBeWritten := func(one instance) bool {
		return r.agrees(row, one) || held(one) != "" && !slices.ContainsFunc(one.env.State.Secrets, func(marked tfstate.Secret) bool { return marked.Value == held(one) })
	}
	if r.table != aksargs.Cluster || set == nil || !plain || !r.hasState() || !r.every(canBeWritten) {
		return false
	}
	expr, ok := r.valueFor(set.name, set.expr, func(one instance) string {
		if r.agrees(row, one) {
			return set.expr
		}
		return literalFor(row, held(one))
	})
	if ok {
		set.expr, set.before = expr, set.before+"# This follows what is deployed, which cannot change. ignore_changes hid that the code differed.\n"
	}
	return ok
}

// nodeOSChannel keeps the channel that azurerm 3 left alone, and 4 would set.
func (r *resource) nodeOSChannel(in inputs) inputs {
	given := in.expr(stack.ChannelInput)
	isNull := rewrite.IsNull(r.Module, given)
	atRisk := func(one instance) bool {
		value := one.scope.Value(given)
		switch {
		case one.state == nil:
			return r.FromAzurerm3 && r.LacksAState && (value.IsNull() || rewrite.DefaultsToNull(r.Module, given)) &&
				constantText(in.expr("automatic_channel_upgrade")) != stack.ImageUpgrades
		case !r.FromAzurerm3 && !stack.RanOnOldAzurerm(*one.state):
			return false
		}
		return value.IsNull() || !value.IsKnown() && one.state.Text(stack.ChannelInput) == ""
	}
	risks := pick.All(r.instances(), atRisk)
	if isNull == "false" || len(risks) == 0 {
		return nil
	}
	for _, one := range risks {
		todo := stack.ChannelIsUnknown
		if isDeployed(one) {
			todo = one.env.ChannelOf(*one.state).Todo
		}
		if todo != "" {
			r.Todo(r.block, "%s", todo)
			return nil
		}
	}
	expr, ok := r.valueFor(stack.ChannelInput, "null", func(one instance) string {
		if !atRisk(one) {
			return "null"
		}
		return one.env.ChannelOf(*one.state).Input()
	})
	switch set := in.get(stack.ChannelInput); {
	case !ok:
		r.Todo(r.block, "These clusters are on different node OS channels, and azurerm 4 would put all on NodeImage. Give each its own %s, as az aks show reports it.", stack.ChannelInput)
	case expr == "null":
	case set != nil:
		set.expr = rewrite.Choose(isNull, expr, given)
	default:
		return inputs{{name: stack.ChannelInput, expr: expr}}
	}
	return nil
}
