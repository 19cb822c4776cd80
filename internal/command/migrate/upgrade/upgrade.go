// Package upgrade makes the rest of a stack's code fit for the provider and the engine that this module needs.
package upgrade

import (
	"fmt"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/result"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// AuthorizedRanges is an argument of the cluster that azurerm 4 moved into a block. The module has an input of that name.
const AuthorizedRanges = "api_server_authorized_ip_ranges"

// Upgrade edits code for one major version of azurerm.
type Upgrade struct {
	*result.Findings
	Major int
	// Environments show which values the variables take.
	Environments []*config.Environment
	// Subscription is set if the stack leaves an azurerm that did not ask for one.
	Subscription *Subscription
	// Converted is the cluster that becomes a call of the module, if any.
	Converted *tfsource.Node
	// Obstacles say where the code, as it was read, fails on the new provider.
	Obstacles []Obstacle

	// readAttributes caches readsAttribute for the module at hand, by type, label and attribute.
	readAttributes map[[3]string]bool
}

// Subscription is the one that the cluster of a module instance is in. Both are empty if no state tells.
type Subscription struct{ Instance, ID string }

func (s Subscription) hint() string {
	if s.Instance == "" {
		return ""
	}
	return fmt.Sprintf(" (%s is in %s)", s.Instance, s.ID)
}

// Trial returns an upgrade whose findings go nowhere else.
func Trial(major int) *Upgrade { return &Upgrade{Findings: &result.Findings{}, Major: major} }

// Run makes all of a module's code fit for the provider and engine that this module needs.
func (u *Upgrade) Run(mod *config.Module) {
	u.readAttributes = nil
	u.migrateRequirements(mod)
	u.migrateProviders(mod)
	u.indexAddressSpaces(mod)
	for _, to := range upgrades {
		if to.number <= u.Major {
			u.reportLostAttributes(mod, to)
			u.migrateResources(mod, to)
		}
	}
}

func (u *Upgrade) likelyValues(mod *config.Module, expr string) []string {
	texts := []string{tfsource.TextOf(tfsource.Constant(expr))}
	for _, env := range u.Environments {
		texts = append(texts, tfsource.TextOf(env.Value(mod, expr)))
	}
	return texts
}

// Obstacle is a line that, as it stands, fails on the new provider or engine.
type Obstacle struct {
	At *tfsource.Node

	reason string
}

func (o Obstacle) String() string { return o.At.Position() + " " + o.reason }

func (u *Upgrade) obstacle(at *tfsource.Node, format string, args ...any) {
	u.Obstacles = append(u.Obstacles, Obstacle{at, fmt.Sprintf(format, args...)})
}
