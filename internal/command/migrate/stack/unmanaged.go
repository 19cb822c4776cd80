package stack

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// newlyManaged are arguments that all or some releases of azurerm 3 lack, and that 4 resets if they are null.
var newlyManaged = []string{
	"ai_toolchain_operator_enabled", "cost_analysis_enabled", "support_plan",
	"network_profile.load_balancer_profile.backend_pool_type", "web_app_routing.default_nginx_controller",
}

// ReportNewlyManaged leaves a to-do for each setting that was made in Azure, out of the old provider's sight, and that the first plan would undo.
func (env *Environment) ReportNewlyManaged(cluster tfstate.Resource, todo func(message string)) {
	body := env.inAzure(cluster.Text("id"))
	// Resetting this one could open a private ingress to the internet, so doubt is enough.
	if body == nil && cluster.Get("web_app_routing.0") != nil && cluster.Get("web_app_routing.0.default_nginx_controller") == nil {
		todo("azurerm 4 resets app routing's controller to AnnotationControlled, and no snapshot shows what it is. " +
			"Run migrate on the old code with --azure, or set web_app_routing.default_nginx_controller to what az aks show reports.")
	}
	for _, path := range newlyManaged {
		row := aksargs.Cluster.Row(path)
		if body.Get(row.ARM) == nil || cluster.Get(strings.ReplaceAll(path, ".", ".0.")) != nil {
			continue
		}
		if value := ValueOf(body.Get(row.ARM)); !strings.EqualFold(tfsource.TextOf(value), cmp.Or(row.Default, "false")) {
			todo(fmt.Sprintf("Azure has a setting for the cluster %s that the old provider did not manage, and that the first plan would undo. Set %s = %s.", cluster.Text("name"), row.Input, tfsource.Literal(value)))
		}
	}
}
