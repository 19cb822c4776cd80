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
	{regexp.MustCompile(`\b[Cc]hoose another ` + inputName), func(w *walker, subject string, match []string) error {
		w.chosen++
		prefix := temporary
		if pool := poolInput.FindStringSubmatch(resolve(subject, match[1])); pool != nil && pool[2] == "name" {
			prefix = pool[1]
		}
		return w.set(subject, match[1], fmt.Sprintf("%s%dx", prefix, w.chosen))
	}},
	{regexp.MustCompile(`Set the input to that value`), func(w *walker, _ string, _ []string) error {
		maps.Copy(w.inputs, forcingInputs(w.shown))
		return nil
	}},
	{regexp.MustCompile("terraform apply -target='?([^'`\\s]+)"), func(w *walker, _ string, match []string) error {
		w.target = match[1]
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
	{regexp.MustCompile(`(?s)\b(?:moved|import) \{.*?\n\s*\}`), func(w *walker, _ string, match []string) error {
		w.blocks = appendOnce(w.blocks, match[0])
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

var unquote = strings.NewReplacer(`'`, "", `"`, "")

// conditions are those under which a message offers a way out, with what its reader would find.
var conditions = map[string]func(w *walker, text string) bool{
	`"is tainted"`: (*walker).isTainted,
	`"will be created"`: func(w *walker, text string) bool {
		return !slices.ContainsFunc(w.stack.instances(), func(i instance) bool { return strings.Contains(text, fmt.Sprintf("[%q]", i.Key)) })
	},
	`"forces replacement"`: func(w *walker, _ string) bool { return len(forcingInputs(w.shown)) > 0 },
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
