package bare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/pick"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// clusterInputs translates the cluster, and switches off all that the module would add to it.
func (r *resource) clusterInputs() inputs {
	in := r.translate(r.block, "")
	r.leaveVersionsToTheChannel(in)
	in = r.withIgnoredTags(r.applyIgnoreChanges(in))
	r.leaveCountToTheAutoscaler(in, "agents_count")
	separateGateways(in)
	r.nameBalancerSKU(in)
	if interval := in.get("image_cleaner_interval_hours"); interval.spelledOut {
		// azurerm 3 had a default, which stays in the state.
		if hours, _ := r.deployed(interval.name); hours != "" && hours != "0" {
			interval.expr = hours
		}
	}
	if rbac := in.get("role_based_access_control_enabled"); rbac != nil {
		rbac.expr = orElse(rbac.expr, "true")
	}
	if prefix := in.get("prefix"); prefix != nil && in.get("dns_prefix_private_cluster") != nil {
		// A null prefix would discard the cluster's name.
		prefix.expr = orElse(prefix.expr, `""`)
	}
	if agent := in.get("oms_agent_enabled"); agent != nil {
		agent.name = "log_analytics_workspace_enabled"
	}
	for _, problem := range r.inexpressible {
		r.Todo(r.block, "%s", problem)
	}

	for _, one := range pick.All(r.instances(), isDeployed) {
		one.env.ReportNewlyManaged(*one.state, func(message string) { r.Todo(r.block, "%s", message) })
	}

	isSpelledOut := func(one *input) bool { return one.spelledOut }
	written := slices.DeleteFunc(slices.Clone(in), isSpelledOut)
	defaults := slices.DeleteFunc(slices.Clone(in), func(one *input) bool { return !isSpelledOut(one) })
	added := slices.Concat(r.modulesExtras(in), r.azuresChoices(in), defaults)
	added[0].before = "\n# These keep the cluster as it was, where the module's defaults differ from azurerm's.\n"
	return append(written, added...)
}

// nameBalancerSKU gives the SKU azurerm's default where it may be null, which the module refuses beside a profile.
func (r *resource) nameBalancerSKU(in inputs) {
	if sku := in.get("load_balancer_sku"); sku != nil && in.get("load_balancer_profile_enabled") != nil {
		sku.expr = orElse(sku.expr, `"standard"`)
	}
}

func (r *resource) modulesExtras(in inputs) inputs {
	extras := inputs{{name: "default_upgrade_settings_enabled", expr: "false"}}
	if in.get("log_analytics_workspace_enabled") == nil {
		extras = extras.with("log_analytics_workspace_enabled", "false")
	} else {
		extras = extras.with("create_log_analytics_solution", "false")
	}
	if in.get("tags") != nil {
		extras = extras.with("agents_inherit_tags", "false")
	}
	if in.get(existingGateway) != nil || in.get(newGateway) != nil {
		extras = extras.with("create_role_assignments_for_application_gateway", "false")
	}
	if in.get("node_network_profile") != nil || slices.ContainsFunc(r.pools, func(p *pool) bool { return p.inputs.get("node_network_profile") != nil }) {
		extras = extras.with("full_node_network_profile_enabled", "true")
	}
	return extras
}

// azuresChoices writes down what azurerm left to Azure and the module would not.
func (r *resource) azuresChoices(in inputs) inputs {
	var choices inputs
	choose := func(name, path, unset string) {
		if value, agreed := r.deployed(path); in.get(name) == nil && agreed && value != unset {
			choices = choices.with(name, textOrNull(value))
		}
	}
	choose("agents_pool_max_surge", "default_node_pool.0.upgrade_settings.0.max_surge", "10%")
	if in.get("network_plugin") == nil {
		choose("network_plugin", "network_profile.0.network_plugin", "")
		choose("network_plugin_mode", "network_profile.0.network_plugin_mode", "")
		choose("ebpf_data_plane", "network_profile.0.network_data_plane", "azure")
		if choices.get("network_plugin") == nil {
			choices = choices.with("network_plugin", `"azure"`).with("network_plugin_mode", `"overlay"`)
			r.Todo(r.block, "The cluster has no network_profile, so Azure chose its network, and no state shows one choice. The call says overlay, as for a new cluster. "+
				"Compare network_plugin and network_plugin_mode with az aks show: a cluster from before 2025 has kubenet.")
		}
	}
	choices = slices.Concat(choices, r.delayAfterDelete(in), r.nodeOSChannel(in))
	if r.Azurerm == 5 && in.get("oidc_issuer_enabled") == nil {
		if issuer, agreed := r.deployed("oidc_issuer_enabled"); agreed {
			choices = choices.with("oidc_issuer_enabled", fmt.Sprint(issuer == "true"))
		} else {
			r.Todo(r.block, "Set oidc_issuer_enabled to what az aks show reports: on azurerm 5 an issuer that is on and not named would replace the cluster.")
		}
	}
	if mode, _ := r.deployed("node_provisioning_profile.0.mode"); r.Azurerm == 5 && mode == "Auto" && in.get("node_provisioning_profile") == nil {
		pools, _ := r.deployed("node_provisioning_profile.0.default_node_pools")
		choices = choices.with("node_provisioning_profile", `{ mode = "Auto", default_node_pools = `+textOrNull(pools)+" }")
	}
	return choices
}

