package plancheck

import (
	"fmt"
	"slices"
	"strings"
)

// undecidedConditions reports each unknown value that holds up conditions, once. Where nothing is
// deployed yet, every id is unknown and nothing can be harmed, so there it says nothing.
func (j *judge) undecidedConditions(conditions []condition) {
	if len(conditions) == 0 {
		return
	}
	// deployed has each outermost module that holds a resource, and "" for the whole stack.
	deployed, byAddress := map[string]bool{}, map[string]*resource{}
	for _, r := range j.resources {
		byAddress[r.Address] = r
		for _, module := range []string{"", topModule(r.module)} {
			if !r.data {
				deployed[module] = deployed[module] || r.Action != Create
			}
		}
	}
	var order []string
	waiting, ofModule := map[string][]string{}, map[string][]string{}
	for _, c := range conditions {
		if isDeployed, holdsAny := deployed[topModule(moduleOf(c.address))]; !deployed[""] || holdsAny && !isDeployed {
			continue
		}
		module, values := moduleOf(c.address), j.unknownsOf(c, byAddress[c.address])
		if values == nil {
			if ofModule[module] == nil {
				ofModule[module] = j.unknownsAround(module)
			}
			values = ofModule[module]
		}
		for _, value := range values {
			if waiting[value] == nil {
				order = append(order, value)
			}
			waiting[value] = append(waiting[value], c.address)
		}
	}
	for _, value := range order {
		addresses := slices.Compact(waiting[value])
		finding := Finding{
			Rule: RuleConditionUndecided, Severity: SeverityWarning, Address: addresses[0],
			Summary: "has a condition that cannot be decided until apply",
			Cause:   "The plan does not yet know " + value + ".",
			Remedy:  "To decide it in the plan, pass a known value, or first apply what the value comes from, with -target.",
		}
		if len(addresses) > 1 {
			finding.Cause += fmt.Sprintf(" It holds up conditions in %d places.", len(addresses))
		}
		finding.Cause += " If a condition fails, the apply stops partway."
		j.findings = append(j.findings, finding)
	}
}

func topModule(module string) string {
	steps := splitAddress(module)
	return strings.Join(steps[:min(2, len(steps))], ".")
}

// unknownsOf follows a variable, or a resource of the root module, to its unknown values. The plan
// does not show what a condition reads, and within a module that is most likely an input.
func (j *judge) unknownsOf(c condition, r *resource) []string {
	module := moduleOf(c.address)
	switch {
	case c.kind == "var":
		return j.unknownsBehind(module, []string{strings.TrimPrefix(c.address, module+".")})
	case r != nil && module == "":
		return j.unknownsBehind("", referencesIn(j.blockOf(r).Get("expressions"), 0))
	}
	return nil
}

func (j *judge) unknownsBehind(module string, references []string) []string {
	values := j.trace().walk(&resource{module: "none"}, module, references).values
	slices.Sort(values)
	return slices.Compact(values)
}

// unknownsAround returns the unknown values among the inputs of a module and those around it. If
// the trail is lost in a local, it returns one text with the likeliest candidates.
func (j *judge) unknownsAround(module string) []string {
	for inner := module; inner != ""; inner = parentModule(inner) {
		if called := j.moduleAt(inner); called != nil {
			if values := j.unknownsBehind(parentModule(inner), referencesIn(called.call["expressions"], 0)); values != nil {
				return values
			}
		}
	}
	t := j.trace()
	for _, candidates := range [][]*resource{t.deferred[topModule(module)], t.relevant, t.allUnsettled} {
		var names []string
		for _, r := range candidates[:min(len(candidates), maxOrigins)] {
			names = append(names, r.Address)
		}
		if names != nil {
			return []string{"a value that probably comes from " + strings.Join(names, " or ")}
		}
	}
	return []string{"a value such as that of timestamp() or uuid()"}
}
