package migrate

import (
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
)

var (
	entraInputs       = []string{"rbac_aad_admin_group_object_ids", "rbac_aad_azure_rbac_enabled", "rbac_aad_tenant_id"}
	legacyEntraInputs = []string{"rbac_aad_client_app_id", "rbac_aad_server_app_id", "rbac_aad_server_app_secret"}
)

// entra returns a field of the cluster's Entra block, which early azurerm 2 nested differently.
func (k *cluster) entra(name string) string {
	if path := "azure_active_directory_role_based_access_control.0"; k.holds(path) {
		return k.Text(path + "." + name)
	}
	return k.Text("role_based_access_control.0.azure_active_directory.0." + name)
}

func (k *cluster) hasEntra() bool {
	return k.holds("azure_active_directory_role_based_access_control") || k.holds("role_based_access_control.0.azure_active_directory")
}

func hasRBAC(k *cluster) bool {
	return k.holds("role_based_access_control_enabled") || k.holds("role_based_access_control.0.enabled")
}

// migrateEntra drops the two old switches. Any Entra input now turns the integration on, so those
// that a switch held back must stay held back.
func (m *Migration) migrateEntra(c *call) {
	defer c.remove(append([]string{"rbac_aad", "rbac_aad_managed"}, legacyEntraInputs...)...)

	legacy := c.anyCluster(func(k *cluster) bool { return k.entra("client_app_id") != "" && k.entra("managed") != "true" })
	if len(c.clusters) == 0 {
		legacy = m.likely(c, "rbac_aad_client_app_id", isSet) && m.likely(c, "rbac_aad_managed", isEmpty)
	}
	if legacy {
		m.todo(c.atAttr("rbac_aad_client_app_id"), "The cluster uses the legacy Entra integration, which azurerm 4 cannot express. Before you apply, run az aks update -g GROUP -n CLUSTER --enable-aad --aad-admin-group-object-ids IDS, and set rbac_aad_admin_group_object_ids to the same groups.")
		return
	}

	switches := []string{"rbac_aad", "rbac_aad_managed"}
	if c.origin.v4 && !c.release.within(9, 9) {
		// Release 10 accepted rbac_aad in its v4 folder, and ignored it.
		switches = nil
	}
	m.pinTenant(c, switches)
	off, computed := c.everyCluster(func(k *cluster) bool { return hasRBAC(k) && !k.hasEntra() }), false
	for _, name := range switches {
		if !c.has(name) {
			continue
		}
		if value := tfsource.Constant(c.expr(name)); value.IsKnown() {
			off = off || isEmpty(value) && !c.anyCluster((*cluster).hasEntra)
			continue
		}
		computed = true
		for _, input := range entraInputs {
			if c.has(input) {
				c.set(input, choose(c.expr(name), c.expr(input), "null"), "")
			}
		}
	}
	for _, input := range entraInputs {
		if off && !computed && m.likely(c, input, isSet) {
			c.commentOut(input, "Entra sign-in is off, and this would now turn it on.")
		}
	}
}

// pinTenant keeps an integration that was on although it named no tenant and no admin group.
func (m *Migration) pinTenant(c *call, switches []string) {
	const tenant, groups = "rbac_aad_tenant_id", "rbac_aad_admin_group_object_ids"
	unnamed := func(s *scope) bool { return isEmpty(s.input(tenant)) && isEmpty(s.input(groups)) }
	if c.anyCluster(func(k *cluster) bool { return k.hasEntra() && k.entra("tenant_id") != "" && unnamed(k.scope) }) {
		given := c.expr(tenant)
		m.pin(c, tenant, given, "Entra sign-in stays on only while a tenant or an admin group is named.", func(k *cluster) string {
			if !k.hasEntra() {
				return given
			}
			return choose(c.module.isNull(given), tfsource.Quote(k.entra("tenant_id")), given)
		})
		return
	}
	for _, s := range m.scopes(c) {
		on := len(switches) > 0 && isSet(s.input("role_based_access_control_enabled")) && textOf(s.input("rbac_aad")) != "false"
		if len(c.clusters) == 0 && on && unnamed(s) && (isSet(s.input("rbac_aad_managed")) || isSet(s.input("rbac_aad_azure_rbac_enabled"))) {
			m.todo(c.at(), "Entra sign-in stays on only while a tenant or an admin group is named. Set %s.", tenant)
		}
	}
}
