package bare

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// pool is a node pool resource that becomes entries of node_pools.
type pool struct {
	*resource
	inputs inputs
	// keyPrefix keeps the keys of a repeated resource apart from those of the other pools.
	keyPrefix string
	// over is its count or for_each, and prerequisites what the cluster must now wait for in its place.
	over          string
	prerequisites []string
}

// findPools returns the cluster's pools that the module can take over. Any other stays the resource
// that it is, which works as before, and gets a to-do.
func (c *Conversion) findPools() []*pool {
	clusterID := regexp.MustCompile(`^` + regexp.QuoteMeta(strings.Join(c.Cluster.Labels, ".")) + `(\[.*]|\.0)?\.id$`)
	var pools []*pool
	for _, block := range c.Module.OfType("resource") {
		owner := block.Attr("kubernetes_cluster_id")
		if len(block.Labels) != 2 || block.Labels[0] != aksargs.Pool.Type || owner == nil || !clusterID.MatchString(c.Module.Plain(owner.Expr())) {
			continue
		}
		p := &pool{resource: c.newResource(aksargs.Pool, block)}
		if obstacle := p.convert(); obstacle != "" {
			c.Todo(block, "%s stays a resource of its own, which the module does not guard. %s", p.address(), obstacle)
		} else {
			pools = append(pools, p)
		}
	}
	for _, p := range pools {
		if len(pools) > 1 || p.block.Attr("count") != nil {
			p.keyPrefix = p.block.Labels[1] + "_"
		}
	}
	return pools
}

// convert works out the pool's inputs, or says what is in the way.
func (p *pool) convert() (obstacle string) {
	repeated := p.newResource(aksargs.Cluster, p.Cluster).repetition()
	switch {
	case p.block.File.IsJSON():
		return "It is written in JSON."
	case repeated != nil && !isZeroOrOne(repeated.Expr()):
		return "Its cluster is repeated, so only you can say which instance it belongs to."
	case !p.instancesKnown():
		return "Its instances are not known without --state or --env."
	case p.block.Attr("provider").Expr() != p.Cluster.Attr("provider").Expr():
		return "It has another provider configuration than its cluster."
	}
	for _, waitsFor := range (config.Block{p.block}).DependsOn() {
		switch {
		case p.isClusterOrPool(waitsFor):
		case p.leadsToCluster(waitsFor) != "":
			return fmt.Sprintf("It depends on %s, which comes after the cluster, and an entry of node_pools cannot.", waitsFor)
		default:
			p.prerequisites = append(p.prerequisites, waitsFor)
		}
	}
	if read := p.unavailableAttribute(); read != "" {
		return fmt.Sprintf("Other code reads %s, and the module has no output for that.", read)
	}

	p.inputs = grouped(p.applyIgnoreChanges(p.translate(p.block, "")))
	repetition := &input{name: "count or for_each", expr: p.repetition().Expr()}
	for _, one := range append(inputs{repetition}, p.inputs...) {
		if one.off {
			continue
		}
		one.expr = p.inlineClusterArguments(one.expr)
		if through := p.leadsToCluster(one.expr); through != "" {
			return fmt.Sprintf("Its %s comes from the cluster, through %s, and as an input of the module it would make a cycle.", one.name, through)
		}
	}
	p.over = repetition.expr
	if len(p.inexpressible) > 0 {
		return p.inexpressible[0]
	}
	p.keepAsDeployed()
	return ""
}

// createsFirst also holds if the provider's major version changes, for the reason at [stack.OutdatedAttributes].
func (p *pool) createsFirst() bool {
	isOutdated := func(one tfstate.Resource) bool { return len(stack.OutdatedAttributes(one, p.Azurerm)) > 0 }
	return p.lifecycleSetting("create_before_destroy").Expr() == "true" || p.FromAzurerm3 || slices.ContainsFunc(p.deployedInstances(), isOutdated)
}

