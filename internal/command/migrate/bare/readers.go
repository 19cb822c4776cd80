package bare

import (
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// callersAreServed reports whether an output that is the whole cluster is read only for attributes that the stand-in has.
func (c *Conversion) callersAreServed(output *tfsource.Node) bool {
	if output.Name != "output" || output.Attr("value").Expr() != config.AddressOf(c.Cluster) || len(c.Module.Callers) == 0 {
		return false
	}
	return !slices.ContainsFunc(c.Module.Callers, func(call *config.Call) (needsMore bool) {
		call.Module.EachAttr(func(_, attr *tfsource.Node) {
			for _, used := range tfsource.Syntax(attr.Expr()).Variables() {
				if used.RootName() != "module" || stepName(used, 1) != call.Name || attr.Name == "depends_on" {
					continue
				}
				// Without a name, the whole call is taken, or one of its instances.
				if name := stepName(used, 2); name == "" || name == output.Labels[0] && standInValues("")[stepName(used, 3)] == "" {
					needsMore = true
				}
			}
		})
		return needsMore
	})
}
