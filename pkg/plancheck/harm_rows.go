package plancheck

import (
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
)

// harmRows lists, by resource type, the arguments whose change in place may do harm. Beside the
// table of arguments, they are the inline children and retentions of a cluster's usual neighbours.
var harmRows = map[string][]aksargs.Argument{
	clusterType:            aksargs.Cluster.Arguments,
	poolType:               aksargs.Pool.Arguments,
	aksargs.Workspace.Type: slices.Concat(aksargs.Workspace.Arguments, workspaceRowsOfAzurerm5),

	aksrules.NetworkType: {inlineChild("subnet", "name", "Azure deletes the subnet, or fails the apply if anything is in it.",
		"To remove it, first move everything out of it. A network that has subnet blocks deletes every subnet that they leave out, also one from an azurerm_subnet.")},
	"azurerm_container_registry": {
		inlineChild("georeplications", "location", "Azure deletes the replica, and that region then pulls its images from another.",
			"To remove it, first check that no cluster in that region relies on it."),
		{Name: "sku", Values: []string{"Basic", "Standard", "Premium"}, Harm: []aksargs.Harm{{Kind: aksargs.LowersTier, When: aksargs.Lowers,
			What: "A lower tier serves fewer pulls, and only Premium has replicas and private endpoints.", Safer: "Lower it only for a registry that can do without them."}}},
	},
	"azurerm_cosmosdb_account": {inlineChild("geo_location", "location", "Azure deletes the account's copy in that region.",
		"To remove it, first point its clients at another region.")},
	"azurerm_kubernetes_flux_configuration": {{Name: "kustomizations", Harm: []aksargs.Harm{{Kind: aksargs.DeletesChild, When: aksargs.LosesActiveItem,
		Value: "garbage_collection_enabled", What: "Flux deletes the kustomization's workloads, also if it only gets a new name.",
		Safer: "To keep them, first apply garbage_collection_enabled = false alone."}}}},
	"azurerm_network_security_group": {inlineRule("security_rule", "Deny", "rule")},
	"azurerm_route_table":            {inlineRule("route", "0.0.0.0/0", "route")},
	"azurerm_key_vault": {{Name: "access_policy", Harm: []aksargs.Harm{{Kind: aksargs.CutsAccess, When: aksargs.LosesItem, Value: "object_id",
		What: "That principal loses its access to the vault.", Safer: "To remove it, first check that nothing signs in as that principal."}}}},

	"azurerm_log_analytics_workspace_table": retentions("retention_in_days", "total_retention_in_days"),
	"azurerm_application_insights":          retentions("retention_in_days"),
	"azurerm_postgresql_flexible_server":    retentions("backup_retention_days"),
	"azurerm_mysql_flexible_server":         retentions("backup_retention_days"),
}

// azurerm 5 turns two of the workspace's switches into words.
var workspaceRowsOfAzurerm5 = []aksargs.Argument{accessType("internet_ingestion"), accessType("internet_query")}

func accessType(name string) aksargs.Argument {
	harm := aksargs.Workspace.Row(name + "_enabled").Harm[0]
	harm.When = aksargs.Lowers
	return aksargs.Argument{Name: name + "_access_type", Values: []string{"Disabled", "SecuredByPerimeter", "Enabled"}, Harm: []aksargs.Harm{harm}}
}

func inlineChild(name, key, what, safer string) aksargs.Argument {
	return aksargs.Argument{Name: name, Harm: []aksargs.Harm{{Kind: aksargs.DeletesChild, When: aksargs.LosesItem, Value: key, What: what, Safer: safer}}}
}

// inlineRule is a list of rules or routes. A new one does harm only if it has the sweeping value.
func inlineRule(name, sweeping, noun string) aksargs.Argument {
	harm := func(when aksargs.Trigger, value, what string) aksargs.Harm {
		return aksargs.Harm{Kind: aksargs.CutsAccess, When: when, Value: value, What: what,
			Safer: "To make the change, first check which traffic meets that " + noun + "."}
	}
	return aksargs.Argument{Name: name, Harm: []aksargs.Harm{
		harm(aksargs.LosesItem, "name", "Azure deletes the "+noun+", so the traffic that relied on it may stop."),
		harm(aksargs.ChangesItem, "name", "The "+noun+" changes, so the traffic that relied on it may stop."),
		harm(aksargs.GainsItem, sweeping, "The new "+noun+" may stop traffic that flows today."),
	}}
}

func retentions(names ...string) []aksargs.Argument {
	rows := make([]aksargs.Argument, len(names))
	for i, name := range names {
		rows[i] = aksargs.Argument{Name: name, Harm: aksargs.ShorterRetention}
	}
	return rows
}
