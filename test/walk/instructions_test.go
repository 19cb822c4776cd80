package walk

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// An instruction is a form of words in which a message tells its reader to do something.
type instruction struct {
	words *regexp.Regexp
	// do gets the submatches, and the input that the message is about. A nil do destroys something.
	do func(w *walker, subject string, match []string) error
}

const (
	inputName = `(node_pools\["\w+"\]\.\w+|[a-z]+(?:_[a-z]+)+|location|it)`
	literal   = `("[^"]*"|true|false|null|\d+)`
)

var instructions = []instruction{
	{regexp.MustCompile(`\b[Ss]et ` + inputName + ` (?:back )?to ` + literal), func(w *walker, subject string, match []string) error {
		var value any
		err := json.Unmarshal([]byte(match[2]), &value)
		if number, isNumber := value.(float64); isNumber {
			value = int(number)
		}
		return errors.Join(err, w.set(subject, match[1], value))
	}},
	{regexp.MustCompile(`\b[Ss]et ` + inputName + ` back(?:[,.]|$)|\b[Rr]estore ` + inputName), func(w *walker, subject string, match []string) error {
		name := match[1] + match[2]
		return w.set(subject, name, w.earlier[resolve(subject, name)])
	}},
	{regexp.MustCompile(`\b[Ll]eave ` + inputName + ` unset`), func(w *walker, subject string, match []string) error {
		return w.set(subject, match[1], nil)
	}},
	{regexp.MustCompile(`\b[Cc]hoose another ` + inputName + `|\bSet ` + inputName + ` to a name that`), func(w *walker, subject string, match []string) error {
		match[1] += match[2]
		w.chosen++
		prefix := temporary
		if pool := poolInput.FindStringSubmatch(resolve(subject, match[1])); pool != nil && pool[2] == "name" {
			prefix = pool[1]
		}
		return w.set(subject, match[1], fmt.Sprintf("%s%dx", prefix, w.chosen))
	}},
	{regexp.MustCompile(`\b[Ss]et (node_pools\["(\w+)"\]\.name) to the name of its deployed pool`), func(w *walker, subject string, match []string) error {
		if pools := w.stack.poolsOf(match[2]); len(pools) > 0 {
			return w.set(subject, match[1], pools[0].name)
		}
		// The message goes on to say that a new entry is left out.
		w.inputs.removePool(match[2])
		return nil
	}},
	{regexp.MustCompile(`\b[Ss]et its key and node_pools\["(\w+)"\]\.create_before_destroy back`), func(w *walker, _ string, match []string) error {
		w.blocks = slices.DeleteFunc(w.blocks, func(block string) bool { return strings.HasPrefix(block, "moved") })
		for _, i := range w.stack.instances() {
			if i.key() == match[1] {
				w.inputs[input(i.key(), rekeyed)] = i.MapKey != i.key()
				w.inputs[input(i.key(), "create_before_destroy")] = strings.Contains(i.address, "create_before")
			}
		}
		return nil
	}},
	{regexp.MustCompile(`\bleave node_pools\["(\w+)"\] out`), func(w *walker, _ string, match []string) error {
		w.inputs.removePool(match[1])
		return nil
	}},
	{regexp.MustCompile(`Set the input to that value`), func(w *walker, _ string, _ []string) error {
		maps.Copy(w.inputs, forcingInputs(w.shown))
		return nil
	}},
	{regexp.MustCompile("terraform apply -target='?([^'`\\s]+)"), func(w *walker, _ string, match []string) error {
		w.attempt.target = match[1]
		return nil
	}},
	{regexp.MustCompile(`\b[Uu]ndo the edit`), func(w *walker, _ string, _ []string) error {
		w.inputs = maps.Clone(w.before)
		return nil
	}},
	{regexp.MustCompile("terraform (untaint|state rm) '?([^'`\\s]+)"), func(w *walker, _ string, match []string) error {
		return w.stack.editState(w.ctx, append(strings.Fields(match[1]), match[2])...)
	}},
	{regexp.MustCompile("terraform import '?([^'`\\s]+)'? '?([^'`\\s]+)"), func(w *walker, _ string, match []string) error {
		w.addImport(match[1], match[2])
		return nil
	}},
	{regexp.MustCompile(`(?s)\b(?:moved|import) \{.*?\n\s*\}`), func(w *walker, subject string, match []string) error {
		// Where the module cannot tell a renamed entry's old key, its reader takes that from the plan.
		old, _ := w.instanceIn(subject)
		w.blocks = appendOnce(w.blocks, strings.ReplaceAll(match[0], `"OLD`, `"`+old.MapKey))
		return nil
	}},
	{regexp.MustCompile(`-replace='?(module\.[^'\s]*?\.terraform_data\.\w+(?:\[[^\]]+\])?)`), func(w *walker, _ string, match []string) error {
		w.flags = appendOnce(w.flags, "-replace="+match[1])
		return nil
	}},
	{regexp.MustCompile("az aks update (--[^`\\n]*)"), func(w *walker, _ string, match []string) error {
		return w.stack.azure.AzAKSUpdate(strings.Fields(unquote.Replace(match[1]))...)
	}},
	{regexp.MustCompile("az aks nodepool delete [^`\\n]*--name '?(\\w+)"), func(w *walker, _ string, match []string) error {
		return w.stack.azure.Delete(w.stack.poolID(match[1]))
	}},
	{regexp.MustCompile(`terraform destroy|-replace='?module\.[^'\s]*?\.azurerm_|\b[Ss]wap the pool for`), nil},
}

