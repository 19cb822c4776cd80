package linuxvm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

const computeID = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg/providers/Microsoft.Compute/"

func TestDeployedVMs(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	generated := inputs{"network_interface": "{ subnet_id = azurerm_subnet.main.id }"}
	supplied := inputs{
		"network_interface": "{ subnet_id = azurerm_subnet.main.id, public_ip_enabled = true }",
		"public_keys":       keys(t, "ok-plain-rsa3072.pub", "ok-plain-ed25519.pub"),
		"custom_data":       `base64encode("#cloud-config\npackages: [jq]\n")`,
		"zone":              `"1"`,
	}
	base := newStack(t, holdfasttest.StartAzure(t), "terraform", network("rg")+`
output "generated" {
  value = module.generated.generated_public_ssh_key
}
`, map[string]inputs{"generated": generated, "supplied": supplied})
	base.Apply()
	generatedKey := base.Output("generated")

	variant := func(name string, generatedChanges, suppliedChanges inputs, test func(*testing.T, *holdfasttest.Stack)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stack := base.Fork(t)
			stack.WriteFile("vms.tf", calls(map[string]inputs{"generated": generated.with(generatedChanges), "supplied": supplied.with(suppliedChanges)}))
			test(t, stack)
		})
	}

	variant("respelled inputs plan nothing", inputs{"name": `"GENERATED"`}, inputs{
		"public_keys":            "sensitive(" + keys(t, "ok-smart-quoted.pub", "ok-rfc4716-sshkeygen-rsa.pub", "ok-azure-wrap64-comment.pub") + ")",
		"resource_group_name":    `"RG"`,
		"location":               `"West Europe"`,
		"custom_data":            `base64encode("#cloud-config\r\npackages: [jq]")`,
		"source_image_reference": `{ publisher = "CANONICAL", offer = "ubuntu-24_04-lts", sku = "server" }`,
	}, func(t *testing.T, stack *holdfasttest.Stack) {
		holdfasttest.AssertEmptyPlan(t, stack.Plan())
	})

	variant("unknown inputs and a replaced key resource leave the VMs alone", nil, inputs{
		"resource_group_name": "terraform_data.late.output.group", "location": "terraform_data.late.output.location",
		"zone": "terraform_data.late.output.zone", "public_keys": "[terraform_data.late.output.keys[0], terraform_data.late.output.keys[1]]",
	}, func(t *testing.T, stack *holdfasttest.Stack) {
		stack.WriteFile("late.tf", fmt.Sprintf(`resource "terraform_data" "late" {
  input = { group = "rg", location = "westeurope", zone = "1", keys = %s }
}`, supplied["public_keys"]))
		stack.Azure.ClearRequests()
		assert.Contains(t, stack.Apply("-replace=module.generated.tls_private_key.ssh[0]"), generatedKey)
		assert.Empty(t, stack.Azure.Writes())
	})

	variant("each real change stops the plan", inputs{
		"source_image_id":     `"` + computeID + `galleries/g/images/jump"`,
		"availability_set_id": `"` + computeID + `availabilitySets/set"`,
		"public_keys":         fmt.Sprintf("[%q]", generatedKey),
	}, inputs{
		"name": `"renamed"`, "admin_username": `sensitive("operator")`, "computer_name": `"other"`, "zone": "null",
		"priority": `"Spot"`, "eviction_policy": `"Delete"`, "secure_boot_enabled": "false", "vtpm_enabled": "false",
		"provision_vm_agent": "false", "allow_extension_operations": "false", "custom_data": "null",
		"plan":        `{ name = "n", product = "p", publisher = "q" }`,
		"os_disk":     `{ name = "other", storage_account_type = "Premium_LRS", caching = "ReadOnly", diff_disk_settings = {} }`,
		"public_keys": keys(t, "ok-plain-rsa3072.pub"),
	}, func(t *testing.T, stack *holdfasttest.Stack) {
		plan := stack.Plan()
		assert.ElementsMatch(t, strings.Fields(`source_image_id source_image_reference availability_set_id public_keys
			name admin_username computer_name zone priority eviction_policy secure_boot_enabled vtpm_enabled provision_vm_agent
			custom_data plan os_disk.name os_disk.storage_account_type os_disk.diff_disk_settings public_keys`), subjects(plan))
		holdfasttest.AssertStopped(t, plan, `Set admin_username to "azureuser"`, `Set zone to "1"`, "Set plan to null",
			"would delete the private half", "az vm user update", "-replace=module.<name>.azurerm_linux_virtual_machine.this",
			strings.Fields(string(keycorpus.Read(t, "ok-plain-ed25519.pub")))[1])
		assert.NotContains(t, plan.Output, "packages")
	})

	variant("a move stops even under -replace", inputs{"resource_group_name": `"other"`}, inputs{"location": `"northeurope"`},
		func(t *testing.T, stack *holdfasttest.Stack) {
			plan := stack.Plan("-replace=" + machine("supplied"))
			assert.ElementsMatch(t, []string{"resource_group_name", "location"}, subjects(plan))
			holdfasttest.AssertStopped(t, plan, "terraform destroy -target=module.<name>")
		})

	variant("the advised rebuilds and other edits apply", inputs{"name": `"renamed"`, "public_keys": keys(t, "ok-plain-rsa2048.pub")}, inputs{
		"public_keys": keys(t, "ok-plain-rsa4096.pub"), "admin_username": `"operator"`,
	}, func(t *testing.T, stack *holdfasttest.Stack) {
		stack.Destroy("-target=module.generated")
		stack.Apply("-replace=" + machine("supplied"))
		machines := stack.Azure.GroupID("rg") + "/providers/Microsoft.Compute/virtualMachines/"
		assert.Nil(t, stack.Azure.Get(machines+"generated"))
		assert.NotNil(t, stack.Azure.Get(machines+"renamed"))
		rebuilt := stack.Azure.Get(machines + "supplied").Objects("properties.osProfile.linuxConfiguration.ssh.publicKeys")
		require.Len(t, rebuilt, 1)
		assert.Contains(t, string(keycorpus.Read(t, "ok-plain-rsa4096.pub")), rebuilt[0].String("keyData"))
		assert.Contains(t, rebuilt[0].String("path"), "operator")
	})

	variant("size, tags, disk size and the public address change in place", nil, inputs{
		"size": `"Standard_D2s_v5"`, "tags": `{ team = "ops" }`, "os_disk": "{ disk_size_gb = 64 }",
		"network_interface": generated["network_interface"],
	}, func(t *testing.T, stack *holdfasttest.Stack) {
		plan := stack.Plan()
		assert.Equal(t, plancheck.Update, plan.Change(machine("supplied")).Action)
		plan.Apply()
		assert.Empty(t, stack.Azure.List("Microsoft.Network/publicIPAddresses"))
	})
}

