package roundtrip_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/sshkey"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/adoption"
)

const linuxSettings = "properties.osProfile.linuxConfiguration."

// vmHolding returns the portal's VM under another name, with these stored keys.
func vmHolding(t *testing.T, name string, stored ...string) armsim.Snapshot {
	t.Helper()
	snapshot := renamed(t, fixture(t, "portal-vm"), "jump", name)
	entries := []armsim.Object{}
	for _, text := range stored {
		entries = append(entries, armsim.Object{"path": "/home/azureuser/.ssh/authorized_keys", "keyData": text})
	}
	snapshot.Resources[0].Set(linuxSettings+"ssh.publicKeys", entries)
	return snapshot
}

func TestVMsWithEachStoredKeySpelling(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	// Each module call costs about a second, so the spellings that only a careless paste leaves in
	// Azure share one VM. The module checks each of a VM's stored texts on its own.
	usual := regexp.MustCompile(`^ok-(azure|rfc4716|crlf|no-comment\.|no-final|plain-ed25519|plain-rsa4096|comment-quotes)`)
	var vms []armsim.Snapshot
	var pasted []string
	for _, spelling := range keycorpus.Files(t) {
		key, err := sshkey.Parse(spelling.Data)
		switch {
		// Azure holds a key as JSON text, so never in UTF-16.
		case err != nil || !key.DocumentedBy(sshkey.Azure) || strings.Contains(spelling.Name, "utf16"):
		case usual.MatchString(spelling.Name):
			vms = append(vms, vmHolding(t, strings.Split(spelling.Name, ".")[0], string(spelling.Data)))
		default:
			pasted = append(pasted, string(spelling.Data))
		}
	}
	assert.Greater(t, len(vms), 10)
	assert.Greater(t, len(pasted), 20)
	result := adoption.Run(t, holdfasttest.Options{Engine: testenv.Tool(t, "tofu")}, append(vms, vmHolding(t, "pasted", pasted...))...)
	assert.Empty(t, result.Updates)
	assert.Empty(t, result.Listed)
}

func TestVMsMadeElsewhereImportAndStayQuiet(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	portal, reset := string(keycorpus.Read(t, "ok-azure-wrap64-comment.pub")), string(keycorpus.Read(t, "ok-plain-ed25519.pub"))
	password := vmHolding(t, "password")
	password.Resources[0].Set(linuxSettings+"disablePasswordAuthentication", false)
	// These have no input, so the plan must leave them as they are.
	attached := vmHolding(t, "attached", portal)
	attached.Resources[0].Set("properties.extensionsTimeBudget", "PT30M")
	attached.Resources[0].Set("properties.storageProfile.dataDisks", []armsim.Object{{"name": "data", "lun": 0}})

	result := adoption.Run(t, holdfasttest.Options{}, fixture(t, "portal-vm"), fixture(t, "tuned-vm"), password, attached,
		vmHolding(t, "reset", portal, reset), vmHolding(t, "appended", portal+"\n"+reset), vmHolding(t, "repeated", reset, reset+" again"))
	assert.Empty(t, result.Updates)
	assert.ElementsMatch(t, []string{
		"VM password: " + linuxSettings + "disablePasswordAuthentication",
		"VM attached: properties.extensionsTimeBudget",
		"VM attached: properties.storageProfile.dataDisks[0]",
	}, result.Listed)

	result.Plan.Apply()
	assert.Empty(t, result.Stack.Azure.Writes())
	holdfasttest.AssertEmptyPlan(t, result.Stack.Plan())
}
