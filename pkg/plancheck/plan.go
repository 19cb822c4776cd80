// Package plancheck judges a Terraform or OpenTofu plan: what it destroys or rebuilds, why, and
// the edit that avoids it.
//
// Call [Read] on the output of `terraform show -json`, then [Check]. Nothing that the package
// returns holds a value that the plan marks sensitive, or a private key.
//
// What later releases keep is [Read], [Check], and the reading of a [Plan] and a [Report]. The rest
// serves Holdfast's own commands, and may change.
package plancheck

import (
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/jsonscan"
)

const (
	clusterType        = aksrules.ClusterType
	poolType           = aksrules.PoolType
	roleAssignmentType = aksrules.RoleAssignmentType
)

type value = jsonscan.Value

// Action is what a plan does to one resource instance.
type Action string

// The actions. Forget also stands for a new object whose predecessor is forgotten, not deleted.
const (
	NoOp     Action = "no-op"
	Create   Action = "create"
	ReadData Action = "read"
	Update   Action = "update"
	Replace  Action = "replace"
	Delete   Action = "delete"
	Forget   Action = "forget"
)

// Change is the plan's entry for one resource instance.
type Change struct {
	Address string `json:"address"`
	Type    string `json:"type"`
	Action  Action `json:"action"`
	// MovedFrom is the previous address, if a moved block applies.
	MovedFrom string `json:"moved_from,omitempty"`
	Imported  bool   `json:"imported,omitempty"`
}

// Plan is as much of a plan as the rules need.
type Plan struct {
	// EngineVersion is the version of Terraform or OpenTofu that made the plan.
	EngineVersion string

	resources  []*resource
	conditions []condition
	config     *module
	secrets    secrets
	errored    bool
	coverage   coverage
	// read holds the data sources that were read during the plan, of the types that rules look at.
	read []aksrules.Resource
	// lookedUp holds those of azapi and of clusters, and invoked azapi's action blocks that the apply runs.
	lookedUp, invoked []*resource
	// locks are the management locks in the prior state.
	locks []lock
	// drifted gives what the state held, before the refresh, for a resource that was changed elsewhere.
	drifted   map[string]value
	providers value
	// variables are those of the root module.
	variables          map[string]value
	relevantAttributes value
}

// resource is a Change with its values. They are dropped where no rule will look at them.
type resource struct {
	Change
	module string // the module instance's address
	name   string
	reason string // the engine's action_reason
	id     string // of the deployed object, in lower case
	data   bool
	// createsFirst is set for a replacement that creates the new object before it deletes the old.
	createsFirst bool
	deposed      string

	before, after                   value
	unknown                         value
	beforeSensitive, afterSensitive value
	replacePaths                    value
	// twin is set if the values are translated from an azapi body.
	twin *twin
}

func (r *resource) destroyed() bool { return r.Action == Delete || r.Action == Replace }

// Changes lists what the plan creates, updates, replaces, deletes, forgets, moves, imports or
// leaves to be read during the apply, in the plan's order.
func (p *Plan) Changes() []Change {
	var changes []Change
	for _, r := range p.resources {
		if r.Action != NoOp || r.MovedFrom != "" || r.Imported {
			changes = append(changes, r.Change)
		}
	}
	return changes
}

// Change returns the entry for an address, unchanged resources included.
func (p *Plan) Change(address string) (Change, bool) {
	i := slices.IndexFunc(p.resources, func(r *resource) bool { return r.Address == address && r.deposed == "" })
	if i < 0 {
		return Change{}, false
	}
	return p.resources[i].Change, true
}

// Stopped reports whether a precondition, postcondition or variable validation stopped the plan.
// Such a plan lacks the changes that depend on the stopped object, and cannot be applied.
func (p *Plan) Stopped() bool { return slices.ContainsFunc(p.conditions, condition.stops) }

// Summary counts a plan's changes. A replacement counts once, as such.
type Summary struct {
	Create  int `json:"create"`
	Update  int `json:"update"`
	Replace int `json:"replace"`
	Delete  int `json:"delete"`
	Forget  int `json:"forget"`
	Move    int `json:"move"`
	Import  int `json:"import"`
	// Records counts the records of the Holdfast modules that change or move. The others leave them out.
	Records int `json:"records"`
}

// Summary counts the plan's changes, also those to the user's own resources that hold nothing.
func (p *Plan) Summary() Summary {
	var summary Summary
	counters := map[Action]*int{
		Create: &summary.Create, Update: &summary.Update, Replace: &summary.Replace,
		Delete: &summary.Delete, Forget: &summary.Forget,
	}
	own := p.ownModules()
	for _, r := range p.resources {
		if r.isRecord(own) {
			if r.Action != NoOp || r.MovedFrom != "" {
				summary.Records++
			}
			continue
		}
		if counter := counters[r.Action]; counter != nil && !r.data {
			*counter++
		}
		if r.MovedFrom != "" {
			summary.Move++
		}
		if r.Imported {
			summary.Import++
		}
	}
	return summary
}