func TestKeysThatCannotWorkAreRefusedInThePlan(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	secret := keycorpus.Secrets(t)[0].Data
	vm := inputs{"network_interface_ids": `["` + strings.Replace(computeID, "Compute", "Network", 1) + `networkInterfaces/nic"]`}
	stack := newStack(t, holdfasttest.StartAzure(t), "terraform", "", map[string]inputs{
		"weak":    vm.with(inputs{"public_keys": keys(t, "ok-plain-rsa2048.pub", "ok-plain-rsa1024.pub", "ok-spki-ecdsa521.pem", "ok-plain-dsa.pub", "ok-plain-certificate.pub")}),
		"private": vm.with(inputs{"public_keys": fmt.Sprintf("[%q]", secret)}),
		"keyless": vm.with(inputs{"generate_ssh_key": "false"}),
	})
	plan := stack.Plan()
	assert.Len(t, plan.Messages, 3)
	holdfasttest.AssertStopped(t, plan,
		"public_keys[1] is ssh-rsa of 1024 bits, and public_keys[2] is ecdsa-sha2-nistp521 of 521 bits, and public_keys[3] is ssh-dss of 1024 bits",
		"public_keys[4] is ssh-ed25519-cert-v01@openssh.com", "public_keys[0] is not a usable SSH public key (private-key)", "nobody could log in")
	assert.NotContains(t, plan.Output, strings.Split(string(secret), "\n")[3][:20])
}
