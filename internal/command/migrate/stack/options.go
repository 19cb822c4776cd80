package stack

import (
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// Options name the stack and the module that it moves to.
type Options struct {
	// Dir is the root module, a Terragrunt unit, or a folder that holds units.
	Dir string
	// Source is the new source address. A relative path may start at the working folder or at Dir.
	Source string
	// State is the stack's state. If it is nil, Dir's own terraform.tfstate serves, unless the
	// stack has a backend or workspaces.
	State *tfstate.State
	// VarFiles go with State, as in a Deployment.
	VarFiles []string
	// Environments take the place of State and VarFiles, for code that is deployed several times.
	Environments []Deployment
	// Snapshots show what the states do not. A cluster is found in them by its id.
	Snapshots []*armsim.Snapshot
	// Azurerm is the provider's major version, 4 or 5. If it is 0, the source or the stack tells.
	Azurerm int
	// Resource is the address of a cluster that is written as a resource, and is to become a call.
	Resource string

	// InTree is set for a local module that Terragrunt units run.
	InTree bool
	// IgnoreStates gives the migration that follows from the code alone.
	IgnoreStates bool
}
