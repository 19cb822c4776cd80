package migrate

import (
	"cmp"
	"fmt"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
)

// pinIssuer covers an OIDC issuer that was turned on outside the code. On azurerm 5 the module
// sends the live value, but it cannot look that up in its very first plan.
func (m *Migration) pinIssuer(c *call) {
	const name = "oidc_issuer_enabled"
	unasked := func(k *cluster) bool { return k.holds(name) && textOf(k.scope.withoutGuesses().input(name)) != "true" }
	if m.target.azurerm < 5 || !c.anyCluster(unasked) {
		return
	}
	on, ok := m.valueFor(c, name, "false", func(k *cluster) string { return fmt.Sprint(k.holds(name)) })
	if !ok {
		m.todo(c.atAttr(name), "Some of these clusters have the OIDC issuer on, and azurerm 5 would replace them to turn it off. Set %s = true for those.", name)
		return
	}
	c.set(name, choose(on, "true", c.exprOr(name, "false")), "The issuer is on, and turning it off would replace the cluster.")
}

// pinProvisioning covers what azurerm 4 left alone when the input was not set, and 5 would reset.
func (m *Migration) pinProvisioning(c *call) {
	const name = "node_provisioning_profile"
	deployed := func(k *cluster) string {
		mode, pools := cmp.Or(k.Text(name+".0.mode"), "Manual"), cmp.Or(k.Text(name+".0.default_node_pools"), "Auto")
		if mode == "Manual" && pools == "Auto" {
			return "null"
		}
		return fmt.Sprintf("{ mode = %s, default_node_pools = %s }", tfsource.Quote(mode), tfsource.Quote(pools))
	}
	if m.target.azurerm > 4 && c.anyCluster(func(k *cluster) bool { return deployed(k) != "null" && k.leavesNull(name) }) {
		m.pin(c, name, "null", "Without this, azurerm 5 would switch node auto-provisioning off.", deployed)
	}
}
