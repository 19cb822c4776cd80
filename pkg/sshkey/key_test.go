package sshkey_test

import (
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/sshkey"
)

func TestParse(t *testing.T) {
	for _, c := range slices.Concat(keycorpus.Files(t), keycorpus.Spellings(t), keycorpus.Mistakes(t), keycorpus.Secrets(t)) {
		t.Run(c.Name, func(t *testing.T) {
			key, err := sshkey.Parse(c.Data)
			if c.Cause != "" {
				require.Equal(t, &sshkey.Error{Cause: sshkey.Cause(c.Cause)}, err)
				assert.Regexp(t, `\(`+c.Cause+`\): .+; .+`, err.Error(), "the message gives the cause and a way out")
				return
			}
			require.NoError(t, err)
			assert.Equal(t, c.Canonical, key.Canonical)
			assert.Equal(t, c.Comment, key.Comment)
			assert.Equal(t, c.Warns, len(key.Warnings) > 0, key.Warnings)
			if c.Bits != 0 {
				assert.Equal(t, fmt.Sprint(c.Type, c.Bits, c.MD5, c.SHA256), fmt.Sprint(key.Type, key.Bits, key.MD5, key.SHA256))
			}
		})
	}
}

func parseFile(t testing.TB, name string) sshkey.Key {
	t.Helper()
	key, err := sshkey.Parse(keycorpus.Read(t, name))
	require.NoError(t, err)
	return key
}

func TestEqual(t *testing.T) {
	key := parseFile(t, "ok-plain-rsa3072.pub")
	assert.True(t, key.Equal(parseFile(t, "ok-pkcs1-rsa3072.pem")))
	assert.False(t, key.Equal(parseFile(t, "ok-plain-rsa2048.pub")))
	assert.False(t, sshkey.Key{}.Equal(sshkey.Key{}))
	assert.False(t, parseFile(t, "ok-plain-ed25519.pub").Equal(parseFile(t, "ok-plain-certificate.pub")))
}

func TestClouds(t *testing.T) {
	for file, want := range map[string]string{
		"rsa1024": "alibaba aws", "rsa2048": "alibaba aws azure", "ed25519": "aws azure",
		"ecdsa256": "alibaba", "dsa": "alibaba", "sk-ed25519": "", "certificate": "",
	} {
		key := parseFile(t, "ok-plain-"+file+".pub")
		assert.Equal(t, want, strings.Join(key.Clouds, " "), file)
		assert.Equal(t, strings.Contains(want, "azure"), key.DocumentedBy(sshkey.Azure), file)
		assert.Equal(t, strings.Contains(want, "aws"), key.AWSFingerprint != "", file)
	}
}

func TestCloudFingerprints(t *testing.T) {
	rsa := parseFile(t, "ok-spki-rsa2048.pem")
	assert.Equal(t, "8ddc3b595b3228513cb735c1c19fe745", rsa.AlibabaFingerprint)
	// From: openssl pkey -pubin -in ok-spki-rsa2048.pem -outform DER | openssl md5 -c
	assert.Equal(t, "d5:f3:86:36:2f:78:7d:c0:d5:70:1b:90:e1:ab:08:e7", rsa.AWSFingerprint)
	assert.Equal(t, "7fspzIjsD9Y5j/fiW/q5G/Rm8iTsWdc+naw0WqPR17k=", parseFile(t, "ok-plain-ed25519.pub").AWSFingerprint)
}

func TestPointOffItsCurveIsMalformed(t *testing.T) {
	line := []byte(parseFile(t, "ok-plain-ecdsa256.pub").Canonical)
	line[100], line[101] = line[101], line[100]
	_, err := sshkey.Parse(line)
	assert.Equal(t, &sshkey.Error{Cause: sshkey.MalformedKey}, err)
}

// A cut key must not be completed by its comment in silence.
func TestNoCutGivesAnotherKeyUnwarned(t *testing.T) {
	for _, file := range []string{"ok-plain-ed25519.pub", "ok-plain-rsa1024.pub", "ok-plain-ecdsa256.pub"} {
		whole := parseFile(t, file)
		for cut := range 24 {
			for _, tail := range []string{"", " work", "\nwork", " my old laptop", " alice@laptop", " R2D2", "\nAlice\n"} {
				text := whole.Canonical[:len(whole.Canonical)-cut] + tail
				if key, err := sshkey.Parse([]byte(text)); err == nil && !key.Equal(whole) {
					assert.NotEmpty(t, key.Warnings, text)
				}
			}
		}
	}
}

func TestADamagedByteInAnyPEMGivesAKeyOrARefusal(t *testing.T) {
	refused := 0
	for _, c := range slices.Concat(keycorpus.Files(t), keycorpus.Spellings(t)) {
		block, _ := pem.Decode(c.Data)
		if block == nil {
			continue
		}
		for i := range block.Bytes {
			block.Bytes[i] ^= 1
			if _, err := sshkey.Parse(pem.EncodeToMemory(block)); err != nil {
				require.ErrorAs(t, err, new(*sshkey.Error))
				refused++
			}
			block.Bytes[i] ^= 1
		}
	}
	assert.Positive(t, refused)
}

func FuzzParse(f *testing.F) {
	for _, c := range slices.Concat(keycorpus.Files(f), keycorpus.Spellings(f)) {
		f.Add(c.Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		key, err := sshkey.Parse(data)
		if err != nil {
			require.ErrorAs(t, err, new(*sshkey.Error))
			return
		}
		again, err := sshkey.Parse([]byte(key.Canonical))
		require.NoError(t, err)
		require.True(t, key.Equal(again))
		require.Empty(t, again.Warnings)
		require.NotRegexp(t, `\p{Cc}`, key.Comment)

		// Where x/crypto reads the text too, it must read the same key.
		if peer, _, _, _, err := ssh.ParseAuthorizedKey(data); err == nil && !strings.Contains(key.Type, "-cert-") {
			require.Equal(t, ssh.FingerprintSHA256(peer), key.SHA256)
		}
	})
}

func TestRandomKeysSurviveRespelling(t *testing.T) {
	for _, c := range keycorpus.Random(t, 1, 600) {
		key, err := sshkey.Parse(c.Data)
		if assert.NoError(t, err, "%s: %q", c.Name, c.Data) {
			assert.Equal(t, c.Canonical+" "+c.Comment, key.Canonical+" "+key.Comment, "%s: %q", c.Name, c.Data)
		}
	}
}