// keepAsDeployed writes what the module would otherwise choose differently from azurerm.
func (p *pool) keepAsDeployed() {
	p.leaveCountToTheAutoscaler(p.inputs, "node_count")
	if scaled := p.inputs.expr("auto_scaling_enabled"); scaled != "true" && p.inputs.get("node_count") == nil {
		p.keepSize(scaled)
	}
	if surge, _ := p.deployed("upgrade_settings.0.max_surge"); surge != "" {
		p.inputs = p.inputs.with("upgrade_settings", "{ max_surge = "+tfsource.Quote(surge)+" }")
	}
	p.inputs = p.inputs.with("vm_size", "null")
	p.inputs = append(p.inputs, &input{name: "exact_name", expr: "true", before: "\n"})
	p.inputs = p.inputs.with("create_before_destroy", fmt.Sprint(p.createsFirst()))
}

// keepSize covers a count that azurerm left as it found it. The module needs one, and a guess would
// scale the pool.
func (p *pool) keepSize(scaled string) {
	fixed := slices.DeleteFunc(p.deployedInstances(), func(one tfstate.Resource) bool {
		return one.Text("auto_scaling_enabled") == "true" || one.Text("enable_auto_scaling") == "true"
	})
	switch count, agreed := common(fixed, "node_count"); {
	case len(fixed) > 0 && !agreed || !p.hasState() && !p.isAlwaysAutoscaled(""):
		p.Todo(p.Cluster, "%s sets no node_count, and no state shows one size for it. Set node_count in node_pools to the size that is deployed.", p.address())
	case isConstant(scaled):
		p.inputs = p.inputs.with("node_count", cmp.Or(count, "0"))
	default:
		p.inputs = p.inputs.with("node_count", tfsource.Operand(scaled)+" == true ? null : "+cmp.Or(count, "0"))
	}
}

// nodePools is the value of the module's input.
func (c *Conversion) nodePools() string {
	var single inputs
	var maps []string
	for _, p := range c.pools {
		if p.repetition() == nil {
			single = single.with(p.block.Labels[1], p.inputs.object())
		} else {
			maps = append(maps, p.repeated())
		}
	}
	if len(single) > 0 {
		maps = slices.Insert(maps, 0, single.object())
	}
	if len(maps) == 1 {
		return maps[0]
	}
	return "merge(\n" + strings.Join(maps, ",\n") + ",\n)"
}

// repeated turns the pool's count or for_each into a for expression.
func (p *pool) repeated() string {
	over, entry := p.over, p.inputs.object()
	if p.repetition().Name == "count" {
		entry = renameAttributes(entry, "count", map[string]string{"index": "pool_index"})
		return fmt.Sprintf("{\nfor pool_index in range(%s) : \"%s${pool_index}\" => %s\n}", tfsource.Argument(over), p.keyPrefix, entry)
	}
	key := "pool_key"
	if p.keyPrefix != "" {
		key = `"` + p.keyPrefix + `${pool_key}"`
	}
	entry = renameAttributes(entry, "each", map[string]string{"key": "pool_key", "value": "pool"})
	return fmt.Sprintf("{\nfor pool_key, pool in %s : %s => %s\n}", tfsource.Operand(over), key, entry)
}

// key is the entry of node_pools for an instance, given its index as code spells it, or "".
func (p *pool) key(index string) string {
	if index == "" {
		return tfsource.Quote(p.block.Labels[1])
	}
	index = strings.Trim(index, ".[]")
	switch {
	case p.keyPrefix == "":
		return index
	case isConstant(index):
		return tfsource.Quote(p.keyPrefix + cmp.Or(constantText(index), index))
	}
	return `"` + p.keyPrefix + "${" + index + `}"`
}

// call is the module instance that holds the pools.
func (p *pool) call() string {
	if p.Cluster.Attr("count") != nil {
		return "module." + p.name + "[0]"
	}
	return "module." + p.name
}

func (p *pool) newAddress(index string) string {
	name := "node_pool_create_after_destroy"
	if p.createsFirst() {
		name = "node_pool_create_before_destroy"
	}
	return fmt.Sprintf("%s.%s.%s[%s]", p.call(), aksargs.Pool.Type, name, p.key(index))
}
