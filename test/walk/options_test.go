package walk

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An attempt holds the options of the turn's next run. Each lasts for that run alone.
type attempt struct {
	// target is an address that a remedy names. aim and replace are the keys of pools, or of the
	// default pool for the cluster.
	target, aim, replace string
	// output is one that a targeted resource reads.
	output string
	// insists has the user take the deliberate step that the refusal of replace prints.
	insists bool
	// deliberate holds the options of that step.
	deliberate   []string
	skipsRefresh bool
}

// isPartial is true if a full run must follow.
func (a attempt) isPartial() bool {
	return a.target != "" || a.aim != "" || a.output != "" || a.skipsRefresh
}

// withinLimits leaves out the three combinations that docs/guarantee.md lists as limits.
func (w *walker) withinLimits(a attempt) attempt {
	if p, found := w.deployed(a.aim); a.aim != "" && found && p.name == w.lag.omitted && w.inputs[input(a.aim, "create_before_destroy")] == false && w.isTainted(w.address(w.inputs, a.aim)) {
		a.aim = ""
	}
	if w.lag.unlisted && w.inputs["ignored_tag_keys"] != nil && w.stack.azure.Get(w.stack.clusterID()).Has("tags."+policyTag) {
		a.aim, a.output = "", ""
	}
	isTargeted := a.target != "" || a.aim != "" || a.output != ""
	a.skipsRefresh = a.skipsRefresh && !w.pending && (!isTargeted || !w.lag.unlisted && !w.unsettled)
	return a
}

var clusterOutputs = []string{"aks_name", "aks_id", "node_pool_name", "node_resource_group"}

// options are what a user adds to the command line.
var options = map[string]verb{
	"target": {option, anyPool, 3, onPool(func(w *walker, key string) { w.attempt.aim = key })},
	"target-reader": {option, theCluster, 2, func(w *walker, _ string) bool {
		w.attempt.output = clusterOutputs[(w.turn-1)%len(clusterOutputs)]
		return true
	}},
	"no-refresh": {option, theCluster, 2, func(w *walker, _ string) bool { w.attempt.skipsRefresh = true; return true }},
	"replace":    {option, anyPool, 1, stopping(onPool(func(w *walker, key string) { w.attempt.replace = key }))},
	"replace-targeted": {option, anyPool, 1, stopping(onPool(func(w *walker, key string) {
		w.attempt.replace, w.attempt.aim = key, key
	}))},
	"replace-on-purpose": {option, extraPools, 1, stopping(onPool(func(w *walker, key string) {
		w.attempt.replace, w.attempt.insists = key, true
	}))},
}

func (w *walker) address(in inputs, key string) string {
	return w.stack.address() + "." + in.address(key)
}

func (w *walker) withOptions(a attempt, j job) job {
	j.target, j.skipsRefresh = a.target, a.skipsRefresh
	if a.aim != "" {
		j.target = w.address(j.inputs, a.aim)
	}
	if a.output != "" {
		j.target = "terraform_data." + w.stack.name
		j.blocks = append(slices.Clip(j.blocks), fmt.Sprintf("resource \"terraform_data\" %q {\n  input = %s.%s\n}", w.stack.name, w.stack.address(), a.output))
	}
	if a.replace != "" {
		j.flags = appendOnce(slices.Concat(j.flags, a.deliberate), "-replace="+w.address(j.inputs, a.replace))
	}
	return j
}

var replaceOption = regexp.MustCompile(`-replace='?(module\.[^'\s]*[\w\]])`)

// answerReplacement follows a plan with -replace that stopped. Its user gives up, or tries once more with
// the options that the message prints beside that one.
func (w *walker) answerReplacement(tried attempt, problems []problem) {
	w.mayStop = true
	p, deployed := w.deployed(tried.replace)
	if tried.deliberate != nil {
		delete(w.replaced, p.name)
	}
	if !tried.insists || !deployed {
		return
	}
	for _, problem := range problems {
		for _, part := range alternative.Split(w.asTyped(problem.Detail), -1) {
			if !strings.Contains(part, "-replace='"+w.address(w.inputs, tried.replace)) {
				continue
			}
			for _, match := range replaceOption.FindAllStringSubmatch(part, -1) {
				w.attempt.deliberate = appendOnce(w.attempt.deliberate, "-replace="+match[1])
			}
			w.attempt.replace, w.replaced[p.name] = tried.replace, true
		}
	}
}
