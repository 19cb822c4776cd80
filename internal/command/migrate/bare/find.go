package bare

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// writtenCluster is a cluster that the stack writes as a resource.
type writtenCluster struct {
	Module *config.Module
	block  *tfsource.Node
	// prefixes are the addresses of the calls that lead to its module, each with a dot at its end.
	prefixes []string
}

func (b writtenCluster) localAddress() string { return strings.Join(b.block.Labels, ".") }

// prefixesOf returns what goes before the address of a resource in the module.
func prefixesOf(s *stack.Stack, mod *config.Module) []string {
	if mod == s.Root {
		return []string{""}
	}
	var prefixes []string
	for _, c := range mod.Callers {
		for _, path := range c.Paths {
			prefixes = append(prefixes, path.Address()+".")
		}
	}
	return prefixes
}

// First returns the address of the first cluster that the stack writes as a resource, or "".
func First(s *stack.Stack) string {
	if found := clustersOf(s); len(found) > 0 {
		return found[0].prefixes[0] + found[0].localAddress()
	}
	return ""
}

func clustersOf(s *stack.Stack) []writtenCluster {
	var found []writtenCluster
	for _, mod := range s.Modules {
		prefixes := prefixesOf(s, mod)
		for _, block := range mod.Blocks() {
			if config.KindOf(block) == stack.ClusterType && len(prefixes) > 0 && !config.IsOverride(block.File) {
				found = append(found, writtenCluster{mod, block, prefixes})
			}
		}
	}
	return found
}

// Find returns the conversion of the cluster at an address, or nil if none is wanted or
// it was made before.
func Find(s *stack.Stack, wanted string) (*Conversion, error) {
	if wanted == "" {
		return nil, nil
	}
	wanted = tfsource.WithoutIndexes(wanted)
	var others []string
	for _, b := range clustersOf(s) {
		for _, prefix := range b.prefixes {
			if prefix+b.localAddress() == wanted {
				return conversionOf(s, b)
			}
			others = append(others, prefix+b.localAddress())
		}
	}
	for _, mod := range s.Modules {
		for _, moved := range mod.OfType("moved") {
			from := strings.Join(moved.Attr("from").Address(), ".")
			if slices.ContainsFunc(prefixesOf(s, mod), func(prefix string) bool { return prefix+from == wanted }) && strings.HasPrefix(from, stack.ClusterType+".") {
				return nil, nil
			}
		}
	}
	if len(others) == 0 {
		return nil, fmt.Errorf("--resource is %q, but the stack and its local modules have no %s resource; name the folder that holds it", wanted, stack.ClusterType)
	}
	return nil, fmt.Errorf("--resource is %q, which is not a cluster of this stack; choose from %s", wanted, strings.Join(others, ", "))
}

func conversionOf(s *stack.Stack, b writtenCluster) (*Conversion, error) {
	if b.block.File.IsJSON() {
		return nil, fmt.Errorf("%s: %s is written in JSON, which --resource does not convert; use holdfast adopt to write the call from the deployed cluster", b.block.Position(), b.localAddress())
	}
	for _, block := range b.Module.Blocks() {
		if config.IsOverride(block.File) && (slices.Equal(block.Labels, b.block.Labels) || config.KindOf(block) == stack.PoolType) {
			return nil, fmt.Errorf("%s overrides %s; move its arguments into the resource, and run migrate again", block.Position(), strings.Join(block.Labels, "."))
		}
	}
	s.Converted = b.block
	return &Conversion{
		Module: b.Module, Cluster: b.block, Source: s.Target.From(b.Module.Dir), Azurerm: s.Target.Azurerm, FromAzurerm3: s.LeavesOldAzurerm(),
		Uses: s.UsesOf(b.Module, b.block.Labels[1]), OthersDeployed: s.OthersDeployed(), LacksAState: s.LacksAState(),
		Todo: s.Todo, Note: s.Note, Variable: s.VariableFor,
	}, nil
}

// Convert comes after the provider's renames, so that it sees today's argument names.
// leftOld is set if those have taken the stack off azurerm 3.
func Convert(s *stack.Stack, conversion *Conversion, leftOld bool) error {
	if noteOtherClusters(s, conversion, leftOld); conversion == nil {
		return nil
	}
	name, err := conversion.Run()
	if err != nil {
		return err
	}
	for _, p := range conversion.pools {
		s.Folded = append(s.Folded, p.block)
	}
	s.Note(conversion.Cluster, "%s becomes module.%s. The first plan moves it, and adds the module's records, which exist only in the state.", strings.Join(conversion.Cluster.Labels, "."), name)
	if !conversion.hasState() {
		s.Remark("No state that was read has the cluster, so what Azure chose for it is not known. Pass --state before you use --write.")
	}
	return nil
}

var successorSource = regexp.MustCompile(`(?i)\bavm-res-containerservice-managedcluster\b`)

// noteOtherClusters tells the way here from a cluster that this run leaves alone.
func noteOtherClusters(s *stack.Stack, converted *Conversion, leftOld bool) {
	for _, b := range clustersOf(s) {
		switch address := b.prefixes[0] + b.localAddress(); {
		case converted != nil && b.block == converted.Cluster:
		case leftOld:
			s.RecurringTodo(b.block, "This cluster is written as a resource, and azurerm 4's defaults would change it, its node OS channel among them. "+
				"To keep it as it is, run migrate again with --resource %s and the same state.", address)
		default:
			s.Note(b.block, "This cluster is written as a resource. To turn it and its pools into a call of the module, run migrate with --resource %s.", address)
		}
	}
	for _, mod := range s.Modules {
		for _, c := range mod.Calls {
			if successorSource.MatchString(c.Text("source")) {
				s.Note(c.At(), "module.%s calls the Azure Verified Module for AKS, which migrate does not translate. Run holdfast adopt with the cluster's id to write a call that imports it, "+
					"and replace this call with a removed block that has destroy = false.", c.Name)
			}
		}
	}
}
