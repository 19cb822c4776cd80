package recorded_test

import (
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
)

func TestEveryStackLoadsWithoutPlaceholders(t *testing.T) {
	names := recorded.Names(t)
	require.Len(t, names, 9)
	for _, name := range names {
		stack := recorded.Load(t, name)
		assert.True(t, strings.HasPrefix(name, stack.Release+"-"), name)
		assert.NotContains(t, string(stack.State), "redacted-", name)
		_, diagnostics := hclparse.NewParser().ParseHCLFile(filepath.Join(stack.WriteRetired(t), "main.tf"))
		assert.Empty(t, diagnostics, name)
	}
}

func TestRestoredKeyIsOnePairInStateAzureAndFile(t *testing.T) {
	stack := recorded.Load(t, "4.16.0-generated-key")
	signer, err := ssh.ParsePrivateKey([]byte(stack.PrivateKey))
	require.NoError(t, err)
	assert.Equal(t, stack.PublicKey+"\n", string(ssh.MarshalAuthorizedKey(signer.PublicKey())))

	azure, err := json.Marshal(stack.Azure)
	require.NoError(t, err)
	assert.Contains(t, string(azure), stack.PublicKey)

	file, err := os.ReadFile(filepath.Join(stack.WriteRetired(t), recorded.KeyFile))
	require.NoError(t, err)
	state, err := tfstate.Parse(stack.State, "state")
	require.NoError(t, err)
	byType := map[string]tfstate.Resource{}
	for _, resource := range state.Resources {
		byType[resource.Type] = resource
	}
	assert.Equal(t, stack.PublicKey, byType["azurerm_kubernetes_cluster"].Text("linux_profile.0.ssh_key.0.key_data"))
	assert.Equal(t, stack.PrivateKey, byType["tls_private_key"].Text("private_key_pem"))
	assert.Equal(t, fmt.Sprintf("%x", sha1.Sum(file)), byType["local_file"].Text("id"))
}
