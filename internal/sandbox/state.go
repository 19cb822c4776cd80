package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
)

// state is a state file, with every field kept for writing it back.
type state struct {
	path      string
	fields    map[string]json.RawMessage
	resources []stateResource
	pruned    bool
}

type stateResource struct {
	Module, Mode, Type, Name, Provider string
	Instances                          []stateInstance

	raw json.RawMessage
}

type stateInstance struct {
	Key        json.RawMessage `json:"index_key"`
	Deposed    string
	Attributes map[string]json.RawMessage
	Sensitive  [][]struct{ Value json.RawMessage } `json:"sensitive_attributes"`
}

func (r stateResource) address() string {
	return strings.TrimPrefix(r.Mode+".", "managed.") + r.Type + "." + r.Name
}

// source reads provider["HOST/NAMESPACE/NAME"].ALIAS, which a module's address may precede.
func (r stateResource) source() string {
	_, quoted, _ := strings.Cut(r.Provider, `provider["`)
	source, _, _ := strings.Cut(quoted, `"`)
	return shortSource(source)
}

func readState(path string) (*state, error) {
	s := &state{path: path}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(text) == 0 {
		return s, nil
	}
	var listed struct{ Resources []json.RawMessage }
	if err == nil {
		err = errors.Join(json.Unmarshal(text, &s.fields), json.Unmarshal(text, &listed))
	}
	for _, raw := range listed.Resources {
		resource := stateResource{raw: raw}
		err = errors.Join(err, json.Unmarshal(raw, &resource))
		s.resources = append(s.resources, resource)
	}
	if err != nil {
		return nil, fmt.Errorf("read the state: %w", err)
	}
	return s, nil
}

func (s *state) save() error {
	if !s.pruned {
		return nil
	}
	resources := []json.RawMessage{}
	for _, resource := range s.resources {
		resources = append(resources, resource.raw)
	}
	list, listErr := json.Marshal(resources)
	s.fields["resources"] = list
	text, err := json.Marshal(s.fields)
	return errors.Join(listErr, err, os.WriteFile(s.path, text, 0o600))
}

// pruneState drops what the code has lost, which the engine would otherwise destroy.
func (s *sealing) pruneState() {
	gone := map[string]bool{}
	for _, m := range s.modules {
		for address := range m.gone {
			for _, path := range m.paths {
				gone[within(path, address)] = true
			}
		}
	}
	s.state.resources = slices.DeleteFunc(s.state.resources, func(r stateResource) bool {
		address := within(tfsource.WithoutIndexes(r.Module), r.address())
		why := s.Exclude[address]
		if why == "" {
			why = s.objection(r.source(), r.Type)
		}
		if why != "" && !gone[address] && r.Mode == "managed" {
			s.omitted = append(s.omitted, Omission{within(r.Module, r.address()), "state", why})
		}
		s.state.pruned = s.state.pruned || why != "" || gone[address]
		return why != "" || gone[address]
	})
}

func frozenName(address string) string {
	return "holdfast_recorded--" + strings.ReplaceAll(address, ".", "--")
}

// valueOf writes a resource's recorded value as an expression. One folder's code serves every
// instance of its module, so there is a value only if the state has just one.
func (s *state) valueOf(modulePaths []string, address string) (string, bool) {
	var found []stateResource
	for _, resource := range s.resources {
		if resource.address() == address && slices.Contains(modulePaths, tfsource.WithoutIndexes(resource.Module)) {
			found = append(found, resource)
		}
	}
	if len(found) != 1 || len(modulePaths) != 1 {
		return "", false
	}
	var counted, keyed []string
	for _, instance := range found[0].Instances {
		var key string
		switch {
		case instance.Deposed != "":
		case instance.Key == nil:
			return instance.expression(), true
		case json.Unmarshal(instance.Key, &key) == nil:
			keyed = append(keyed, quote(key)+" = "+instance.expression())
		default:
			counted = append(counted, instance.expression())
		}
	}
	if keyed != nil {
		return "{ " + strings.Join(keyed, ", ") + " }", true
	}
	return "[" + strings.Join(counted, ", ") + "]", true
}

func (i stateInstance) expression() string {
	var attributes []string
	for _, name := range slices.Sorted(maps.Keys(i.Attributes)) {
		value := "jsondecode(" + quote(string(untyped(i.Attributes[name]))) + ")"
		for _, path := range i.Sensitive {
			if len(path) > 0 && bytes.Equal(path[0].Value, []byte(`"`+name+`"`)) {
				value = "sensitive(" + value + ")"
				break
			}
		}
		attributes = append(attributes, quote(name)+" = "+value)
	}
	return "{ " + strings.Join(attributes, ", ") + " }"
}

// untyped unwraps an attribute of no fixed type, which a state stores together with its type.
func untyped(value json.RawMessage) json.RawMessage {
	var wrapper map[string]json.RawMessage
	if json.Unmarshal(value, &wrapper) == nil && len(wrapper) == 2 && bytes.HasPrefix(wrapper["type"], []byte("[")) && wrapper["value"] != nil {
		return wrapper["value"]
	}
	return value
}

func quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }
