package upgrade

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

const networkType = "azurerm_virtual_network"

// azurerm 4 reads a subnet that names no outbound access as having none, and plans to turn it on.
// Writing false would plan nothing, but the network's next update would then cut the subnet off.
const inlineSubnets = "azurerm 4 manages more of an inline subnet, and would rewrite each one in the first plan, whose ids are then unknown. " +
	"Write out any route_table_id, service_endpoints and delegation that it has, and run: az network vnet subnet update --ids SUBNET-ID --default-outbound true"

var indexedAddressSpace = regexp.MustCompile(`^((?:\[[^\[\]]*]|\.\d+)?\.address_space)(?:\[|\.\d)`)

// indexAddressSpaces mends the code that takes a range by its position, which a set does not have.
func (u *Upgrade) indexAddressSpaces(mod *config.Module) {
	isSingle := map[string]bool{}
	for _, block := range mod.OfType("resource") {
		if config.KindOf(block) == networkType {
			ranges, isList := tfsource.Syntax(mod.Plain(block.Attr("address_space").Expr())).(*hclsyntax.TupleConsExpr)
			isSingle[block.Labels[1]] = isList && len(ranges.Exprs) == 1
		}
	}
	mod.EachAttr(func(_, attr *tfsource.Node) {
		expr := attr.Expr()
		if !strings.Contains(expr, ".address_space") {
			return
		}
		var edits []tfsource.Edit
		for _, used := range tfsource.Syntax(expr).Variables() {
			if used.RootName() != networkType || len(used) < 2 {
				continue
			}
			name := used[:2].SourceRange()
			match := indexedAddressSpace.FindStringSubmatch(expr[name.End.Byte:])
			if match == nil {
				continue
			}
			u.obstacle(attr, "indexes address_space, which is a set in azurerm 4")
			if end := name.End.Byte + len(match[1]); isSingle[tfsource.StepName(used[1])] {
				edits = append(edits, tfsource.Edit{Start: name.Start.Byte, End: end, Text: "tolist(" + expr[name.Start.Byte:end] + ")"})
			} else {
				u.Todo(attr, "In azurerm 4, a network's address_space is a set, which has no order. Take the range from the list that the network is given.")
			}
		}
		attr.SetExpr(tfsource.Splice(expr, edits))
	})
}
