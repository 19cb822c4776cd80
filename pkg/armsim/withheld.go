package armsim

import "strings"

// withheld is the property of a stored body that holds what a plain GET never returns, such as
// keys and a secret's value. A snapshot may bring it, and no view shows it. It may have:
//
//   - listings: by lower-case action, or "*" for any, fields that replace those of a key listing
//   - versions: of a secret, key or certificate, what the vault's data plane returns for each
//   - documents: the parts of a resource that have a path but no id
//   - entries: the blobs or files in a container or share
//   - deleted, vault and items: what can be recovered of a vault
const withheld = "withheld"

func (o Object) documents() Object { return o.inner(withheld).inner("documents") }

// keepWithheld carries it over a write, since no client can send or drop it.
func (c *Change) keepWithheld() {
	delete(c.New, withheld)
	if c.Old[withheld] != nil {
		c.New.Set(withheld, c.Old[withheld])
	}
}

// withKnownKeys puts the keys that a snapshot brought in place of simulated ones.
func withKnownKeys(listing, resource Object, action string) Object {
	if listing = listing.Clone(); listing != nil && listsKeys(strings.ToLower(action)) {
		known := resource.Object(withheld + ".listings")
		listing.merge(asObject(known["*"]))
		listing.merge(asObject(known[strings.ToLower(action)]))
	}
	return listing
}
