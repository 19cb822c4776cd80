package lifecycle

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
)

func TestWithALinuxProfile(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	d := deploy(t, inputs{"prefix": "demo", "admin_username": "ops"})
	holdfasttest.AssertEmptyPlan(t, d.Plan())

	privateKey := d.outputs()["generated_cluster_private_ssh_key"].(string)
	secret := strings.Split(privateKey, "\n")[5]
	signer, err := ssh.ParsePrivateKey([]byte(privateKey))
	require.NoError(t, err)
	before := d.cluster("demo-aks")
	profile := before.Properties.LinuxProfile
	assert.Equal(t, "ops", *profile.AdminUsername)
	assert.Equal(t, strings.TrimSpace(string(ssh.MarshalAuthorizedKey(signer.PublicKey()))), *profile.SSH.PublicKeys[0].KeyData)
	newKey := string(keycorpus.Read(t, "ok-plain-rsa2048.pub"))

	d.run("replacing the generated key does not lose it", func(t *testing.T, d deployment) {
		assert.Contains(t, d.Apply("-replace=module.aks.tls_private_key.ssh[0]"), "1 added, 0 changed, 1 destroyed")
		assert.Equal(t, privateKey, d.outputs()["generated_cluster_private_ssh_key"])
		holdfasttest.AssertStopped(t, d.Plan("-replace=module.aks.terraform_data.generated_ssh_key[0]"), "public_ssh_key")
	})

	d.run("the key is rotated without a rebuild", func(t *testing.T, d deployment) {
		require.NoError(t, d.Azure.Update(*before.ID, func(cluster armsim.Object) {
			cluster.Set("properties.linuxProfile.ssh.publicKeys", []armsim.Object{{"keyData": newKey}})
		}))
		d.edit(inputs{"public_ssh_key": newKey})
		d.Apply()
		assert.Empty(t, d.Azure.Writes())
		assert.Nil(t, d.outputs()["generated_cluster_private_ssh_key"])
	})

	d.run("a pasted private key is not printed", func(t *testing.T, d deployment) {
		d.WriteFile("id_rsa", privateKey)
		d.WriteFile("main.tf", withArgument(t, d, `public_ssh_key = file("id_rsa")`))
		output, err := d.RunE("plan")
		require.ErrorContains(t, err, "private-key")
		assert.NotContains(t, output+err.Error(), secret)
	})

	d.run("a real change that is unknown until apply stops the apply", func(t *testing.T, d deployment) {
		delete(d.inputs, "location")
		d.WriteFile("main.tf", withArgument(t, d, "location = terraform_data.place.output")+`resource "terraform_data" "place" { input = "northeurope" }`)
		output, err := d.ApplyE()
		require.Error(t, err)
		assert.Contains(t, output, "terraform_data.place: Creation complete")
		assert.Contains(t, output, `location differs from the deployed cluster, which has "westeurope"`)
		assert.Empty(t, d.Azure.Writes())
	})

	d.run("a broken rule blocks neither refresh nor destroy", func(t *testing.T, d deployment) {
		d.edit(inputs{"public_ssh_key": newKey, "network_plugin": "azure"})
		d.Run("plan", "-refresh-only")
		assert.NotContains(t, d.Destroy(), secret)
		assert.Empty(t, d.Azure.List(clusterType))
	})
}

// withArgument returns the deployment's source with one more line in the module's call.
func withArgument(t *testing.T, d deployment, line string) string {
	const call = "module \"aks\" {\n"
	return strings.Replace(recorded.Main(t, d.inputs), call, call+line+"\n", 1)
}
