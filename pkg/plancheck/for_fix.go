package plancheck

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// ForFix is what holdfast fix needs of a plan. It is not for other programs, and may change.
func (p *Plan) ForFix() amend.Planned {
	return amend.Planned{Variables: p.openVariables(), Ours: p.ownModules(), Keeps: p.keeper()}
}

func (p *Plan) keeper() func(address, argument string) bool {
	resources, quiet := map[string][]*resource{}, map[string]bool{}
	for _, r := range p.resources {
		for _, address := range []string{r.Address, "*" + tfsource.WithoutIndexes(r.Address)} {
			resources[address] = append(resources[address], r)
		}
		for module := r.module; module != "" && !r.data; module = parentModule(module) {
			was, seen := quiet[module]
			quiet[module] = (was || !seen) && r.Action == NoOp
		}
	}
	for module := range p.stoppedModules() {
		quiet[module] = false
	}
	return func(address, argument string) bool {
		if strings.Contains(address, "[*]") {
			address = "*" + tfsource.WithoutIndexes(address)
		}
		return quiet[address] || slices.ContainsFunc(resources[address], func(r *resource) bool { return r.keeps(amend.Steps(argument)) })
	}
}

// keeps is false for an update whose values are not held.
func (r *resource) keeps(steps []string) bool {
	if r.Action == NoOp || r.before.IsNull() || r.after.IsNull() {
		return r.Action == NoOp
	}
	f := r.root()
	for _, step := range steps {
		index, err := strconv.Atoi(step)
		switch isList := f.before.IsArray() || f.after.IsArray(); {
		case isList && err == nil:
			f = f.at(index)
		case isList:
			// JSON syntax gives a block no index.
			f = f.only().get(step)
		default:
			f = f.get(step)
		}
	}
	return len(f.differences()) == 0
}

func (p *Plan) openVariables() map[string]string {
	values := map[string]string{}
	for name, v := range p.variables {
		if !p.secrets.within(v) && (p.config == nil || !p.config.isSensitive(name)) {
			values[name] = cmp.Or(string(v), "null")
		}
	}
	return values
}

func (m *module) isSensitive(variable string) bool {
	_, sensitive := m.sensitive[variable]
	return sensitive
}
