// Package linuxvm proves modules/linux-vm with the real azurerm provider on the simulator. Many
// VMs share each plan, because starting the provider costs more than planning one.
package linuxvm

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
)

// inputs are a module call's arguments, each as HCL.
type inputs map[string]string

func (in inputs) with(changes inputs) inputs {
	merged := maps.Clone(in)
	maps.Copy(merged, changes)
	return merged
}

// calls writes one module call for each name, in the group "rg" unless the inputs say otherwise.
func calls(vms map[string]inputs) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(vms)) {
		call := inputs{
			"source": fmt.Sprintf("%q", testenv.Path("modules", "linux-vm")), "name": fmt.Sprintf("%q", name),
			"resource_group_name": `"rg"`, "location": `"westeurope"`,
		}.with(vms[name])
		fmt.Fprintf(&text, "module %q {\n", name)
		for _, argument := range slices.Sorted(maps.Keys(call)) {
			fmt.Fprintf(&text, "  %s = %s\n", argument, call[argument])
		}
		text.WriteString("}\n")
	}
	return text.String()
}

func machine(name string) string { return "module." + name + ".azurerm_linux_virtual_machine.this" }

// keys spells corpus files as a list of what filebase64 returns.
func keys(t *testing.T, files ...string) string {
	var list []string
	for _, file := range files {
		list = append(list, `"`+base64.StdEncoding.EncodeToString(keycorpus.Read(t, file))+`"`)
	}
	return "[" + strings.Join(list, ", ") + "]"
}

const provider = `
provider "azurerm" {
  features {}
}
`

func network(group string) string {
	return fmt.Sprintf(`
resource "azurerm_resource_group" "main" {
  name     = %q
  location = "westeurope"
}

resource "azurerm_virtual_network" "main" {
  name                = "net"
  resource_group_name = azurerm_resource_group.main.name
  location            = azurerm_resource_group.main.location
  address_space       = ["10.0.0.0/16"]
}

resource "azurerm_subnet" "main" {
  name                 = "jump"
  resource_group_name  = azurerm_resource_group.main.name
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.0.0.0/24"]
}
`, group)
}

func newStack(t *testing.T, azure *holdfasttest.Azure, engine, surroundings string, vms map[string]inputs) *holdfasttest.Stack {
	return holdfasttest.NewStack(t, azure, "", holdfasttest.Options{
		Engine: testenv.Tool(t, engine),
		Files:  map[string]string{"main.tf": provider + surroundings, "vms.tf": calls(vms)},
	})
}

// subjects returns the first word of each message, which is the input that it is about.
func subjects(plan *holdfasttest.Plan) []string {
	var words []string
	for _, message := range plan.Messages {
		words = append(words, strings.Fields(message)[0])
	}
	return words
}
