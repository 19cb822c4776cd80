package keycorpus

import (
	"crypto/ecdh"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
)

var plainTypes = []string{
	ssh.KeyAlgoRSA, ssh.KeyAlgoED25519, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521,
	ssh.KeyAlgoSKED25519, ssh.KeyAlgoSKECDSA256,
}

type generator struct {
	t testing.TB
	*rand.Rand
}

// Random returns respelled keys that depend on the seed alone. It takes each type in turn, and
// makes every third key a certificate, so 21 cases cover them all. Warns is not set.
func Random(t testing.TB, seed uint64, count int) []Case {
	g := generator{t, rand.New(rand.NewPCG(seed, 0))}
	cases := make([]Case, count)
	for i := range cases {
		key := g.key(plainTypes[i%len(plainTypes)])
		if i%3 == 2 {
			key = g.certify(key)
		}
		canonical := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
		text, comment := g.layOut(key, canonical)
		cases[i] = Case{Name: fmt.Sprintf("seed-%d-key-%d", seed, i), Data: []byte(g.save(g.paste(text))), Canonical: canonical, Comment: comment}
	}
	return cases
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) bytes(count int) []byte {
	data := make([]byte, count)
	for i := range data {
		data[i] = byte(g.Uint32())
	}
	return data
}

func (g generator) key(keyType string) ssh.PublicKey {
	var fields []string
	switch {
	case keyType == ssh.KeyAlgoRSA:
		// A public key's readers cannot tell an odd number from a product of primes.
		modulus := pick(g, "\x00\xc1", "\x5f") + string(g.bytes(pick(g, 254, 382, 510))) + "\x01"
		fields = []string{pick(g, "\x01\x00\x01", "\x25"), modulus}
	case strings.Contains(keyType, "ed25519"):
		fields = []string{string(ed25519.NewKeyFromSeed(g.bytes(32)).Public().(ed25519.PublicKey))}
	default:
		name := keyType[strings.Index(keyType, "nistp"):][:8]
		curve := map[string]ecdh.Curve{"nistp256": ecdh.P256(), "nistp384": ecdh.P384(), "nistp521": ecdh.P521()}[name]
		size := map[string]int{"nistp256": 32, "nistp384": 48, "nistp521": 66}[name]
		private, err := curve.NewPrivateKey(append([]byte{0}, g.bytes(size-1)...))
		require.NoError(g.t, err)
		fields = []string{name, string(private.PublicKey().Bytes())}
	}
	if strings.HasPrefix(keyType, "sk-") {
		fields = append(fields, "ssh:")
	}
	key, err := ssh.ParsePublicKey([]byte(wire(keyType) + wire(fields...)))
	require.NoError(g.t, err)
	return key
}

func (g generator) certify(key ssh.PublicKey) ssh.PublicKey {
	signer, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(g.bytes(32)))
	require.NoError(g.t, err)
	// The id's length moves the signer's key through all three base64 alignments.
	certificate := &ssh.Certificate{
		Key: key, Serial: g.Uint64(), CertType: ssh.UserCert, KeyId: pick(g, "a", "ab", "abc"),
		ValidPrincipals: []string{"alice"}, ValidBefore: ssh.CertTimeInfinity,
	}
	require.NoError(g.t, certificate.SignCert(rand.NewChaCha8([32]byte(g.bytes(32))), signer))
	return certificate
}

func (g generator) layOut(key ssh.PublicKey, canonical string) (text, comment string) {
	comment = pick(g, "", "work", "alice@laptop", "José Müller 山田", `CORP\nina@PC`, "generated-by-azure")
	switch g.IntN(6) {
	case 0:
		return rfc4716(canonical, `Comment: "`+comment+"\"\n"), comment
	case 1:
		if crypto, ok := key.(ssh.CryptoPublicKey); ok && !strings.HasPrefix(key.Type(), "sk-") {
			der, err := x509.MarshalPKIXPublicKey(crypto.CryptoPublicKey())
			require.NoError(g.t, err)
			return armour("PUBLIC KEY", string(der)), ""
		}
	case 2:
		canonical = strings.TrimRight(canonical, "=")
	case 3:
		canonical = pick(g, "no-pty ", "host.example,192.0.2.1 ", "# added in May\n") + canonical
	default:
		canonical = key.Type() + " " + wrap(digitsOf(canonical), 20+g.IntN(60), pick(g, "\n", "\n  ", " ", "\u200b"))
	}
	return canonical + pick(g, " ", "\t", "\u00a0") + comment + "\n", comment
}

func (g generator) paste(text string) string {
	switch g.IntN(6) {
	case 0:
		quoted, err := json.Marshal(text)
		require.NoError(g.t, err)
		return string(quoted)
	case 1:
		return "> " + strings.ReplaceAll(text, "\n", "\n> ")
	case 2:
		return "<<EOT\n" + text + "\nEOT\n"
	case 3:
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func (g generator) save(text string) string {
	switch g.IntN(5) {
	case 0:
		return inUTF16(pick(g, "", "\ufeff")+text, pick[binary.AppendByteOrder](g, binary.BigEndian, binary.LittleEndian))
	case 1:
		return wrap(encode(text), 76, "\n")
	case 2:
		return "\ufeff" + text
	}
	return text
}
