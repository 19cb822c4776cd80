package plancheck

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
)

func everythingIn(t *testing.T, report Report) string {
	t.Helper()
	require.False(t, report.Safe())
	text, err := json.Marshal(report)
	require.NoError(t, err)
	for _, finding := range report.Findings {
		text = append(text, finding.ApprovalEntry()...)
	}
	return report.Text() + string(text)
}

func TestNoSecretIsShown(t *testing.T) {
	const secret = "qZ7" // too short to be recognised, so only the marks can hide it
	const long = "qZ7-a-longer-secret"
	change := func(before, after any, more ...object) object {
		return replaced("x.y", object{"v": before}, object{"v": after}, list{"v"}, more...)
	}
	variable := object{"variables": object{"v": object{"sensitive": true}}}
	neighbour := entry("x.z", "no-op", object{"v": long}, nil, sensitive("before", "v"))

	for name, parts := range map[string][]object{
		"marked only before":       {change("a", secret, sensitive("before", "v"))},
		"marked only after":        {change(secret, "b", sensitive("after", "v"))},
		"the whole resource":       {change(secret, "b", object{"before_sensitive": true})},
		"in a removed block":       {change(list{object{"p": secret}}, list{}, sensitive("before", "v.p"))},
		"at another index":         {change(list{object{"p": "a"}, object{"p": secret}}, list{object{"p": "a"}, object{"p": "b"}}, sensitive("after", "v.p"))},
		"a sensitive map's key":    {replaced("x.y", object{"v": object{secret: 1}}, object{"v": object{secret: 2}}, list{"v", secret}, sensitive("after", "v"))},
		"named like a secret":      {change(list{object{"admin_password": secret}}, list{})},
		"in a key field":           {keyChange("aws_key_pair.k", "delete,create", secret, keyA)},
		"marked on a neighbour":    {change("a", "x-"+long+"-y"), neighbour},
		"a key of a plain map":     {change(object{long: 1}, object{long: 2}), neighbour},
		"a variable, in a message": {failed("x.y", "got "+long+"."), object{"variables": object{"v": object{"value": list{long}}}}, configured(variable, nil)},
		"a module's input":         {change(long, "b"), configured(calling(object{"v": object{"constant_value": long}}, variable), nil)},
		"an output":                {change(long, "b"), object{"output_changes": object{"o": object{"before": long, "before_sensitive": true}}}},
		"a data source, JSON-encoded": {failed("x.y", `got "qZ7\"quoted"`),
			inState(object{"mode": "data", "values": object{"v": `qZ7"quoted`}, "sensitive_values": object{"v": true}})},
		"a cluster's name, in a command": {replaced(clusterType+".c", object{"id": "/s/0/g/rg/" + long, "name": long, "key_data": keyA},
			object{"key_data": keyB}, list{"key_data"}, sensitive("before", "name"))},
	} {
		assert.NotRegexp(t, "(?i)"+secret, everythingIn(t, judged(t, parts...)), name)
	}
}

func TestASensitiveKeyKeepsItsCauseButNotItsFingerprint(t *testing.T) {
	for after, cause := range map[string]CauseID{keyA + " c": CauseKeyRespelled, keyB: CauseKeyChanged} {
		report := judged(t, replaced("aws_key_pair.k", object{"public_key": keyA}, object{"public_key": after}, list{"public_key"}, sensitive("after", "public_key")))
		assert.Equal(t, []CauseID{cause}, report.Findings[0].CauseIDs)
		assert.NotRegexp(t, "AAAA|SHA256", everythingIn(t, report))
	}
}

func TestALongSecretIsHiddenToItsEnd(t *testing.T) {
	long := strings.Repeat("x", 1<<18) + "tail"
	plan := read(t, entry("x.z", "no-op", object{"v": long}, nil, object{"before_sensitive": true}))
	assert.Equal(t, "a (sensitive)", plan.Redact("a "+long+long))
}

func TestWhatIsNoSecretIsShown(t *testing.T) {
	finding := only(t, failed("x.y", `set "azureuser" in production, not prod`),
		entry("x.z", "no-op", object{"v": "prod"}, nil, sensitive("before", "v")),
		object{"output_changes": object{"module": object{"after": object{"user": "azureuser"}, "after_sensitive": true}}})
	assert.Equal(t, `set "azureuser" in production, not (sensitive)`, finding.Cause)
}

func TestAnUnmarkedPrivateKeyIsNeverShown(t *testing.T) {
	rsaKey, err := rsa.GenerateKey(rand.Reader, 1024)
	require.NoError(t, err)
	ecKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	edKey := ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize])
	openSSH, err := ssh.MarshalPrivateKey(edKey, "")
	require.NoError(t, err)
	sec1, err := x509.MarshalECPrivateKey(ecKey)
	require.NoError(t, err)
	blocks := []*pem.Block{openSSH, {Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(rsaKey)}, {Type: "EC PRIVATE KEY", Bytes: sec1}}
	for _, key := range []any{rsaKey, ecKey, edKey} {
		pkcs8, err := x509.MarshalPKCS8PrivateKey(key)
		require.NoError(t, err)
		blocks = append(blocks, &pem.Block{Type: "PRIVATE KEY", Bytes: pkcs8})
	}

	for _, block := range blocks {
		armoured := string(pem.EncodeToMemory(block))
		lines := strings.Split(strings.TrimSpace(armoured), "\n")
		for _, pasted := range []string{
			armoured, strings.Join(lines, `\n`), strings.Join(lines[:len(lines)-1], " "), strings.Join(lines[1:len(lines)-1], "\n"),
			base64.StdEncoding.EncodeToString([]byte(armoured)), keyA + "\n" + armoured,
			"PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 1\n" + lines[1][20:] + "\nPrivate-MAC: 00",
		} {
			shown := everythingIn(t, judged(t, failed("x.z", "bad key: "+pasted), keyChange("aws_key_pair.k", "delete,create", keyB, pasted),
				replaced("x.y", object{"v": list{}}, object{"v": list{object{"text": pasted}}}, list{"v"})))
			assert.NotContains(t, shown, lines[1][40:60], block.Type)
			assert.NotContains(t, shown, pasted[len(pasted)-60:len(pasted)-40], block.Type)
		}
	}
}
