package keycorpus

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/binary"
	"encoding/pem"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
)

func refused(name, text, cause string) Case {
	return Case{Name: name, Data: []byte(text), Cause: cause}
}

// Mistakes returns refusals that the files leave out.
func Mistakes(t testing.TB) []Case {
	ed, rsa := line(t, "ed25519"), line(t, "rsa3072")
	modulus, point := blobOf(t, rsa)[22:], blobOf(t, ed)[19:]
	block, _ := pem.Decode(Read(t, "ok-spki-rsa2048.pem"))
	der := string(block.Bytes)
	certificate := line(t, "certificate")

	return []Case{
		refused("only-blanks", "\ufeff \r\n\t", "empty"),
		refused("one-byte-too-many", ed+strings.Repeat(" ", 64<<10+1-len(ed)), "too-large"),
		refused("binary", "\x89PNG\r\n\x1a\n\x00\x00\xff", "no-key-found"),
		refused("only-a-commented-key", "# "+ed, "no-key-found"),
		refused("windows-path", `C:\Users\nina\.ssh\id_ed25519.pub`, "file-path"),
		refused("path-of-base64-letters", "/home/alice/keys", "file-path"),
		refused("md5-fingerprint", "MD5:6f:c2:15:65:c0:6c:25:94:21:d4:d6:69:33:55:7a:d4", "fingerprint"),

		refused("second-key-is-cut", ed+"\n"+rsa[:60], "multiple-keys"),
		refused("second-key-is-glued", ed+rsa, "multiple-keys"),
		refused("pem-and-another-line", armour("PUBLIC KEY", der)+ed, "multiple-keys"),
		refused("two-pems", armour("PUBLIC KEY", der)+string(Read(t, "ok-spki-ed25519.pem")), "multiple-keys"),

		refused("cut-inside-the-type", ed[:22], "truncated"),
		refused("cut-before-an-address", ed[:len(ed)-5]+" alice@laptop", "truncated"),
		refused("cut-before-a-longer-word", ed[:len(ed)-3]+" laptop", "truncated"),
		refused("cut-inside-a-heredoc", "<<EOT\n"+ed[:len(ed)-3]+"\nEOT\n", "truncated"),
		refused("cut-certificate", certificate[:len(certificate)-20], "truncated"),
		refused("cut-pem", armour("PUBLIC KEY", der[:200]), "truncated"),
		refused("huge-length", "ssh-rsa "+encode(wire("ssh-rsa")+"\xff\xff\xff\xff"+modulus), "truncated"),

		refused("url-safe-alphabet", "ssh-rsa "+strings.NewReplacer("+", "-", "/", "_").Replace(digitsOf(rsa)), "invalid-characters"),
		refused("comment-without-a-space", ed+"alice", "trailing-bytes"),
		refused("pem-with-more-bytes", armour("PUBLIC KEY", der+"more"), "trailing-bytes"),
		refused("plain-type-on-a-certificate", "ssh-ed25519 "+digitsOf(certificate), "type-mismatch"),
		refused("unknown-type", lineOf("ssh-ed448", point), "unsupported-type"),
		refused("x25519-pem", armour("PUBLIC KEY", "\x30\x2a\x30\x05\x06\x03\x2b\x65\x6e\x03\x21\x00"+point), "unsupported-type"),

		refused("start-lost", "ssh-rsa "+digitsOf(rsa)[4:], "malformed-key"),
		refused("spare-bits-set", strings.Replace(rsa, "R0=", "R1=", 1), "malformed-key"),
		refused("even-exponent", lineOf("ssh-rsa", "\x04", modulus), "malformed-key"),
		refused("negative-modulus", lineOf("ssh-rsa", "\x03", modulus[1:]), "malformed-key"),
		refused("empty-modulus", lineOf("ssh-rsa", "\x03", ""), "malformed-key"),
		refused("curve-differs-from-type", lineOf("ecdsa-sha2-nistp384", "nistp256", blobOf(t, line(t, "ecdsa256"))[39:]), "malformed-key"),
	}
}

// Secrets returns private keys, made afresh, in the ways that they get pasted.
func Secrets(t testing.TB) []Case {
	must := func(der []byte, err error) string {
		require.NoError(t, err)
		return string(der)
	}
	_, edKey, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	rsaKey, err := rsa.GenerateKey(rand.Reader, 1024)
	require.NoError(t, err)
	ecKey, err := ecdsa.GenerateKey(elliptic.P384(), rand.Reader)
	require.NoError(t, err)
	block, err := ssh.MarshalPrivateKey(edKey, "")
	require.NoError(t, err)

	public, openssh := line(t, "ed25519"), armour(block.Type, string(block.Bytes))
	pkcs1 := string(x509.MarshalPKCS1PrivateKey(rsaKey))
	putty := "PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none\nPublic-Lines: 1\n" + digitsOf(public) +
		"\nPrivate-Lines: 1\n" + encode(wire(string(edKey.Seed()))) + "\n"

	return []Case{
		refused("openssh", openssh, "private-key"),
		refused("pkcs1", armour("RSA PRIVATE KEY", pkcs1), "private-key"),
		refused("in-utf16", inUTF16(openssh, binary.BigEndian), "private-key"),
		refused("in-base64", wrap(encode(openssh), 76, "\n"), "private-key"),
		refused("after-a-public-key", public+" alice\n"+openssh, "private-key"),
		refused("in-base64-as-a-comment", public+" "+encode("\n"+openssh), "private-key"),
		refused("commented-out", public+"\n# "+strings.ReplaceAll(openssh, "\n", "\n# "), "private-key"),
		refused("openssh-body", public+" "+encode(string(block.Bytes)), "private-key"),
		refused("pkcs1-body", public+" "+encode(pkcs1), "private-key"),
		refused("pkcs8-rsa-body", encode(must(x509.MarshalPKCS8PrivateKey(rsaKey))), "private-key"),
		refused("pkcs8-ed25519-body", encode(must(x509.MarshalPKCS8PrivateKey(edKey))), "private-key"),
		refused("pkcs8-ecdsa-body", encode(must(x509.MarshalPKCS8PrivateKey(ecKey))), "private-key"),
		refused("sec1-body", encode(must(x509.MarshalECPrivateKey(ecKey))), "private-key"),
		refused("putty", putty, "putty-private-key"),
		refused("putty-in-base64", encode(putty), "putty-private-key"),
	}
}
