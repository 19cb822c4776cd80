package plancheck

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/remedies"
)

// The plans in this package's tests are hand-built, for providers that the simulator does not
// serve and for shapes that are hard to provoke. test/check has the plans of real providers.

type (
	object = map[string]any
	list   = []any
)

const (
	keyA = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDtqJ7zOtqQtYqOo0CpvDXNlMhV3HeJDpjrASKGLWdop"
	keyB = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIIqI4910CfGV/VLbLTy6XXLKZwm/HZQSG/N0iAG0D29c"
)

// entry is one of resource_changes. Each of more is laid over its "change".
func entry(address, actions string, before, after any, more ...object) object {
	module := moduleOf(address)
	steps := splitAddress(strings.TrimPrefix(strings.TrimPrefix(address, module), "."))
	change := object{"actions": strings.Split(actions, ","), "before": before, "after": after}
	for _, overlay := range more {
		maps.Copy(change, overlay)
	}
	return object{"address": address, "module_address": module, "mode": "managed", "type": steps[0],
		"name": withoutKey(steps[1]), "change": change, "action_reason": change["reason"], "deposed": change["deposed"]}
}

func replaced(address string, before, after object, path list, more ...object) object {
	return entry(address, "delete,create", before, after, append(more, object{"replace_paths": list{path}})...)
}

// mask marks the paths of blocks, as nested spells them.
func mask(paths []string) object {
	marked := object{}
	for _, path := range paths {
		maps.Copy(marked, nested(path, true))
	}
	return marked
}

func unknown(paths ...string) object { return object{"after_unknown": mask(paths)} }

func sensitive(side string, paths ...string) object { return object{side + "_sensitive": mask(paths)} }

func configured(root, providers object) object {
	return object{"configuration": object{"root_module": root, "provider_config": providers}}
}

// block is a module with one resource.
func block(address string, expressions object) object {
	return object{"resources": list{object{"address": address, "expressions": expressions}}}
}

func calling(inputs, module object) object {
	return object{"module_calls": object{"m": object{"expressions": inputs, "module": module}}}
}

func refers(references ...any) object { return object{"references": references} }

func inState(resource object) object {
	return object{"prior_state": object{"values": object{"root_module": object{"resources": list{resource}}}}}
}

func failed(address, message string) object {
	where := object{"kind": "resource", "to_display": address}
	return object{"errored": true, "checks": list{object{"address": where, "status": "fail",
		"instances": list{object{"address": where, "status": "fail", "problems": list{object{"message": message}}}}}}}
}

// planJSON takes entries, and objects without an address, which are laid over the whole plan.
func planJSON(parts ...object) string {
	plan, changes := object{"format_version": "1.2"}, list{}
	for _, part := range parts {
		if part["address"] != nil {
			changes = append(changes, part)
		} else {
			maps.Copy(plan, part)
		}
	}
	plan["resource_changes"] = changes
	text, _ := json.Marshal(plan)
	return string(text)
}

func read(t *testing.T, parts ...object) *Plan {
	t.Helper()
	plan, err := Read(strings.NewReader(planJSON(parts...)))
	require.NoError(t, err)
	return plan
}

func judged(t *testing.T, parts ...object) Report {
	t.Helper()
	report := Check(read(t, parts...), Options{})
	for _, finding := range report.Findings {
		remedies.Seen(t, finding.Rule, len(finding.Edits))
	}
	return report
}

func only(t *testing.T, parts ...object) Finding {
	t.Helper()
	report := judged(t, parts...)
	require.Len(t, report.Findings, 1, report.Text())
	return report.Findings[0]
}
