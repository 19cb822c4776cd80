package migrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
)

// need is the range of versions that this module requires, and the constraint written in the
// place of one that excludes it. A test holds these to versions.tf.
type need struct{ lowest, limit, constraint string }

var (
	engineNeed    = need{"1.9", "2.0", ">= 1.9"}
	providerNeeds = map[string]need{
		"azurerm": {"4.74", "5.0", "~> 4.74"},
		"tls":     {"3.1", "99.0", ">= 3.1"},
		"time":    {"0.14", "99.0", ">= 0.14"},
	}
)

// requirement is a version constraint on a provider.
type requirement struct {
	provider, constraint string
	attr                 *tfsource.Node
	// value is the constraint's place in the attribute's expression.
	value hclsyntax.Expression
}

// requirements reads required_providers in both its forms, and version in a provider block.
func (mod *module) requirements() []requirement {
	var found []requirement
	add := func(provider string, attr *tfsource.Node, value hclsyntax.Expression) {
		if constraint := textOf(tfsource.Constant(tfsource.Slice(attr.Expr(), value))); constraint != "" {
			found = append(found, requirement{provider, constraint, attr, value})
		}
	}
	for _, block := range mod.blocks() {
		if attr := block.Attr("version"); block.Name == "provider" && len(block.Labels) == 1 && attr != nil {
			add(block.Labels[0], attr, tfsource.Syntax(attr.Expr()))
		}
		for _, required := range tfsource.OfType(block.Nested(), "required_providers") {
			for _, attr := range required.Attrs() {
				object, ok := tfsource.Syntax(attr.Expr()).(*hclsyntax.ObjectConsExpr)
				if !ok {
					add(attr.Name, attr, tfsource.Syntax(attr.Expr()))
				} else if item := itemOf(object, "version"); item != nil {
					add(providerType(attr, object), attr, item.ValueExpr)
				}
			}
		}
	}
	return found
}

// providerType sees through a local name such as azure = { source = "hashicorp/azurerm" }.
func providerType(attr *tfsource.Node, object *hclsyntax.ObjectConsExpr) string {
	if item := itemOf(object, "source"); item != nil {
		source := textOf(tfsource.Constant(tfsource.Slice(attr.Expr(), item.ValueExpr)))
		return strings.ToLower(source[strings.LastIndex(source, "/")+1:])
	}
	return attr.Name
}

func (n need) metBy(constraint string) bool { return allowsSome(constraint, n.lowest, n.limit) }

func (m *Migration) migrateRequirements(mod *module) {
	for _, required := range mod.requirements() {
		if need, ok := providerNeeds[required.provider]; ok && !need.metBy(required.constraint) {
			edit := tfsource.Replace(required.value.Range(), tfsource.Quote(need.constraint))
			required.attr.SetExpr(tfsource.Splice(required.attr.Expr(), []tfsource.Edit{edit}))
		}
	}
	for _, settings := range tfsource.OfType(mod.blocks(), "terraform") {
		if constraint := (merged{settings}).text("required_version"); constraint != "" && !engineNeed.metBy(constraint) {
			attr := settings.Attr("required_version")
			attr.SetExpr(tfsource.Quote(engineNeed.constraint))
			m.note(attr, "The module needs Terraform 1.9 or OpenTofu 1.11. Upgrade the engine wherever this stack runs.")
		}
	}
}

// goneProviderArguments did nothing, or nothing that azurerm 4 still offers.
var goneProviderArguments = []string{"skip_credentials_validation", "use_msal"}

func (m *Migration) migrateProviders(mod *module) {
	for _, block := range tfsource.OfType(mod.blocks(), "provider") {
		if !slices.Equal(block.Labels, []string{"azurerm"}) {
			continue
		}
		provider := merged{block}
		provider.remove(goneProviderArguments...)
		for _, features := range tfsource.OfType(block.Nested(), "features") {
			for _, network := range tfsource.OfType(features.Nested(), "network") {
				network.Remove()
			}
		}
		if skip := block.Attr("skip_provider_registration"); skip != nil {
			if isEmpty(tfsource.Constant(skip.Expr())) || provider.has("resource_provider_registrations") {
				skip.Remove()
			} else {
				skip.Rename("resource_provider_registrations")
				skip.SetExpr(choose(skip.Expr(), `"none"`, `"legacy"`))
			}
		}
		if attr := block.Attr("metadata_url"); attr != nil {
			m.todo(attr, "azurerm 4 has no metadata_url. Set metadata_host to the host name alone.")
		}
		if strings.HasPrefix(strings.ToLower(provider.text("environment")), "german") {
			m.todo(provider.atAttr("environment"), "azurerm 4 has no German cloud, which closed. Delete environment.")
		}
		// The id is not written into the block, where it would overrule every other environment's.
		if !provider.has("subscription_id") && len(block.Nested()) > 0 && slices.ContainsFunc(m.stack.retired, (*call).leavesOldAzurerm) {
			m.note(provider.at(), "Give azurerm 4 the subscription, in subscription_id or ARM_SUBSCRIPTION_ID%s. Without one it fails, or takes the Azure CLI's default.", m.subscriptionHint())
		}
	}
}

func (c *call) leavesOldAzurerm() bool { return c.release.within(4, 10) && !c.origin.v4 }

func (m *Migration) subscriptionHint() string {
	for _, c := range m.stack.retired {
		for _, k := range c.clusters {
			if parts := strings.Split(k.Text("id"), "/"); len(parts) > 2 {
				return fmt.Sprintf(" (%s is in %s)", k.address, parts[2])
			}
		}
	}
	return ""
}
