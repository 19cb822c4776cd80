package azure_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/azure"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

func TestConnect(t *testing.T) {
	t.Parallel()
	server, err := armsim.Start(armsim.Options{})
	require.NoError(t, err)
	defer server.Close()
	group := server.GroupID("prod")
	require.NoError(t, server.Put(group, armsim.Object{"location": "westeurope"}))
	secretFile := filepath.Join(t.TempDir(), "secret")
	require.NoError(t, os.WriteFile(secretFile, []byte("\ufeff"+server.Env()["ARM_CLIENT_SECRET"]+"\r\n"), 0o600))

	type variables = map[string]string
	for _, c := range []struct {
		changed variables
		refusal string
	}{
		{variables{}, ""},
		{variables{"ARM_CLIENT_SECRET": "", "ARM_CLIENT_SECRET_FILE_PATH": secretFile}, ""},
		{variables{"ARM_CLIENT_SECRET": "hunter2"},
			"sign-in to Azure failed: AADSTS7000215: Invalid client secret provided; check ARM_TENANT_ID, ARM_CLIENT_ID and ARM_CLIENT_SECRET"},
		{variables{"ARM_CLIENT_SECRET": "", "ARM_OIDC_TOKEN": "hunter2"}, "ARM_CLIENT_ID and ARM_OIDC_TOKEN"},
		{variables{"ARM_TENANT_ID": ""}, "ARM_TENANT_ID is not set"},
		{variables{"ARM_CLIENT_ID": ""}, "ARM_CLIENT_ID is not set"},
		{variables{"ARM_OIDC_TOKEN_FILE_PATH": secretFile + ".gone"}, "ARM_OIDC_TOKEN_FILE_PATH: open"},
		{variables{"ARM_CLIENT_CERTIFICATE": "hunter2!"}, "ARM_CLIENT_CERTIFICATE is not base64"},
		{variables{"ARM_CLIENT_CERTIFICATE_PATH": secretFile}, "the client certificate cannot be opened"},
		{variables{"ARM_METADATA_HOSTNAME": "", "ARM_ENVIRONMENT": "moon"}, `ARM_ENVIRONMENT is "moon"`},
		{variables{"ARM_METADATA_HOSTNAME": server.Env()["ARM_METADATA_HOSTNAME"] + "/typo"}, "does not describe a cloud"},
		{variables{"SSL_CERT_FILE": secretFile}, "holds no PEM certificate"},
	} {
		client, err := azure.Connect(t.Context(), func(name string) string {
			if value, ok := c.changed[name]; ok {
				return value
			}
			return server.Env()[name]
		})
		if c.refusal != "" {
			require.ErrorContains(t, err, c.refusal)
			assert.NotContains(t, err.Error(), "hunter2")
			continue
		}
		require.NoError(t, err)
		body, err := client.Get(t.Context(), group)
		require.NoError(t, err)
		assert.Equal(t, "westeurope", body["location"])
	}
}
