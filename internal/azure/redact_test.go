package azure_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/azure"
)

func TestRedactRemovesCredentialsAndNothingElse(t *testing.T) {
	const harmless = `"tags": {"secret": "no"}, "keyData": "ssh-rsa AAAA ops@example.test", "enableSecretRotation": "true", "apiKey": "Enabled",
	  "disablePassword": true, "secrets": ["Get"], "secret": {"name": "tls"}, "url": "https://host:443/a@b"`
	var body azure.Body
	require.NoError(t, json.Unmarshal([]byte(`{`+harmless+`,
	  "sharedKey": "hunter2", "ConnectionString": "hunter2", "protectedSettings": {"command": "hunter2"},
	  "proxy": "http://ops:hun@ter2@proxy:3128/", "files": [{"uri": "https://a/b?sv=1&sig=hunter2&sp=r"}],
	  "setting": "AccountName=a;AccountKey=hunter2;Suffix=b", "pem": "-----BEGIN PRIVATE KEY-----\nhunter2hunter2",
	  "env": [{"name": "DB_PASSWORD", "value": "hunter2"}, {"name": "MODE", "value": "a"}], "passwords": [{"value": "hunter2"}]}`), &body))

	assert.Equal(t, []string{
		"ConnectionString", "env[0].value", "files[0].uri", "passwords[0].value", "pem", "protectedSettings", "proxy", "setting", "sharedKey",
	}, azure.Redact(body))
	left, err := json.Marshal(body)
	require.NoError(t, err)
	assert.JSONEq(t, `{`+harmless+`,
	  "proxy": "http://ops:REDACTED@proxy:3128/", "files": [{"uri": "https://a/b?sv=1&sig=REDACTED&sp=r"}],
	  "setting": "AccountName=a;AccountKey=REDACTED;Suffix=b", "pem": "REDACTED",
	  "env": [{"name": "DB_PASSWORD"}, {"name": "MODE", "value": "a"}], "passwords": [{}]}`, string(left))
}
