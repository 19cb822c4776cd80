// Package bare turns a cluster that is written as azurerm resources into a call of the module.
// The table in aksargs says which input takes each argument. The user's expressions and comments
// move as they are, and whatever has no input stays behind as a comment with a to-do.
package bare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// Conversion describes one cluster and the module folder that declares it.
type Conversion struct {
	// Module is that folder, whose files Run edits.
	Module *config.Module
	// Cluster is the resource block, in native syntax.
	Cluster *tfsource.Node
	// Source is the module's address as seen from the folder.
	Source string
	// Uses are the folder's instances in all environments.
	Uses []stack.Use
	// OthersDeployed is set if the code seems to have environments whose states are not at hand.
	OthersDeployed bool
	// LacksAState is set if an environment that was migrated may be deployed, and has no state.
	LacksAState bool
	// Azurerm is the major version of the provider that Source is for.
	Azurerm int
	// FromAzurerm3 is set if the code has run on that provider or an earlier one.
	FromAzurerm3 bool
	// Todo records work that is left for the user, and Note what they should know.
	Todo, Note func(at *tfsource.Node, format string, args ...any)
	// Variable is the stack's VariableFor.
	Variable func(mod *config.Module, call, input, usual string, values map[*stack.Environment]string) (string, bool)

	// name is that of the module call.
	name  string
	pools []*pool
	// after tells what comes after the cluster in the old code.
	after *config.Dependents
	// inlined remembers the results of inlinedLocal.
	inlined map[string]string
	// readWhole is set if other code takes the resource as one value.
	readWhole bool
	// readBacks are the types of the data sources that other code now reads.
	readBacks []string
}

// Run makes the edits, and returns the name of the module call.
func (c *Conversion) Run() (string, error) {
	cluster := c.newResource(aksargs.Cluster, c.Cluster)
	if !cluster.instancesKnown() {
		return "", fmt.Errorf("%s: the instances of %s are not known, and each needs a moved block; give a state that has them with --state or --env", c.Cluster.Position(), cluster.address())
	}
	c.name, c.after, c.inlined = c.freeName(), config.DependentsOf(c.Cluster), map[string]string{}
	c.pools = c.findPools()

	inputs := cluster.clusterInputs()
	if len(c.pools) > 0 {
		inputs = append(inputs, &input{name: "node_pools", expr: c.nodePools(), before: "\n"})
	}
	cluster.waitThrough(inputs)
	lookUps := c.lookUps()
	c.rewriteReferences()
	for _, lookUp := range lookUps {
		lookUp.wait()
	}

	call := fmt.Sprintf("module %q {\n%s}\n", c.name, append(cluster.header(), inputs...).render())
	if c.readWhole {
		call += "\n" + cluster.standIn()
	}
	call += cluster.readBackBlocks() + "\n" + cluster.moves(func(key string) string { return "module." + c.name + key + "." + aksargs.Cluster.Type + ".main" })
	c.Cluster.Replace(formatted(commentsLeftOut(c.Cluster, call) + call))
	for _, p := range c.pools {
		p.block.Replace(formatted(commentsLeftOut(p.block, call) + p.moves(p.newAddress)))
	}
	// The references now lead to the call, which stands where the cluster did.
	c.Module.Calls = append(c.Module.Calls, &config.Call{Block: config.Block{c.Cluster}, Name: c.name, Module: c.Module})
	return c.name, nil
}

// commentsLeftOut returns those that found no place in the call, such as the ones in a lifecycle block.
func commentsLeftOut(block *tfsource.Node, call string) (lines string) {
	for _, comment := range tfsource.CommentsIn(block.Source()) {
		if !strings.Contains(call, strings.TrimSpace(comment)) {
			lines += comment + "\n"
		}
	}
	return lines
}

func (c *Conversion) freeName() string {
	taken := map[string]bool{}
	for _, block := range c.Module.OfType("module") {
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

func formatted(code string) string {
	return strings.TrimSpace(string(hclwrite.Format([]byte(strings.ReplaceAll(code, "\r\n", "\n")))))
}
