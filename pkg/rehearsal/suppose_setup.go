package rehearsal

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/runner"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/standin"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

// unknownRole matches the simulator's answer for a role that is not among the common built-in ones.
var unknownRole = regexp.MustCompile(`roleDefinitions(?:\?\$filter=roleName eq '(.+?)'|/([0-9a-fA-F-]{36}))\. `)

// supposeRoles puts in the roles that these errors miss, and reports whether there were any. Azure
// has hundreds, and any subscription may add its own.
func (s *stack) supposeRoles(errs []runner.Diagnostic) bool {
	added := false
	for _, d := range errs {
		match := unknownRole.FindStringSubmatch(d.Summary + " " + d.Detail)
		if match == nil {
			continue
		}
		name, guid := cmp.Or(match[1], match[2]), cmp.Or(match[2], standin.GUID(match[1]))
		id := "/subscriptions/" + s.azure.SubscriptionID() + "/providers/Microsoft.Authorization/roleDefinitions/" + guid
		role := armsim.Object{}
		role.Set("properties", map[string]any{"roleName": name, "type": "BuiltInRole", "assignableScopes": []string{"/"}, "permissions": []string{}})
		if !slices.ContainsFunc(s.standIns, func(other StandIn) bool { return other.Address == id }) && s.azure.Put(id, role) == nil {
			added, s.standIns = true, append(s.standIns, StandIn{
				Address: id, Source: sandbox.MadeUp, Why: "the simulator does not know the role " + strconv.Quote(name) + ", so it is taken to exist",
			})
		}
	}
	return added
}

const providerBlockFile = "holdfast--provider.tf"

// lacksProviderBlock recognises a module that is meant to be called from a stack.
func (s *stack) lacksProviderBlock(errs []runner.Diagnostic) bool {
	return !s.takenForModule() && s.unit == nil && slices.ContainsFunc(errs, func(d runner.Diagnostic) bool {
		return strings.Contains(squeeze(d.Detail), `/azurerm" requires explicit configuration`)
	})
}

func (s *stack) takenForModule() bool {
	_, absent := os.Stat(filepath.Join(s.sandbox.Copy.Dir, providerBlockFile))
	return absent == nil
}

func (s *stack) supposeProviderBlock() error {
	s.standIns = append(s.standIns, StandIn{
		Address: `provider "azurerm"`, Source: sandbox.MadeUp,
		Why: "the folder has no such block, so it is taken for a module whose caller has one; as a stack of its own it needs one",
	})
	return s.sandbox.Copy.Write(providerBlockFile, []byte("provider \"azurerm\" {\n  features {}\n}\n"))
}