// applicable returns the instructions, with those for the state that the stack is in.
func (w *walker) applicable() []instruction {
	all := slices.Clone(instructions)
	add := func(applies bool, words string, do func()) {
		if applies {
			all = append(all, instruction{regexp.MustCompile(words), func(*walker, string, []string) error { do(); return nil }})
		}
	}
	// The dependency holds nothing, so applying it first only means that it no longer changes.
	add(w.pending, `\b[Aa]pply those first with -target`, func() { w.pending = false })
	add(true, `\bPlan again without -refresh=false`, func() {})
	add(w.lag != lag{}, `\b[Pp]lan again later`, func() { w.lag = lag{} })
	add(w.inputs["lock"] != nil, `\b[Ss]et lock to null`, func() { w.inputs["lock"] = nil })
	return all
}

var unquote = strings.NewReplacer(`'`, "", `"`, "")

// conditions are those under which a message offers a way out, with what its reader would find.
var conditions = map[string]func(w *walker, text string) bool{
	`"is tainted"`: (*walker).isTainted,
	`"will be created"`: func(w *walker, text string) bool {
		// A refresh drops what Azure no longer has.
		return len(w.unimported) == 0 && !slices.ContainsFunc(w.stack.instances(), func(i instance) bool {
			return strings.Contains(text, fmt.Sprintf("[%q]", i.MapKey)) && w.stack.azure.Get(i.Attributes.ID) != nil
		})
	},
	"destroys it under another address": func(w *walker, text string) bool {
		i, held := w.instanceIn(text)
		return held && i.address != w.address(w.inputs, i.key())
	},
	"may delete the old pool first":       func(w *walker, text string) bool { return !w.resetsRecordIn(text) },
	"only reset the record":               (*walker).resetsRecordIn,
	"destroys the pool under another key": (*walker).hasRenamedKey,
	"destroys no pool":                    func(w *walker, text string) bool { return !w.hasRenamedKey(text) },
	"it is gone": func(w *walker, text string) bool {
		return !slices.ContainsFunc(w.inputs.keys(), func(key string) bool {
			_, deployed := w.deployed(key)
			return deployed && strings.Contains(text, fmt.Sprintf("[%q]", w.inputs.mapKey(key)))
		})
	},
	// The walk never loses the answer to a cluster's creation.
	clusterType + ".main\n    id = ": func(*walker, string) bool { return false },
	`"forces replacement"`:           func(w *walker, _ string) bool { return len(forcingInputs(w.shown)) > 0 },
}

// resetsRecordIn reports whether a remedy has reset the pin of the pool that the text names, or of any if it names none.
func (w *walker) resetsRecordIn(text string) bool {
	pool := strings.TrimSuffix(strings.TrimPrefix(subjectOf.FindString(text), "node_pools"), ".name")
	return slices.ContainsFunc(w.flags, func(flag string) bool { return strings.Contains(flag, "pool_pin"+pool) })
}

func (w *walker) hasRenamedKey(string) bool {
	return slices.ContainsFunc(w.stack.instances(), func(i instance) bool { return w.inputs.has(i.key()) && i.MapKey != w.inputs.mapKey(i.key()) })
}

// instanceIn returns the state's pool for the entry of node_pools that the text names.
func (w *walker) instanceIn(text string) (instance, bool) {
	for _, i := range w.stack.instances() {
		if strings.Contains(text, fmt.Sprintf("node_pools[%q]", i.key())) {
			return i, true
		}
	}
	return instance{}, false
}

// forcingInputs returns the deployed value of each input over which the plan replaces the cluster.
func forcingInputs(changes []*tfjson.ResourceChange) inputs {
	names := map[string]string{
		"[default_node_pool 0 name]": "agents_pool_name", "[oidc_issuer_enabled]": "oidc_issuer_enabled",
		"[network_profile 0 pod_cidr]": "net_profile_pod_cidr", "[network_profile 0 network_policy]": "network_policy",
	}
	forcing := inputs{}
	for _, change := range changes {
		for _, path := range change.Change.ReplacePaths {
			if name, known := names[fmt.Sprint(path)]; known {
				value := change.Change.Before
				for _, step := range path.([]any) {
					if list, isList := value.([]any); isList {
						value = list[0]
					} else {
						value = value.(map[string]any)[step.(string)]
					}
				}
				forcing[name] = value
			}
		}
	}
	return forcing
}
