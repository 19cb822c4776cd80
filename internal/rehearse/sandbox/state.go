package sandbox

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// state is a state file, with every field kept for writing it back.
type state struct {
	path      string
	fields    map[string]json.RawMessage
	resources []stateResource
	edited    bool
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

// path is the resource's address from the root, without indexes.
func (r stateResource) path() string { return within(tfsource.WithoutIndexes(r.Module), r.address()) }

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
	if !s.edited {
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

// MovePaths takes texts that name places in the copy, by the address without indexes of a resource that
// is to have them. Where its state has the same text with the original paths, it gets the copy's.
func (s *Sandbox) MovePaths(copied map[string][]string) (moved bool, err error) {
	state, err := readState(s.State)
	if err != nil {
		return false, err
	}
	for i := range state.resources {
		resource := &state.resources[i]
		for _, text := range copied[resource.path()] {
			// Marshalling a string cannot fail, and spells it as the engine does.
			before, _ := json.Marshal(s.Copy.Original(text))
			after, _ := json.Marshal(text)
			if bytes.Contains(resource.raw, before) {
				resource.raw, state.edited = bytes.ReplaceAll(resource.raw, before, after), true
			}
		}
	}
	return state.edited, state.save()
}

// pruneState drops what the code has lost, which the engine would otherwise destroy.
func (s *sealing) pruneState() {
	gone := map[string]bool{}
	for _, m := range s.modules {
		for _, address := range slices.AppendSeq(slices.Collect(maps.Keys(m.lost)), maps.Keys(m.mirrors)) {
			for _, path := range m.paths {
				gone[within(path, address)] = true
			}
		}
	}
	isGone := func(r stateResource) bool {
		return slices.ContainsFunc(enclosing(s.moves.follow(r.path())), func(address string) bool { return gone[address] })
	}
	objection := func(r stateResource) string {
		return cmp.Or(s.Exclude[r.path()], s.Substitute[r.path()], s.objection(r.source(), r.Type))
	}
	s.state.resources = slices.DeleteFunc(s.state.resources, func(r stateResource) bool {
		drop := isGone(r) || objection(r) != ""
		if drop {
			s.dropped, s.state.edited = append(s.dropped, r), true
		}
		return drop
	})
	for _, r := range s.dropped {
		if !isGone(r) && r.Mode == "managed" {
			s.orphans = append(s.orphans, r)
			s.omitted = append(s.omitted, Omission{within(r.Module, r.address()), "state", objection(r)})
		}
	}
}

// enclosing lists an address that has no indexes, and the modules around it.
func enclosing(address string) []string {
	list, steps := []string{address}, strings.Split(address, ".")
	for end := 2; end < len(steps) && steps[end-2] == "module"; end += 2 {
		list = append(list, strings.Join(steps[:end], "."))
	}
	return list
}

const (
	sleepType = "time_sleep"
	noWait    = "0s"
)

var sleepDurations = []string{"create_duration", "destroy_duration"}

// skipSleeps makes the state agree with code in which no time_sleep waits. A sleep that is being
// deleted takes its duration from here.
func (s *state) skipSleeps() {
	for i, r := range s.resources {
		if r.Type == sleepType {
			s.resources[i].raw, s.edited = recordedDuration.ReplaceAll(r.raw, []byte(`$1"`+noWait+`"`)), true
		}
	}
}

var recordedDuration = regexp.MustCompile(`("(?:` + strings.Join(sleepDurations, "|") + `)"\s*:\s*)"[^"]*"`)

// record is one instance of a block, as the state has it.
type record struct {
	stateInstance
	module string
}

// recordsOf returns a block's instances in every instance of its module.
func (s *sealing) recordsOf(m *module, address string) []record {
	if s.recorded == nil {
		s.recorded = map[string][]record{}
		for _, r := range s.initial {
			for _, instance := range r.Instances {
				if now := s.moves.follow(r.path()); instance.Deposed == "" {
					s.recorded[now] = append(s.recorded[now], record{instance, r.Module})
				}
			}
		}
	}
	var records []record
	for _, path := range m.paths {
		records = append(records, s.recorded[within(path, address)]...)
	}
	return records
}

// key is the instance's key as text, and "" if it has none.
func (i stateInstance) key() string {
	var text string
	if json.Unmarshal(i.Key, &text) != nil {
		return string(i.Key)
	}
	return text
}

// values decodes the attributes.
func (i stateInstance) values() map[string]any {
	values := map[string]any{}
	for name, text := range i.Attributes {
		var value any
		// The state has been decoded once already.
		_ = json.Unmarshal(untyped(text), &value)
		values[name] = value
	}
	return values
}

func (i stateInstance) expression() string {
	var attributes []string
	for _, name := range slices.Sorted(maps.Keys(i.Attributes)) {
		value := "jsondecode(" + tfsource.Quote(string(untyped(i.Attributes[name]))) + ")"
		for _, path := range i.Sensitive {
			if len(path) > 0 && bytes.Equal(path[0].Value, []byte(`"`+name+`"`)) {
				value = "sensitive(" + value + ")"
				break
			}
		}
		attributes = append(attributes, tfsource.Quote(name)+" = "+value)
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
