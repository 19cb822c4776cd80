package fix

import (
	"cmp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/report"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/site"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

type deployedVersion struct {
	cluster string
	version aksrules.Version
}

// versions holds what each control plane and pool runs, by the argument that asks for it.
type versions map[site.Setting]deployedVersion

func versionsIn(state *tfstate.State) versions {
	clusters, found := map[string]string{}, versions{}
	for _, r := range state.Resources {
		if r.Type == aksrules.ClusterType && !r.Data {
			clusters[strings.ToLower(r.Text("id"))] = r.Address
		}
	}
	for _, r := range state.Resources {
		cluster := clusters[strings.ToLower(cmp.Or(r.Text("kubernetes_cluster_id"), r.Text("id")))]
		for argument, path := range map[string]string{
			"kubernetes_version": "kubernetes_version", "orchestrator_version": "orchestrator_version",
			"default_node_pool[0].orchestrator_version": "default_node_pool.0.orchestrator_version",
		} {
			if version := aksrules.ParseVersion(r.Text(path)); version.Known() && !r.Data {
				found[site.Setting{Address: r.Address, Argument: argument}] = deployedVersion{cluster, version}
			}
		}
	}
	return found
}

// moves reports whether a setting's value takes something that is deployed to another minor version.
func (v versions) moves(setting site.Setting, value cty.Value) (now deployedVersion, to aksrules.Version, moves bool) {
	to = aksrules.ParseVersion(tfsource.TextOf(value))
	for _, argument := range append(fedBy(setting), setting) {
		if now, isVersion := v[argument]; isVersion {
			return now, to, now.version.MinorsTo(to) != 0
		}
	}
	return now, to, false
}

// movedBy returns the clusters of which those settings move something.
func (v versions) movedBy(changed []site.Setting, values site.Settings) map[string]bool {
	clusters := map[string]bool{}
	for _, setting := range changed {
		if now, _, moves := v.moves(setting, values.Of(setting)); moves {
			clusters[now.cluster] = true
		}
	}
	return clusters
}

// planeOf returns the version that a step takes the control plane to, if it does.
func planeOf(step report.Step) aksrules.Version {
	for _, e := range step.Edits {
		if e.Name == "kubernetes_version" || strings.HasSuffix(e.Name, ".kubernetesVersion") {
			return aksrules.ParseVersion(strings.Trim(e.Value, `"`))
		}
	}
	return aksrules.Version{}
}
