package linuxvm

import (
	"os"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
)

func TestLifecycle(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	azure := holdfasttest.SelectAzure(t)
	group := azure.Name("jump")
	stack := newStack(t, azure, "tofu", network(group)+`
output "private_key" {
  value     = module.jump.generated_private_ssh_key
  sensitive = true
}

output "addresses" {
  value = "${module.jump.private_ip_address} ${module.jump.public_ip_address} ${module.jump.principal_id}"
}
`, map[string]inputs{"jump": {
		"resource_group_name": "azurerm_resource_group.main.name",
		"public_keys":         keys(t, "ok-utf16le-bom.pub", "ok-pkcs1-rsa3072.pem"),
		"generate_ssh_key":    "true",
		"network_interface":   `{ subnet_id = azurerm_subnet.main.id, private_ip_address = "10.0.0.9", public_ip_enabled = true, ssh_source_address_prefixes = ["203.0.113.0/24"] }`,
		"custom_data":         `base64encode("#cloud-config\n")`,
		"os_disk":             "{ disk_size_gb = 64 }",
		"identity":            "{}",
		"zone":                `"1"`,
		"tags":                `{ role = "jump" }`,
	}})
	log := stack.Apply()
	assert.NotContains(t, log, "PRIVATE KEY")
	assert.NotContains(t, log, "Warning")
	assert.Regexp(t, `addresses = "10\.0\.0\.9 [0-9.]{7,} [0-9a-f-]{36}"`, log)

	client, err := armcompute.NewVirtualMachinesClient(azure.SubscriptionID(), azure.Credential(), azure.ClientOptions())
	require.NoError(t, err)
	vm, err := client.Get(t.Context(), group, "jump", nil)
	require.NoError(t, err)
	linux := vm.Properties.OSProfile.LinuxConfiguration
	assert.True(t, *linux.DisablePasswordAuthentication)
	assert.Equal(t, armcompute.SecurityTypesTrustedLaunch, *vm.Properties.SecurityProfile.SecurityType)
	assert.True(t, *vm.Properties.DiagnosticsProfile.BootDiagnostics.Enabled)
	assert.EqualValues(t, 64, *vm.Properties.StorageProfile.OSDisk.DiskSizeGB)
	assert.Equal(t, "1 jump", *vm.Zones[0]+" "+*vm.Tags["role"])

	generated, err := ssh.ParsePrivateKey([]byte(stack.Output("private_key")))
	require.NoError(t, err)
	var stored []string
	for _, key := range linux.SSH.PublicKeys {
		stored = append(stored, *key.KeyData)
	}
	assert.ElementsMatch(t, []string{
		strings.TrimSpace(string(keycorpus.Read(t, "ok-no-comment.pub"))),
		strings.TrimSpace(string(ssh.MarshalAuthorizedKey(generated.PublicKey()))) + " generated-by-holdfast",
	}, stored)

	holdfasttest.AssertEmptyPlan(t, stack.Plan())
	stack.Destroy()
	_, err = client.Get(t.Context(), group, "jump", nil)
	require.ErrorContains(t, err, "404")
}

func TestNativeTests(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	// A stack's copy leaves test files out.
	const file = "tests/inputs.tftest.hcl"
	content, err := os.ReadFile(testenv.Path("modules", "linux-vm", file))
	require.NoError(t, err)
	// The lowest Terraform evaluates both sides of && and ||, so it is the hardest on validations.
	stack := holdfasttest.NewStack(t, holdfasttest.StartAzure(t), testenv.Path("modules", "linux-vm"),
		holdfasttest.Options{Engine: testenv.Tool(t, "terraform-lowest"), Files: map[string]string{file: string(content)}})
	assert.Regexp(t, `[1-9]\d* passed, 0 failed`, stack.Run("test"))
}
