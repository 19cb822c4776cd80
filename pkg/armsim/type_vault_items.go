package armsim

import (
	"cmp"
	"crypto/ecdh"
	"crypto/rand"
	"crypto/sha1"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"time"
)

// vaultItem is a kind of thing in a vault. Each is stored as Resource Manager shows it, with what
// only the data plane returns withheld by version.
type vaultItem struct {
	// name is in the singular, as in properties.secretUri.
	name string
	// material takes the parts that make a new version out of a write. It returns nil if there are none.
	material func(*Change) Object
	// bundle adds to the data plane's answer what is particular to the kind.
	bundle func(answer, properties, material Object)
}

var vaultItems = []vaultItem{
	{"secret", secretMaterial, secretBundle},
	{"key", keyMaterial, keyBundle},
	{"certificate", certificateMaterial, certificateBundle},
}

func init() {
	for _, kind := range vaultItems {
		register(Type{Name: kind.typeName(), Fill: kind.fill, createdStatus: http.StatusOK})
	}
}

func (k vaultItem) typeName() string { return vaultType + "/" + k.name + "s" }

func (k vaultItem) versionPath() string { return "properties." + k.name + "UriWithVersion" }

func (k vaultItem) fill(c *Change) {
	address := vaultURL(c.ID.Parent().Name) + k.name + "s/" + c.ID.Name
	c.New.Set("properties."+k.name+"Uri", address)
	c.New.Default("properties.attributes.enabled", true)
	c.New.Default("properties.attributes.created", time.Now().Unix())
	c.New.Set("properties.attributes.updated", time.Now().Unix())
	if material := k.material(c); material != nil {
		version := randomHex(32)
		c.New.inner(withheld).inner("versions")[version] = normalize(material)
		c.New.Set(k.versionPath(), address+"/"+version)
	}
	c.keep(k.versionPath())
}

func secretMaterial(c *Change) Object {
	value := c.New.Get("properties.value")
	if value == nil {
		return nil
	}
	c.New.Delete("properties.value")
	return Object{"value": value}
}

func secretBundle(answer, _, material Object) {
	answer["value"] = "simulated-secret"
	answer.merge(material)
}

// keyMaterial makes the public half of a key. There is no private half, so nothing can be signed or decrypted.
func keyMaterial(c *Change) Object {
	if c.New.Has("properties.keyUriWithVersion") {
		return nil
	}
	c.New.Default("properties.keyOps", []string{"encrypt", "decrypt", "sign", "verify", "wrapKey", "unwrapKey"})
	return publicKey(c.New.Object("properties"))
}

func publicKey(properties Object) Object {
	encode := base64.RawURLEncoding.EncodeToString
	if !strings.HasPrefix(properties.String("kty"), "EC") {
		modulus := make([]byte, min(max(properties.Int("keySize"), 2048), 4096)/8)
		rand.Read(modulus)
		modulus[0], modulus[len(modulus)-1] = modulus[0]|0x80, modulus[len(modulus)-1]|1
		return Object{"n": encode(modulus), "e": "AQAB"}
	}
	name := cmp.Or(properties.String("curveName"), "P-256")
	// Generating a key on one of these curves cannot fail.
	key, _ := cmp.Or(map[string]ecdh.Curve{"P-384": ecdh.P384(), "P-521": ecdh.P521()}[name], ecdh.P256()).GenerateKey(rand.Reader)
	point := key.PublicKey().Bytes()[1:]
	return Object{"crv": name, "x": encode(point[:len(point)/2]), "y": encode(point[len(point)/2:])}
}

func keyBundle(answer, properties, material Object) {
	if len(material) == 0 {
		// A snapshot has no key material, and the one made up here is stored with the version.
		material.merge(publicKey(properties))
	}
	key := Object{"kid": answer["id"], "kty": properties["kty"], "key_ops": properties["keyOps"]}
	key.merge(material)
	answer["key"], answer["release_policy"] = key, properties["release_policy"]
	delete(answer, "id")
}

// certificateMaterial stands in a self-signed certificate, also for one that is imported or ordered.
func certificateMaterial(c *Change) Object {
	if c.New.Has("properties.certificateUriWithVersion") {
		return nil
	}
	policy := c.New.inner("properties").inner("policy")
	policy.Default("issuer.name", "Unknown")
	for name, value := range (Object{"exportable": true, "kty": "RSA", "key_size": 2048, "reuse_key": false}) {
		policy.Default("key_props."+name, value)
	}
	policy.Default("secret_props.contentType", "application/x-pkcs12")
	policy.Default("x509_props.subject", "CN="+c.ID.Name)
	policy.Default("x509_props.validity_months", 12)
	policy.Default("x509_props.key_usage", []string{})
	certificate, err := issue(&x509.Certificate{Subject: pkix.Name{CommonName: strings.ToValidUTF8(c.ID.Name, "")}}, nil)
	if err != nil {
		panic(err)
	}
	c.New.Default("properties.attributes.nbf", certificate.Leaf.NotBefore.Unix())
	c.New.Default("properties.attributes.exp", certificate.Leaf.NotAfter.Unix())
	thumbprint := sha1.Sum(certificate.Leaf.Raw)
	return Object{"cer": certificate.Leaf.Raw, "x5t": base64.RawURLEncoding.EncodeToString(thumbprint[:])}
}

func certificateBundle(answer, properties, material Object) {
	for field, collection := range map[string]string{"sid": "/secrets/", "kid": "/keys/"} {
		answer[field] = strings.Replace(answer.ID(), "/certificates/", collection, 1)
	}
	answer["policy"] = properties["policy"]
	answer.merge(material)
}

// vaultItemIn returns the kind that a data plane's first segment names, such as "deletedkeys".
func vaultItemIn(segment string) (kind vaultItem, deleted, found bool) {
	name, deleted := strings.CutPrefix(strings.ToLower(segment), "deleted")
	index := slices.IndexFunc(vaultItems, func(k vaultItem) bool { return k.name+"s" == name })
	if index < 0 {
		return vaultItem{}, false, false
	}
	return vaultItems[index], deleted, true
}
