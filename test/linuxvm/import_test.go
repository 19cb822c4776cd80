package linuxvm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// portalVM is a VM that Terraform did not make, and the inputs to import it with.
type portalVM struct {
	// stored has one element for each text that Azure holds; a + joins corpus files into one text.
	stored []string
	inputs inputs
}

func planImport(t *testing.T, engine string, vms map[string]portalVM) *holdfasttest.Plan {
	azure := holdfasttest.StartAzure(t)
	imports, modules := "", map[string]inputs{}
	for name, vm := range vms {
		id := azure.GroupID("rg") + "/providers/Microsoft.Compute/virtualMachines/" + name
		nic := azure.GroupID("rg") + "/providers/Microsoft.Network/networkInterfaces/" + name
		stored := []armsim.Object{}
		for _, files := range vm.stored {
			text := ""
			for file := range strings.SplitSeq(files, "+") {
				text += string(keycorpus.Read(t, file))
			}
			stored = append(stored, armsim.Object{"path": "/home/azureuser/.ssh/authorized_keys", "keyData": text})
		}
		require.NoError(t, azure.Put(nic, armsim.Object{"location": "westeurope"}))
		require.NoError(t, azure.Put(id, armsim.Object{"location": "westeurope", "properties": armsim.Object{
			"hardwareProfile": armsim.Object{"vmSize": "Standard_B2s_v2"},
			"networkProfile":  armsim.Object{"networkInterfaces": []armsim.Object{{"id": nic}}},
			"storageProfile": armsim.Object{
				"imageReference": armsim.Object{"publisher": "canonical", "offer": "ubuntu-24_04-lts", "sku": "server", "version": "latest"},
				"osDisk":         armsim.Object{"managedDisk": armsim.Object{"storageAccountType": "StandardSSD_LRS"}},
			},
			"osProfile": armsim.Object{"adminUsername": "azureuser", "computerName": "host", "linuxConfiguration": armsim.Object{
				"disablePasswordAuthentication": len(stored) > 0, "ssh": armsim.Object{"publicKeys": stored},
			}},
		}}))
		imports += fmt.Sprintf("import {\n  to = %s\n  id = %q\n}\n", machine(name), id)
		modules[name] = inputs{
			"network_interface_ids": fmt.Sprintf("[%q]", nic), "boot_diagnostics": "{ enabled = false }",
			"secure_boot_enabled": "false", "vtpm_enabled": "false",
		}.with(vm.inputs)
	}
	return newStack(t, azure, engine, imports, modules).Plan()
}

func TestImportChangesNothingWhateverSpellingIsStored(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	rsa, both := inputs{"public_keys": keys(t, "ok-no-comment.pub")}, inputs{"public_keys": keys(t, "ok-plain-ed25519.pub", "ok-crlf.pub")}
	vms := map[string]portalVM{
		"wrapped":  {[]string{"ok-azure-wrap64-comment.pub"}, rsa},
		"escaped":  {[]string{"ok-literal-rn-wrapped.pub"}, rsa},
		"rfc4716":  {[]string{"ok-rfc4716-sshkeygen-rsa.pub"}, rsa},
		"unpadded": {[]string{"ok-missing-padding-1.pub"}, rsa},
		"twice":    {[]string{"ok-crlf.pub", "ok-azure-wrap64-no-comment.pub"}, rsa},
		"reset":    {[]string{"ok-azure-wrap64-comment.pub", "ok-comment-unicode.pub"}, both},
		"onetext":  {[]string{"ok-azure-wrap64-comment.pub+ok-plain-ed25519.pub"}, both},
		"pem":      {[]string{"ok-spki-rsa2048.pem"}, inputs{"public_keys": keys(t, "ok-spki-rsa2048.pem")}},
		"password": {nil, inputs{"generate_ssh_key": "false"}},
	}
	plan := planImport(t, "terraform-lowest", vms)
	require.Empty(t, plan.Messages)
	assert.Len(t, plan.Changes(), len(vms))
	for _, change := range plan.Changes() {
		assert.Equal(t, plancheck.NoOp, change.Action, change.Address)
	}
	require.Len(t, plan.Warnings, 1)
	assert.Contains(t, plan.Warnings[0], "made with password login")
}

func TestImportStopsOnARealDifference(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	stored, rsa := []string{"ok-azure-wrap64-comment.pub"}, inputs{"public_keys": keys(t, "ok-no-comment.pub")}
	plan := planImport(t, "terraform-lowest", map[string]portalVM{
		"another":   {stored, inputs{"public_keys": keys(t, "ok-plain-rsa2048.pub")}},
		"added":     {stored, inputs{"public_keys": keys(t, "ok-no-comment.pub", "ok-plain-ed25519.pub")}},
		"hidden":    {[]string{"ok-crlf.pub+ok-plain-ed25519.pub"}, rsa},
		"generated": {stored, nil},
		"moved":     {stored, rsa.with(inputs{"location": `"northeurope"`, "resource_group_name": `"other"`})},
	})
	assert.ElementsMatch(t, strings.Fields("public_keys public_keys public_keys generate_ssh_key location resource_group_name"), subjects(plan))
}
