package stack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/pick"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/retired"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/upgrade"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// DetectReleases gives each call of the retired module its Release, from the most to the least certain clue.
func (s *Stack) DetectReleases() {
	installed, byProvider := s.Installed(), retired.EveryRelease
	for _, constraint := range upgrade.AzurermConstraints(s.Root) {
		byProvider.Narrow(retired.ReleaseOfProvider(constraint))
	}
	for _, c := range s.Retired {
		byState, tooOld := retired.EveryRelease, false
		if len(c.Clusters) > 0 {
			byState = retired.ReleaseOfState(func(address string) bool { return len(c.Clusters[0].Resources[address]) > 0 })
		}
		if c.Release, tooOld = retired.ReleaseOfCall(c.Block, c.Origin, byState); tooOld {
			s.Todo(c.At(), "This call used release %s, and only 4 to 11 are translated. Compare its inputs with the module's reference.", retired.MajorsAllowedBy(c.Text("version")))
		}
		key := c.Paths[0].Key()
		c.Release.Narrow(retired.MajorsAllowedBy(pick.First(installed, func(entry config.Installed) bool { return entry.Key == key }).Version))
		if !c.Origin.V4 {
			c.Release.Narrow(byProvider)
		}
	}
}

// LeavesOldAzurerm reports whether the call is sure to have run on azurerm 3 or earlier.
func (c *Call) LeavesOldAzurerm() bool { return c.Release.Within(4, 10) && !c.Origin.V4 }

// Lifted returns the calls of this module that move from azurerm 4 to 5.
func (s *Stack) Lifted() []*Call {
	return pick.All(s.Migrated, func(c *Call) bool { return c.Folder == "" && s.Target.Azurerm > 4 })
}

// KeepMajor lets a later run do without --azurerm, and refuses a way back that is not offered.
func (s *Stack) KeepMajor(asked int) error {
	switch onFive := pick.First(s.Migrated, func(c *Call) bool { return c.Folder != "" }); {
	case onFive != nil && asked == 4:
		return fmt.Errorf("%s: this call is on azurerm 5 already, and migrate does not move back; leave out --azurerm", onFive.At().Position())
	case onFive != nil:
		s.Target.Azurerm = 5
	}
	return nil
}

// ChangesCalls reports whether this run moves any call, and with it the provider.
func (s *Stack) ChangesCalls() bool { return len(s.Retired)+len(s.Lifted()) > 0 || s.Converted != nil }

// ChangesMajor reports whether this run may move the stack to another major version of azurerm.
func (s *Stack) ChangesMajor() bool {
	return s.ChangesCalls() && s.Target.Azurerm > 4 || s.Converted != nil && !s.rulesOut("0.0", "4.0") ||
		slices.ContainsFunc(s.Retired, func(c *Call) bool { return c.Release.MayBe(4, 10) && !c.Origin.V4 })
}

// LeavesOldAzurerm reports whether the stack is sure to have run on azurerm 3 or earlier.
func (s *Stack) LeavesOldAzurerm() bool {
	return slices.ContainsFunc(s.Retired, (*Call).LeavesOldAzurerm) || s.rulesOut("4.0", "99.0")
}

// rulesOut reports whether the lock file or a constraint excludes a range of azurerm's versions.
func (s *Stack) rulesOut(lowest, limit string) bool {
	var constraints []string
	for _, mod := range s.Modules {
		constraints = append(constraints, upgrade.AzurermConstraints(mod)...)
	}
	if lock, err := s.Files.Peek(s.Files.Path(".terraform.lock.hcl")); err == nil {
		for _, provider := range lock.Blocks("provider", 1) {
			if locked, isText := provider.Attr("version").Text(); isText && strings.HasSuffix(provider.Labels[0], "/hashicorp/azurerm") {
				constraints = append(constraints, locked)
			}
		}
	}
	return slices.ContainsFunc(constraints, func(constraint string) bool { return !tfsource.AllowsSome(constraint, lowest, limit) })
}

// Upgrade returns that of the stack's other code. Its findings are the stack's.
func (s *Stack) Upgrade() *upgrade.Upgrade {
	return &upgrade.Upgrade{Findings: s.Findings, Major: s.Target.Azurerm, Environments: s.allEnvironments(), Subscription: s.Subscription(), Converted: s.Converted}
}

// Subscription is nil unless the stack LeavesOldAzurerm.
func (s *Stack) Subscription() *upgrade.Subscription {
	if !s.LeavesOldAzurerm() {
		return nil
	}
	for _, c := range s.Retired {
		for _, k := range c.Clusters {
			if parts := strings.Split(k.Text("id"), "/"); len(parts) > 2 {
				return &upgrade.Subscription{Instance: k.Module, ID: parts[2]}
			}
		}
	}
	return &upgrade.Subscription{}
}
