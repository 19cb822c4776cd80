package rehearsal

import (
	"encoding/json"

	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/secret"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/userfile"
)

// secrets hides sensitive values in what providers and Azure say, which the engine passes on as
// it is. A plan knows its own; the state and the variables cover a run that has no plan.
type secrets struct {
	plans []*plancheck.Plan
	known secret.Set
}

// redactor returns a function that hides the secrets known so far, and any private key.
func (s *secrets) redactor() func(string) string {
	return func(text string) string {
		for _, plan := range s.plans {
			text = plan.Redact(text)
		}
		return s.known.Redact(text)
	}
}

// add remembers every string in decoded JSON.
func (s *secrets) add(value any) {
	switch value := untyped(value).(type) {
	case []any:
		for _, element := range value {
			s.add(element)
		}
	case map[string]any:
		for _, element := range value {
			s.add(element)
		}
	case string:
		quoted, _ := json.Marshal(value)
		s.known.Add(value)
		s.known.Add(string(quoted[1 : len(quoted)-1]))
	}
}

// addState remembers the attributes that a state marks. It skips sensitive outputs, which are
// often whole resources, names and ids included.
func (s *secrets) addState(text []byte) {
	var state struct {
		Resources []struct {
			Instances []struct {
				Attributes any
				Sensitive  [][]struct{ Value any } `json:"sensitive_attributes"`
			}
		}
	}
	// A state that does not decode has been refused already, or is empty.
	_ = json.Unmarshal(text, &state)
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			for _, path := range instance.Sensitive {
				value := instance.Attributes
				for _, step := range path {
					value = follow(value, step.Value)
				}
				s.add(value)
			}
		}
	}
}

// untyped unwraps a value that a state stores together with its type.
func untyped(value any) any {
	if wrapper, _ := value.(map[string]any); len(wrapper) == 2 && wrapper["type"] != nil && wrapper["value"] != nil {
		return wrapper["value"]
	}
	return value
}

// follow takes one step of a state's path: a name or an index.
func follow(value, step any) any {
	value = untyped(value)
	object, _ := value.(map[string]any)
	list, _ := value.([]any)
	switch step := untyped(step).(type) {
	case string:
		return object[step]
	case float64:
		if step >= 0 && int(step) < len(list) {
			return list[int(step)]
		}
	}
	return value
}

// addVarFile remembers what a file gives to sensitive variables, as far as it parses. Bad syntax is
// left for the engine to report.
func (s *secrets) addVarFile(name string, text []byte, declared map[string]declaration) error {
	values, err := userfile.Variables(name, text)
	if values == nil {
		return err
	}
	for name, value := range values {
		if !declared[name].sensitive {
			continue
		}
		for _, part := range cty.DeepValues(value) {
			if part.Type() == cty.String && part.IsKnown() && !part.IsNull() {
				s.add(part.AsString())
			}
		}
	}
	return nil
}
