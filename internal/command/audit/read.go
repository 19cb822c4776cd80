package audit

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/arm"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/jsonscan"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/pick"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/secret"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// cluster is a deployed cluster, with what the state says about the code that manages it.
type cluster struct {
	*aksrules.Cluster
	// resources are the cluster's and its pools', by address. A snapshot has none.
	resources map[string]tfstate.Resource
	// call is the address of the call of this module, or of the retired one, that manages it, or "".
	call string
	// fromSnapshot is set if only Azure's side is known.
	fromSnapshot bool
	// pinned is the version that the configuration asked for when it was last applied.
	pinned aksrules.Version
	// settings are its own arguments in azurerm's shape, and adminGrants the state's assignments of admin roles.
	settings    jsonscan.Value
	adminGrants []tfstate.Resource
	azapi
}

func (c *cluster) attribute(path string) string { return c.resources[c.Address].Text(path) }

// read returns no state for a snapshot, and puts its facts into the options.
func read(content []byte, options *Options) ([]*cluster, *tfstate.State, error) {
	state, err := tfstate.Parse(content, "the file")
	switch {
	case err == nil:
		*options = options.With(secret.Reveal(options.snapshot, state.Secrets))
		return clustersOf(state.Resources, options.deployed), state, nil
	case !isSnapshot(content):
		return nil, nil, err
	}
	snapshot, err := armsim.ParseSnapshot(content)
	*options = options.With(&snapshot)
	return clustersIn(snapshot), nil, err
}

var clusterID = regexp.MustCompile(`(?i)/Microsoft\.ContainerService/managedClusters/[^/]+$`)

// unread lists the clusters of a state that are of a type which the rules do not read.
func unread(state *tfstate.State, clusters []*cluster) (sentences []string) {
	judged := map[string]bool{}
	for _, c := range clusters {
		judged[strings.ToLower(c.ID)] = !c.Outside
	}
	for _, r := range state.Resources {
		if id := r.Text("id"); !r.Data && !r.Deposed && !aksrules.Reads(r.Type) && clusterID.MatchString(id) && !judged[strings.ToLower(id)] &&
			!(plancheck.Change{Type: r.Type}).HoldsNothing() {
			judged[strings.ToLower(id)] = true
			sentences = append(sentences, r.Address+": its type is not one that audit reads from a state; run holdfast snapshot on the state, and audit that file")
		}
	}
	return sentences
}

// isSnapshot also recognises a broken one. A state file has resources too, but it has a version.
func isSnapshot(content []byte) bool {
	keys, scanner := map[string]bool{}, jsonscan.New(bytes.NewReader(content))
	for key := range scanner.Fields() {
		keys[key] = true
		scanner.Skip()
	}
	return keys["resources"] && !keys["version"]
}

func clustersOf(resources []tfstate.Resource, live *arm.Live) []*cluster {
	var stack aksrules.Stack
	azapi := addAzapi(&stack, resources, live)
	byAddress, calls, pins := map[string]tfstate.Resource{}, map[string]bool{}, map[string]string{}
	settings, adminGrants := map[string]jsonscan.Value{}, pick.All(resources, isAdminGrant)
	for _, r := range resources {
		switch {
		case r.Deposed:
		case aksrules.Reads(r.Type):
			values := attributesOf(r)
			if o := azapi.objects[r.Address]; o != nil {
				// azurerm's state shows a patch only after the next refresh.
				values = o.Patched(values, (*arm.Write).Sent)
			}
			stack.Add(aksrules.Resource{Address: r.Address, Type: r.Type, Data: r.Data, Values: values.Value})
			byAddress[r.Address], settings[r.Address] = r, values.Value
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
		c := &cluster{Cluster: found, resources: byAddress, settings: settings[found.Address], adminGrants: adminGrants, azapi: azapi}
		if o := azapi.objects[found.Address]; o != nil && c.settings == "" {
			c.settings = o.Resource(found.Address, o.Before).Values
		}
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

func clustersIn(snapshot armsim.Snapshot) []*cluster {
	bodies := make([]arm.Body, len(snapshot.Resources))
	for i, body := range snapshot.Resources {
		bodies[i] = body
	}
	var stack aksrules.Stack
	settings := map[string]jsonscan.Value{}
	for _, resource := range arm.Resources(bodies) {
		stack.Add(resource)
		settings[resource.Address] = resource.Values
	}
	var clusters []*cluster
	for _, found := range stack.Clusters() {
		clusters = append(clusters, &cluster{Cluster: found, settings: settings[found.Address], fromSnapshot: true})
	}
	return clusters
}