// delayAfterDelete keeps the one setting of the autoscaler that the module would take from another, the scan interval.
func (r *resource) delayAfterDelete(in inputs) inputs {
	const name, profile = "auto_scaler_profile_scale_down_delay_after_delete", "auto_scaler_profile.0."
	if in.get(name) != nil || in.expr("auto_scaler_profile_scan_interval") == "null" {
		return nil
	}
	deployed := slices.DeleteFunc(r.deployedInstances(), func(one tfstate.Resource) bool { return one.Text(profile+"scan_interval") == "" })
	differs := slices.ContainsFunc(deployed, func(one tfstate.Resource) bool {
		return one.Text(profile+"scan_interval") != one.Text(profile+"scale_down_delay_after_delete")
	})
	switch delay, agreed := common(deployed, profile+"scale_down_delay_after_delete"); {
	case r.hasState() && !differs:
	case agreed:
		return inputs{{name: name, expr: textOrNull(delay)}}
	default:
		r.Todo(r.block, "Set %s to what is deployed. Without it the module sends the scan interval.", name)
	}
	return nil
}

func textOrNull(text string) string {
	if text == "" {
		return "null"
	}
	return tfsource.Quote(text)
}

// leaveVersionsToTheChannel drops a version that the module refuses because Azure moves past it.
func (r *resource) leaveVersionsToTheChannel(in inputs) {
	channel := in.expr("automatic_channel_upgrade")
	for _, name := range []string{"kubernetes_version", "orchestrator_version"} {
		version := in.get(name)
		switch {
		case version == nil || channel == "null" || constantText(channel) == "node-image":
		case constantText(channel) == "patch" && strings.Count(constantText(version.expr), ".") == 1:
		case isConstant(channel) && (constantText(channel) != "patch" || isConstant(version.expr)):
			version.off = true
			r.Note(r.block, "%s is left as a comment: the %s channel moves the cluster past it, and the module keeps the version that Azure has.", name, constantText(channel))
		default:
			version.expr = fmt.Sprintf(`%[1]s == "stable" || %[1]s == "rapid" || (%[1]s == "patch" && !can(regex("^[0-9]+[.][0-9]+$", %[2]s))) ? null : %[2]s`,
				tfsource.Operand(channel), tfsource.Operand(version.expr))
			r.Note(r.block, "%s now gives way to an upgrade channel that moves the cluster past it.", name)
		}
	}
}

// leaveCountToTheAutoscaler sets aside a count that the module would not use.
func (r *resource) leaveCountToTheAutoscaler(in inputs, name string) {
	if count := in.get(name); count != nil && count.expr != "null" && in.expr("auto_scaling_enabled") == "true" {
		count.off = true
		count.before += "# The autoscaler owns the count.\n"
	}
}

const (
	existingGateway = "brown_field_application_gateway_for_ingress"
	newGateway      = "green_field_application_gateway_for_ingress"
)

// separateGateways lets gateway_id choose, in a block that passes every argument and leaves some null.
func separateGateways(in inputs) {
	existing, created := in.get(existingGateway), in.get(newGateway)
	if existing != nil && created != nil {
		hasID := "try(" + tfsource.Operand(existing.expr) + ".id, null)"
		existing.expr = hasID + " != null ? " + tfsource.Operand(existing.expr) + " : null"
		created.expr = hasID + " == null ? " + tfsource.Operand(created.expr) + " : null"
	}
}
