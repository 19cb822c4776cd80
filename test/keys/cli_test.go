package keys_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/cli"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/keypair/ecstest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
)

type outcome struct {
	exit           int
	stdout, stderr string
}

func holdfast(t *testing.T, stdin []byte, args ...string) outcome {
	var stdout, stderr strings.Builder
	exit := cli.Run(t.Context(), args, bytes.NewReader(stdin), &stdout, &stderr)
	return outcome{exit, stdout.String(), stderr.String()}
}

func keyFile(name string) string { return testenv.Path("test", "testdata", "keys", name) }

func TestKeyPrintsEachFileAsJSON(t *testing.T) {
	for _, want := range keycorpus.Files(t) {
		result := holdfast(t, nil, "key", keyFile(want.Name), "--format", "json")
		got := keycorpus.Case{Name: want.Name, Data: want.Data, Warns: strings.Contains(result.stderr, "warning:")}
		require.NoError(t, json.Unmarshal([]byte(result.stdout), &got), want.Name)
		assert.Equal(t, want, got)
		assert.Equal(t, min(len(want.Cause), 1), result.exit, want.Name)
	}
}

func TestKeyPrintsText(t *testing.T) {
	assert.Equal(t, outcome{stdout: `canonical  ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAhdYEIj3IM9sHBwJTXWh0hJZFt41ttRSXpgdMTRq5Al
comment    José@büro
type       ssh-ed25519
bits       256
md5        MD5:ec:c7:1e:99:59:5d:24:b0:c4:8c:e6:14:73:06:2f:19
sha256     SHA256:7fspzIjsD9Y5j/fiW/q5G/Rm8iTsWdc+naw0WqPR17k
alibaba    ecc71e99595d24b0c48ce61473062f19
aws        7fspzIjsD9Y5j/fiW/q5G/Rm8iTsWdc+naw0WqPR17k=
clouds     aws, azure
`}, holdfast(t, keycorpus.Read(t, "ok-comment-cp1252.pub"), "key", "-"))
}

func TestKeyRefusesWhatItCannotRead(t *testing.T) {
	for want, result := range map[string]outcome{
		"(too-large)":    holdfast(t, make([]byte, 1<<20), "key", "-"),
		"no such file":   holdfast(t, nil, "key", "missing.pub"),
		"is a directory": holdfast(t, nil, "key", t.TempDir()),
		"pipe the text":  holdfast(t, nil, "key", string(keycorpus.Read(t, "ok-no-final-newline.pub"))),
	} {
		assert.Equal(t, 1, result.exit, want)
		assert.Contains(t, result.stderr, want)
		assert.Empty(t, result.stdout, want)
	}
}

func TestNoCommandShowsAPrivateKey(t *testing.T) {
	for _, secret := range keycorpus.Secrets(t) {
		for _, args := range [][]string{
			{"key", "-"}, {"key", "-", "--format=json"}, {"key", string(secret.Data)},
			{"keypair", "render", "fleet", "-"}, {"keypair", "render", "fleet", string(secret.Data)}, {"keypair", "render", string(secret.Data), "-"},
		} {
			result := holdfast(t, secret.Data, args...)
			assert.Equal(t, 1, result.exit, secret.Name)
			assert.NotRegexp(t, `[A-Za-z0-9+/]{20}`, result.stdout+result.stderr, secret.Name)
		}
	}
}

func TestKeypair(t *testing.T) {
	server := ecstest.Start(t, ecstest.Account{})
	t.Setenv("ALIBABA_CLOUD_ACCESS_KEY_ID", ecstest.AccessKeyID)
	t.Setenv("ALIBABA_CLOUD_ACCESS_KEY_SECRET", ecstest.AccessKeySecret)
	t.Setenv("ALIBABA_CLOUD_SECURITY_TOKEN", "")
	const ours, theirs = "a3f2a0026694ce85dd783dc0961b9f55", "8ddc3b595b3228513cb735c1c19fe745"

	for _, step := range []struct {
		verb, file, format string
		exit               int
		want               string
	}{
		{"check", "ok-plain-rsa3072.pub", "text", 2, "does not exist"},
		{"ensure", "ok-azure-wrap64-comment.pub", "text", 0, "was imported"},
		{"check", "ok-pkcs1-rsa3072.pem", "json", 0, `"status": "same"`},
		{"ensure", "ok-plain-rsa2048.pub", "text", 2, "supplied  " + theirs + "\n  deployed  " + ours},
	} {
		result := holdfast(t, nil, "keypair", step.verb, "fleet", keyFile(step.file), "--format", step.format, "--region", ecstest.Region, "--endpoint", server.URL)
		assert.Equal(t, step.exit, result.exit, result.stderr)
		assert.Contains(t, result.stdout, step.want)
	}

	rendered := holdfast(t, nil, "keypair", "render", "fleet", keyFile("ok-plain-ed25519.pub"))
	assert.Zero(t, rendered.exit)
	assert.Contains(t, rendered.stdout, `resource "alicloud_ecs_key_pair" "fleet"`)
	assert.Contains(t, rendered.stderr, "does not document ssh-ed25519")

	assert.Equal(t, 1, holdfast(t, nil, "keypair", "delete").exit)
	assert.Equal(t, 1, holdfast(t, nil, "keypair").exit)
}
