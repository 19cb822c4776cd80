package aksrules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

// Text is a message whose values are kept apart from its words. So an approval can be bound to the
// values whatever the wording, and an argument can be called by the name under which the user sets it.
type Text struct {
	format string
	values []any
	edit   *amend.Edit
}

// Say makes a text as fmt.Sprintf would. A value may be another Text, or an [Argument].
func Say(format string, values ...any) Text { return Text{format: format, values: values} }

// Argument is the path of an argument in its resource, as in "network_profile[0].pod_cidr".
type Argument string

// networkArgument is an argument of network_profile, which a text calls by its name alone.
type networkArgument string

// Named is one of the pool's arguments, as a value of a text.
func (p *Pool) Named(name string) Argument { return Argument(p.Argument(name)) }

// And continues the text with more.
func (t Text) And(format string, values ...any) Text { return Say("%s%s", t, Say(format, values...)) }

func (t Text) String() string { return t.Naming(func(Argument) string { return "" }) }

// Naming spells the text with the name that rename gives each argument, unless that is "".
func (t Text) Naming(rename func(Argument) string) string {
	values := slices.Clone(t.values)
	for i, value := range values {
		switch value := value.(type) {
		case Text:
			values[i] = value.Naming(rename)
		case Argument:
			values[i] = cmp.Or(rename(value), string(value))
		case networkArgument:
			values[i] = cmp.Or(rename(Argument(networkProfile+value)), string(value))
		}
	}
	return fmt.Sprintf(t.format, values...)
}

// Values returns the text's values in the order in which they were given. Stored approvals rest on
// those of a cause, so reword one freely, but keep its values and their order.
func (t Text) Values() []string {
	var values []string
	for _, value := range t.values {
		if inner, nested := value.(Text); nested {
			values = append(values, inner.Values()...)
		} else {
			values = append(values, fmt.Sprint(value))
		}
	}
	return values
}
