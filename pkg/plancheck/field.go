package plancheck

import (
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

// field is one place in a resource, on both sides of its change.
type field struct {
	// name is the path as Terraform writes it. It stops growing inside a sensitive value, whose
	// map keys are secret too.
	name string
	// attributes is the whole path, without indexes.
	attributes    []string
	before, after value
	unknown       value
	// sensitive holds the masks of both sides, and of every element of the lists above: a value
	// that is secret on one side, or at a neighbouring index, is no less secret here.
	sensitive []value
	twin      *twin
}

// maxMasks bounds field.sensitive; past it the whole field counts as sensitive.
const maxMasks = 16

func (r *resource) root() field {
	return field{before: r.before, after: r.after, unknown: r.unknown, twin: r.twin,
		sensitive: descendMasks([]value{r.beforeSensitive, r.afterSensitive}, func(mask value) []value { return []value{mask} })}
}

func descendMasks(masks []value, parts func(mask value) []value) []value {
	var inner []value
	for _, mask := range masks {
		for _, part := range parts(mask) {
			if marks(part) && len(inner) <= maxMasks && !slices.Contains(inner, part) {
				inner = append(inner, part)
			}
		}
		if mask.IsTrue() || len(inner) > maxMasks {
			return []value{"true"}
		}
	}
	return inner
}

func (f field) isUnknown() bool { return f.unknown.IsTrue() }

func anyKnown(fields []field) bool {
	return slices.ContainsFunc(fields, func(f field) bool { return !f.isUnknown() })
}

func willOrMay(fields []field) string {
	if anyKnown(fields) {
		return "will"
	}
	return "may"
}

func (f field) whollySensitive() bool { return slices.Contains(f.sensitive, "true") }

// attribute is the last name on the path.
func (f field) attribute() string {
	if len(f.attributes) == 0 {
		return ""
	}
	return f.attributes[len(f.attributes)-1]
}

// get descends to an attribute that a rule knows by name.
func (f field) get(key string) field {
	return f.member(key, f.before.Get(key), f.after.Get(key), f.unknown.Get(key))
}

func isIdentifier(key string) bool {
	for _, char := range []byte(key) {
		if char-'0' > 9 && char|0x20-'a' >= 26 && char != '_' && char != '-' {
			return false
		}
	}
	return key != ""
}

func (f field) member(key string, before, after, unknown value) field {
	child := field{before: before, after: after, unknown: unknown, twin: f.twin, attributes: append(slices.Clip(f.attributes), key)}
	switch {
	case f.name == "":
		child.name = key
	case isIdentifier(key):
		child.name = f.name + "." + key
	default:
		child.name = f.name + "[" + amend.Quote(key) + "]"
	}
	if f.isUnknown() {
		child.unknown = f.unknown
	}
	child.sensitive = descendMasks(f.sensitive, func(mask value) []value { return []value{mask.Get(key)} })
	return child
}

// under hides the name of a child that was found in the data, if that name may be a secret.
func (f field) under(parent field) field {
	if parent.whollySensitive() && parent.name != "" {
		f.name = parent.name
	}
	return f
}

func (f field) at(index int) field {
	return f.element(index, f.before.At(index), f.after.At(index), f.unknown.At(index), f.elementMasks())
}

func (f field) elementMasks() []value {
	return descendMasks(f.sensitive, func(mask value) []value { return slices.Collect(mask.Items()) })
}

func (f field) element(index int, before, after, unknown value, masks []value) field {
	if f.isUnknown() {
		unknown = f.unknown
	}
	return field{name: f.name + "[" + strconv.Itoa(index) + "]", attributes: f.attributes,
		before: before, after: after, unknown: unknown, sensitive: masks, twin: f.twin}
}

// follow descends along one of the plan's replace_paths.
func (f field) follow(path value) field {
	depth := 0
	for step := range path.Items() {
		index, err := strconv.Atoi(string(step))
		switch depth++; {
		case depth > maxDescent:
			return f
		case step.IsString():
			f = f.get(step.Text()).under(f)
		case err == nil:
			f = f.at(index).under(f)
		default:
			// The step is a set's element, named by its whole value.
			return f
		}
	}
	return f
}

func byName(a, b field) int { return strings.Compare(a.name, b.name) }
