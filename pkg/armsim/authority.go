package armsim

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

// authority is a throw-away CA. Its key signs one certificate, for loopback and the
// data planes, and is then dropped.
type authority struct {
	leaf tls.Certificate
	pool *x509.CertPool
	// dir holds file, the CA's certificate, and nothing else.
	dir, file string
}

func newAuthority() (*authority, error) {
	root, err := issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: "Holdfast simulator CA"},
		IsCA:    true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	if err != nil {
		return nil, err
	}
	hosts := []string{"localhost"}
	for _, plane := range dataPlanes {
		hosts = append(hosts, "*."+plane.suffix)
	}
	leaf, err := issue(&x509.Certificate{
		Subject:  pkix.Name{CommonName: "localhost"},
		DNSNames: hosts, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, root)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "holdfast-sim-")
	if err != nil {
		return nil, err
	}
	a := &authority{leaf: *leaf, pool: x509.NewCertPool(), dir: dir, file: filepath.Join(dir, "ca.pem")}
	a.pool.AddCert(root.Leaf)
	if err := os.WriteFile(a.file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Leaf.Raw}), 0o600); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return a, nil
}

// issue makes a key and its certificate, which signs itself if there is no issuer.
func issue(template *x509.Certificate, issuer *tls.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(1, 0, 0)
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	if err != nil {
		return nil, err
	}
	parsed, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: parsed}, err
}
