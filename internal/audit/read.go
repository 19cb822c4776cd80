package audit

import (
	"cmp"
	"encoding/json"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/jsonscan"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// cluster is a deployed cluster, with what the state says about the code that manages it.
type cluster struct {
	*aksrules.Cluster
	// resources are the cluster's and its pools', by address.
	resources map[string]tfstate.Resource
	// call is the address of the call of this module, or of the retired one, that manages it, or "".
	call string
	// fromSnapshot is set if only Azure's side is known.
	fromSnapshot bool
	// pinned is the version that the configuration asked for when it was last applied.
	pinned aksrules.Version
}

func (c *cluster) attribute(path string) string { return c.resources[c.Address].Text(path) }

// versionOf allows for a pool that has never been given a version of its own.
func (c *cluster) versionOf(p *aksrules.Pool) aksrules.Version { return cmp.Or(p.Version, c.Version) }

func read(content []byte) ([]*cluster, error) {
	state, err := tfstate.Parse(content, "the file")
	if err == nil {
		return clustersOf(state.Resources, false), nil
	}
	snapshot, notSnapshot := armsim.ParseSnapshot(content)
	if notSnapshot != nil {
		return nil, err
	}
	return clustersOf(asResources(snapshot), true), nil
}

func clustersOf(resources []tfstate.Resource, fromSnapshot bool) []*cluster {
	var stack aksrules.Stack
	byAddress, calls, pins := map[string]tfstate.Resource{}, map[string]bool{}, map[string]string{}
	for _, r := range resources {
		switch {
		case r.Deposed:
		case aksrules.Reads(r.Type):
			// What was decoded from JSON encodes again.
			values, _ := json.Marshal(r.Attributes)
			stack.Add(aksrules.Resource{Address: r.Address, Type: r.Type, Data: r.Data, Values: jsonscan.Value(values)})
			byAddress[r.Address] = r
		case r.Type == "terraform_data" && r.Name == "cluster_guard":
			calls[r.Module] = true
		case r.Type == "null_resource" && r.Name == "kubernetes_version_keeper":
			// The retired module, whose inputs have the same names.
			calls[r.Module], pins[r.Module] = true, r.Text("triggers.version")
		}
	}
	var clusters []*cluster
	for _, found := range stack.Clusters() {
		resource := byAddress[found.Address]
		c := &cluster{Cluster: found, resources: byAddress, fromSnapshot: fromSnapshot}
		if !found.Outside {
			c.pinned = aksrules.ParseVersion(cmp.Or(pins[resource.Module], resource.Text("kubernetes_version")))
		}
		if !found.Outside && calls[resource.Module] {
			c.call = resource.Module
		}
		clusters = append(clusters, c)
	}
	return clusters
}
