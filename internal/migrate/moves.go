package migrate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// moves reports whether the module has a moved block for that address already.
func (mod *module) moves(from string) bool {
	return slices.ContainsFunc(tfsource.OfType(mod.blocks(), "moved"), func(block *tfsource.Node) bool {
		return merged{block}.expr("from") == from || merged{block}.text("from") == from
	})
}

// move goes in the root module, the only one that can name every instance.
func (m *Migration) move(resource tfstate.Resource, to string) {
	if !m.stack.root.moves(resource.Address) {
		m.stack.generate(m.stack.root, fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", resource.Address, to))
	}
}

var notInLabel = regexp.MustCompile(`[^A-Za-z0-9]+`)

// takeOver makes a resource of the retired module a resource of the root module, as it is.
func (m *Migration) takeOver(k *cluster, resource tfstate.Resource, reason, body string) {
	if m.stack.root.moves(resource.Address) {
		return
	}
	name := strings.ReplaceAll(k.address, "module.", "")
	if key := resource.Key(); strings.HasPrefix(key, "/") {
		name += key[strings.LastIndex(key, "/"):]
	}
	label := m.freeLabel(resource.Type, strings.Trim(notInLabel.ReplaceAllString(name, "_"), "_"))
	provider := "azurerm"
	for s := k.scope; s != nil; s = s.parent {
		provider = s.call.provider(provider)
	}
	if provider != "azurerm" {
		body = "provider = " + provider + "\n\n" + body
	}
	m.stack.generate(m.stack.root, fmt.Sprintf("# %s\nresource %q %q {\n%s}\n", reason, resource.Type, label, body))
	m.move(resource, resource.Type+"."+label)
}

func (m *Migration) freeLabel(resourceType, wanted string) string {
	taken := func(label string) bool {
		return slices.Contains(m.takenOver, resourceType+"."+label) ||
			slices.ContainsFunc(m.stack.root.blocks(), func(block *tfsource.Node) bool { return slices.Equal(block.Labels, []string{resourceType, label}) })
	}
	label := wanted
	for n := 2; taken(label); n++ {
		label = fmt.Sprintf("%s_%d", wanted, n)
	}
	m.takenOver = append(m.takenOver, resourceType+"."+label)
	return label
}

// arguments copies named strings from the state. No caller names a secret.
func arguments(resource tfstate.Resource, prefix string, names ...string) string {
	var code strings.Builder
	for _, name := range names {
		fmt.Fprintf(&code, "%s = %s\n", name, tfsource.Quote(resource.Text(prefix+name)))
	}
	return code.String()
}
