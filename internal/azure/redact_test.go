package azure_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/azure"
)

func TestRedactRemovesCredentialsAndNothingElse(t *testing.T) {
	var body azure.Body
	require.NoError(t, json.Unmarshal([]byte(`{"tags": {"secret": "no"}, "properties": {
	  "sharedKey": "hunter2", "ConnectionString": "hunter2", "protectedSettings": {"command": "hunter2"},
	  "proxy": "http://ops:hun@ter2@proxy:3128/", "files": [{"uri": "https://a/b?sv=1&sig=hunter2&sp=r"}],
	  "setting": "AccountName=a;AccountKey=hunter2;Suffix=b",
	  "keyData": "ssh-rsa AAAA ops@example.test", "enableSecretRotation": "true", "apiKey": "Enabled", "disablePassword": true,
	  "secrets": [], "secret": {"name": "tls"}, "url": "https://host:443/a@b"}}`), &body))

	assert.Equal(t, []string{
		"properties.ConnectionString", "properties.files[0].uri", "properties.protectedSettings",
		"properties.proxy", "properties.setting", "properties.sharedKey",
	}, azure.Redact(body))
	left, err := json.Marshal(body)
	require.NoError(t, err)
	assert.JSONEq(t, `{"tags": {"secret": "no"}, "properties": {
	  "proxy": "http://ops:REDACTED@proxy:3128/", "files": [{"uri": "https://a/b?sv=1&sig=REDACTED&sp=r"}],
	  "setting": "AccountName=a;AccountKey=REDACTED;Suffix=b",
	  "keyData": "ssh-rsa AAAA ops@example.test", "enableSecretRotation": "true", "apiKey": "Enabled", "disablePassword": true,
	  "secrets": [], "secret": {"name": "tls"}, "url": "https://host:443/a@b"}}`, string(left))
}
