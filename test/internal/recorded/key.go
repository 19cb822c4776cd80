package recorded

import (
	"crypto/md5"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// restoreKey gives the state a working pair, and returns azure with the new public key.
func (s *Stack) restoreKey(t testing.TB, azure []byte) []byte {
	t.Helper()
	state, err := tfstate.Parse(s.State, "the recorded state")
	require.NoError(t, err)
	key, err := keyAttributes()
	require.NoError(t, err)

	// Swapping text reaches every copy of a value, such as the cluster's of the public key.
	var swaps []string
	for _, resource := range state.Resources {
		var attributes map[string]string
		switch resource.Type {
		case "tls_private_key":
			attributes = key
			s.PrivateKey, s.PublicKey = key["private_key_pem"], strings.TrimSpace(key["public_key_openssh"])
			swaps = append(swaps, strings.TrimSpace(resource.Text("public_key_openssh")), s.PublicKey)
		case "local_file":
			attributes, s.keyFile = fileAttributes([]byte(key["private_key_pem"])), true
		}
		for name, value := range attributes {
			if old := resource.Text(name); old != "" {
				swaps = append(swaps, jsonString(t, old), jsonString(t, value))
			}
		}
	}
	swap := strings.NewReplacer(swaps...)
	s.State = []byte(swap.Replace(string(s.State)))
	return []byte(swap.Replace(string(azure)))
}

func jsonString(t testing.TB, text string) string {
	encoded, err := json.Marshal(text)
	require.NoError(t, err)
	return string(encoded)
}

// keyAttributes are those of a tls_private_key. One pair serves every test of a process.
var keyAttributes = sync.OnceValues(func() (map[string]string, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	public, publicErr := ssh.NewPublicKey(&key.PublicKey)
	pkix, pkixErr := x509.MarshalPKIXPublicKey(&key.PublicKey)
	pkcs8, pkcs8Err := x509.MarshalPKCS8PrivateKey(key)
	openssh, opensshErr := ssh.MarshalPrivateKey(key, "")
	if err := errors.Join(publicErr, pkixErr, pkcs8Err, opensshErr); err != nil {
		return nil, err
	}
	armour := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	return map[string]string{
		"id":                            fmt.Sprintf("%x", sha1.Sum(pkix)),
		"private_key_openssh":           armour(openssh.Type, openssh.Bytes),
		"private_key_pem":               armour("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key)),
		"private_key_pem_pkcs8":         armour("PRIVATE KEY", pkcs8),
		"public_key_fingerprint_md5":    ssh.FingerprintLegacyMD5(public),
		"public_key_fingerprint_sha256": ssh.FingerprintSHA256(public),
		"public_key_openssh":            string(ssh.MarshalAuthorizedKey(public)),
		"public_key_pem":                armour("PUBLIC KEY", pkix),
	}, nil
})

// fileAttributes are the checksums of a local_file, by which a refresh recognises the file.
func fileAttributes(content []byte) map[string]string {
	sum256, sum512 := sha256.Sum256(content), sha512.Sum512(content)
	return map[string]string{
		"content_md5":          fmt.Sprintf("%x", md5.Sum(content)),
		"content_sha1":         fmt.Sprintf("%x", sha1.Sum(content)),
		"content_sha256":       fmt.Sprintf("%x", sum256),
		"content_sha512":       fmt.Sprintf("%x", sum512),
		"content_base64sha256": base64.StdEncoding.EncodeToString(sum256[:]),
		"content_base64sha512": base64.StdEncoding.EncodeToString(sum512[:]),
	}
}
