package plancheck

import (
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// A condition can hand a plan nothing but its message, so the Holdfast module's edits are read from
// those of its sentences that leave nothing open.

const inputPath = `([a-z_]+(?:\["[^"\n]*"\])?(?:\.[a-z_]+)*)`

var (
	// restoresInput is a line of its own. It may name a second input, from which the first takes its default.
	restoresInput = regexp.MustCompile(`(?m)^(?:Set ` + inputPath + `(?: \(or (\w+)\))? to (.+)|Leave ` + inputPath + ` unset)\.$`)
	// offersInput ends a line that says why Azure would refuse the inputs.
	offersInput = regexp.MustCompile(`(?m)\. (?:Set ` + inputPath + `() to (.+)|Leave ` + inputPath + ` unset)\.$`)
	spareInput  = regexp.MustCompile(`(?m)^(?:Set|Choose another) ((?:node_pools(\["([^"\n]*)"\])\.)?temporary_name_for_rotation)(?: to a name that [a-z ]+)?\.$`)
	movedBlock  = regexp.MustCompile(`moved \{\n\s*from = (.+)\n\s*to   = (.+)\n\s*\}`)
)

// nameEndings are what the module adds to prefix for a name that is not given.
var nameEndings = map[string]string{"cluster_name": `-aks"`, "cluster_log_analytics_workspace_name": `-workspace"`}

// editsOfMessage returns what a stop inside the Holdfast module asks for.
func (j *judge) editsOfMessage(module, message string) (found []Edit) {
	if m := j.moduleAt(module); !j.own()[module] && (m == nil || m.resources["terraform_data.cluster_pin"] == "") {
		return nil
	}
	add := func(e Edit) {
		if e.Input = e.Kind != amend.KindMove; !slices.Contains(found, e) && !strings.Contains(e.String(), hiddenValue) {
			found = append(found, e)
		}
	}
	for _, sentence := range []*regexp.Regexp{restoresInput, offersInput} {
		for _, match := range sentence.FindAllStringSubmatch(message, -1) {
			e := amend.Unset(match[4])
			if match[4] == "" {
				e = j.writtenInput(module, match[1], match[2], match[3])
			}
			if e.Choice = sentence == offersInput; e.Kind == amend.KindUnset || tfsource.Constant(e.Value).IsWhollyKnown() {
				add(e)
			}
		}
	}
	for _, match := range spareInput.FindAllStringSubmatch(message, -1) {
		e := amend.Set(match[1], amend.Quote(j.spareNameIn(module, match[2], match[3], message)))
		if strings.HasPrefix(match[0], "Set ") {
			e.Planned = "null"
		}
		// A pool of that name may be the leftover of a failed rotation, which is better deleted.
		e.Choice = strings.Contains(message, match[0]+"\nIf a failed rotation")
		add(e)
	}
	// Without the old key, the blocks are a form to fill in.
	if !strings.Contains(message, "with that key for OLD") {
		for _, match := range movedBlock.FindAllStringSubmatch(message, -1) {
			add(amend.Move(match[1], match[2]))
		}
	}
	if !j.gives(module, "prefix") && slices.ContainsFunc(found, func(e Edit) bool { return e.Argument == "cluster_name" }) && j.gives(module, "cluster_name") {
		// The DNS prefix follows the name.
		found = slices.DeleteFunc(found, func(e Edit) bool { return e.Argument == "prefix" })
	}
	return found
}

// writtenInput sets, of an input and the one that it falls back on, the one that the call gives.
func (j *judge) writtenInput(module, input, fallback, value string) Edit {
	if stem, fits := strings.CutSuffix(value, nameEndings[input]); fits && fallback != "" && !j.gives(module, input) && j.gives(module, fallback) {
		if stem != value {
			stem += `"`
		}
		return amend.Set(fallback, stem)
	}
	return amend.Set(input, value)
}

// gives reports whether the module's call sets an input to anything but null.
func (j *judge) gives(module, input string) bool {
	m := j.moduleAt(module)
	if m == nil || m.parent == nil {
		return !j.hasNull(input)
	}
	return !j.isNull(m.parent, m.call["expressions"].Get(input))
}

func (j *judge) spareNameIn(module, key, name, message string) string {
	windows := slices.ContainsFunc(j.resources, func(r *resource) bool {
		return r.Type == poolType && r.module == module && r.key() == key && r.before.Get("os_type").Text() == "Windows"
	})
	if key == "" {
		name = "system"
	}
	return aksrules.SpareName(name, windows, func(spare string) bool { return strings.Contains(message, `"`+spare+`"`) })
}
