package journeys_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/suite"
)

func TestThePackagedCommandExplainsItself(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	user := arrive(t, scratch.Dir(t, map[string]string{"main.tf": `provider "azurerm" {
  features {}
}`}), nil)
	version, err := os.ReadFile(testenv.Path("VERSION"))
	require.NoError(t, err)
	assert.Equal(t, "holdfast version "+string(version), user.run("holdfast --version"))
	assert.Contains(t, user.run("holdfast completion bash"), "__start_holdfast")
	assert.Contains(t, user.run("holdfast __complete check --format m"), "markdown")

	commands := []string{""}
	for i := 0; i < len(commands); i++ {
		help := user.run("holdfast" + commands[i] + " --help")
		assert.Contains(t, help, "Examples:", "holdfast"+commands[i])
		_, listed, _ := strings.Cut(help, "Available Commands:\n")
		listed, _, _ = strings.Cut(listed, "\n\n")
		for _, name := range regexp.MustCompile(`(?m)^  \w+`).FindAllString(listed, -1) {
			if name != "  help" && name != "  completion" {
				commands = append(commands, commands[i]+name[1:])
			}
		}
	}
	assert.Subset(t, commands, []string{" rehearse", " check", " migrate", " adopt", " snapshot", " sim", " key", " keypair ensure"})

	output, code := user.try(`PATH="$HOLDFAST/../unpacked" holdfast rehearse .`)
	assert.Equal(t, 1, code)
	assert.Contains(t, output, "install Terraform")

	user.useMirror(t.TempDir())
	output, code = user.try("holdfast rehearse .")
	assert.Equal(t, 1, code)
	assert.Contains(t, output, "hashicorp/azurerm")
}

func (n newcomer) useMirror(dirs ...string) {
	config := "provider_installation {\n"
	for _, dir := range dirs {
		config += fmt.Sprintf("filesystem_mirror { path = %q }\n", dir)
	}
	n.env["TF_CLI_CONFIG_FILE"] = filepath.Join(scratch.Dir(n.t, map[string]string{"rc": config + "}\n"}), "rc")
}

func TestTheSubmodulesAndThePackagedProviderInstall(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	user := arrive(t, t.TempDir(), nil)
	user.useMirror(testenv.Path(".tools", "providers"), filepath.Join(suite.Dir, "unpacked", "providers"))
	scratch.Write(t, user.dir, map[string]string{
		"provider.tf": "provider \"azurerm\" {\n  features {}\n}\n",
		"key.pub":     string(keycorpus.Read(t, "ok-rfc4716-puttygen.pub")),
		"main.tf": fmt.Sprintf(`
terraform {
  required_providers {
    holdfast = { source = "holdfast-tf/holdfast" }
  }
}
module "key" {
  source     = "git::file://%[1]s//modules/ssh-public-key"
  public_key = file("key.pub")
}
module "vm" {
  source = "git::file://%[1]s//modules/linux-vm"

  name                = "jump"
  location            = "westeurope"
  resource_group_name = "rg-jump"
  network_interface   = { subnet_id = "/subscriptions/0/resourceGroups/rg-jump/providers/Microsoft.Network/virtualNetworks/main/subnets/jump" }
}
output "agree" {
  value = module.key.canonical == provider::holdfast::parse_key(file("key.pub")).canonical
}`, user.env["HOLDFAST"]),
	})
	user.run("terraform init")
	output := user.run(`holdfast sim -- terraform plan -no-color`)
	assert.Contains(t, output, "module.vm.azurerm_linux_virtual_machine.this will be created")
	assert.Regexp(t, `agree += true`, output)
}
