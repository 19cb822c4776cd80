// Package bare turns a cluster that is written as azurerm resources into a call of the module.
// The table in aksargs says which input takes each argument. The user's expressions and comments
// move as they are, and whatever has no input stays behind as a comment with a to-do.
package bare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// Conversion describes one cluster and the module folder that declares it.
type Conversion struct {
	// Files are all the files of that folder, which Run edits.
	Files []*tfsource.File
	// Cluster is the resource block, in native syntax.
	Cluster *tfsource.Node
	// Source is the module's address as seen from the folder.
	Source string
	// Deployed are the folder's resources in every state that is at hand.
	Deployed []tfstate.Resource
	// Azurerm5 is set if Source is the module for azurerm 5.
	Azurerm5 bool
	// Todo records work that is left for the user, and Note what they should know.
	Todo, Note func(at *tfsource.Node, format string, args ...any)

	// name is that of the module call.
	name  string
	pools []*pool
	// readWhole is set if other code takes the resource as one value.
	readWhole bool
}

// Run makes the edits, and returns the name of the module call.
func (c *Conversion) Run() (string, error) {
	cluster := c.newResource(aksargs.Cluster, c.Cluster)
	keys, known := cluster.instanceKeys()
	if !known {
		return "", fmt.Errorf("%s: the instances of %s are not known, and each needs a moved block; give the state with --state or --env", c.Cluster.Position(), cluster.address())
	}
	c.name = c.freeName()
	c.pools = c.findPools()

	inputs := cluster.clusterInputs()
	if len(c.pools) > 0 {
		inputs = append(inputs, &input{name: "node_pools", expr: c.nodePools(), before: "\n"})
	}
	c.rewriteReferences()

	call := fmt.Sprintf("module %q {\n%s}\n", c.name, slices.Concat(cluster.header(), inputs, cluster.footer()).render())
	if c.readWhole {
		call += "\n" + cluster.standIn()
	}
	for _, key := range keys {
		call += "\n" + moved(cluster.address()+key, "module."+c.name+key+"."+aksargs.Cluster.Type+".main")
	}
	c.Cluster.Replace(formatted(call))
	for _, p := range c.pools {
		p.block.Replace(formatted(p.moves()))
	}
	return c.name, nil
}

func (c *Conversion) freeName() string {
	taken := map[string]bool{}
	for _, block := range c.blocks("module") {
		taken[strings.Join(block.Labels, "")] = true
	}
	name := c.Cluster.Labels[1]
	if slices.Contains([]string{"main", "this", "default", "example"}, name) {
		name = "aks"
	}
	for taken[name] {
		name += "_cluster"
	}
	return name
}

func (c *Conversion) blocks(blockType string) []*tfsource.Node {
	var blocks []*tfsource.Node
	for _, file := range c.Files {
		blocks = append(blocks, tfsource.OfType(file.Nested(), blockType)...)
	}
	return blocks
}

func moved(from, to string) string { return fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", from, to) }

func formatted(code string) string {
	return strings.TrimSpace(string(hclwrite.Format([]byte(strings.ReplaceAll(code, "\r\n", "\n")))))
}
