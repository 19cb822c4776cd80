package bare

import (
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// resource is a cluster or pool on its way to becoming inputs.
type resource struct {
	*Conversion
	table *aksargs.Resource
	block *tfsource.Node
	// inexpressible says, for each thing that the module cannot do, what the user could do instead.
	inexpressible []string
}

func (c *Conversion) newResource(table *aksargs.Resource, block *tfsource.Node) *resource {
	return &resource{Conversion: c, table: table, block: block}
}

func (r *resource) address() string { return r.table.Type + "." + r.block.Labels[1] }

// repetition returns the resource's count or for_each, or nil.
func (r *resource) repetition() *tfsource.Node {
	if count := r.block.Attr("count"); count != nil {
		return count
	}
	return r.block.Attr("for_each")
}

func (r *resource) instances() []tfstate.Resource {
	return slices.DeleteFunc(slices.Clone(r.Deployed), func(found tfstate.Resource) bool {
		return found.Data || found.Deposed || found.Type != r.table.Type || found.Name != r.block.Labels[1]
	})
}

// deployed returns an attribute on which all deployed instances agree.
func (r *resource) deployed(path string) (value string, agreed bool) {
	for i, instance := range r.instances() {
		if i > 0 && instance.Text(path) != value {
			return "", false
		}
		value, agreed = instance.Text(path), true
	}
	return value, agreed
}

// instanceKeys lists the keys that need a moved block, as an address spells them. A block for an
// instance that does not exist does no harm, so it lists those of the code and of every state.
func (r *resource) instanceKeys() (keys []string, known bool) {
	repetition := r.repetition()
	if repetition == nil {
		return []string{""}, true
	}
	switch value := tfsource.Constant(repetition.Expr()); {
	case isZeroOrOne(repetition.Expr()):
		keys, known = []string{"[0]"}, true
	case value.IsKnown() && !value.IsNull() && value.Type() == cty.Number:
		count, _ := value.AsBigFloat().Int64()
		for i := range min(count, maxInstances) {
			keys = append(keys, "["+strconv.FormatInt(i, 10)+"]")
		}
		known = true
	default:
		keys, known = literalKeys(repetition.Expr())
	}
	for _, instance := range r.instances() {
		keys = append(keys, instance.Index)
	}
	slices.Sort(keys)
	return slices.Compact(keys), known || len(r.Deployed) > 0
}

// maxInstances is AKS's limit on the clusters of a subscription.
const maxInstances = 5000

// header holds the call's source, and the meta-arguments that usually stand first.
func (r *resource) header() inputs {
	header := inputs{{name: "source", expr: tfsource.Quote(r.Source)}}
	if repetition := r.repetition(); repetition != nil {
		header = header.with(repetition.Name, repetition.Expr())
	}
	if provider := r.block.Attr("provider"); provider != nil {
		header = header.with("providers", "{ azurerm = "+provider.Expr()+" }")
	}
	return append(header, &input{before: "\n"})
}

func (r *resource) footer() inputs {
	if list := r.block.Attr("depends_on"); list != nil {
		return inputs{{name: list.Name, expr: list.Expr(), before: "\n"}}
	}
	return nil
}
