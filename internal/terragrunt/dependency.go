package terragrunt

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// withOutputs returns a dependency block as expressions read it. The other unit's state is never
// opened, so an output is what the user assumes, or else its mock, or else unknown.
func (s *scope) withOutputs(b block) cty.Value {
	address := "dependency." + b.name + ".outputs"
	outputs := fieldsOf(b.values["mock_outputs"])
	// Terragrunt never reads the state of such a dependency either.
	mocksAreReal := textOf(b.values["enabled"]) == "false" || textOf(b.values["skip_outputs"]) == "true"
	standIn := func(name, why string, value cty.Value) {
		origin := s.unit.reader.newOrigin(why)
		origin.Address, origin.Where = address+"."+name, where(b.at)
		origin.Value, _ = value.UnmarkDeep()
		outputs[name] = value.Mark(origin)
	}
	if !mocksAreReal {
		for name, mock := range outputs {
			standIn(name, "it is a mock output; the other unit's state is not read", mock)
		}
		for _, name := range s.outputsRead(b.name) {
			if _, mocked := outputs[name]; !mocked {
				standIn(name, "it has no mock output, and the other unit's state is not read", cty.DynamicVal)
			}
		}
	}
	if all, ok := s.unit.assumption(address); ok {
		for name, output := range fieldsOf(all) {
			// This is how `terragrunt output -json` prints an output.
			if printed := fieldsOf(output); len(printed) == 3 && printed["sensitive"] != cty.NilVal && printed["value"] != cty.NilVal {
				output = printed["value"]
			}
			outputs[name] = output
		}
	}
	for name := range outputs {
		if given, ok := s.unit.assumption(address + "." + name); ok {
			outputs[name] = given
		}
	}
	value := cty.ObjectVal(outputs)
	if len(outputs) == 0 && !mocksAreReal {
		origin := s.unit.reader.newOrigin("it has no mock outputs, and the other unit's state is not read")
		origin.Address, origin.Where = address, where(b.at)
		value = cty.DynamicVal.Mark(origin)
	}
	return cty.ObjectVal(mergeFields(b.values, map[string]cty.Value{"outputs": value}, false))
}

// outputsRead returns the outputs of a dependency that the file and its includes name.
func (s *scope) outputsRead(dependency string) []string {
	var read []string
	for _, member := range s.family() {
		for _, traversal := range member.references {
			names := steps(traversal)
			if i := slices.Index(names, "dependency"); i >= 0 && len(names) > i+3 && names[i+1] == dependency && names[i+2] == "outputs" {
				read = append(read, names[i+3])
			}
		}
	}
	return read
}
