package armsim

import (
	"net/http"
	"strings"
)

// withheld is the property of a stored body that holds what a plain GET never returns, such as
// keys and a secret's value. A snapshot may bring it, and no view shows it. It may have:
//
//   - listings: by lower-case action, or "*" for any, fields that replace those of a key listing
//   - versions: of a secret, key or certificate, what the vault's data plane returns for each
//   - documents: the parts of a resource that have a path but no id
const withheld = "withheld"

// inner returns the object under one key, which may have dots in it, and adds it if it is absent.
func (o Object) inner(key string) Object {
	if asObject(o[key]) == nil {
		o[key] = map[string]any{}
	}
	return asObject(o[key])
}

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

// named returns the resource of a type whose names are unique in all of Azure, or nil.
func (s *Store) named(typeName, name string) *node {
	for _, n := range s.byType[strings.ToLower(typeName)] {
		if n.body != nil && strings.EqualFold(n.id.Name, name) {
			return n
		}
	}
	return nil
}

// checkNameFree refuses a second resource with a name that is part of a host name.
func (c *Change) checkNameFree(code string) error {
	if other := c.Store.named(c.ID.Type, c.ID.Name); c.Old == nil && other != nil {
		return Refuse(http.StatusConflict, code, "The name '%s' is already in use, by %s. It must be unique in all of Azure.", c.ID.Name, other.id)
	}
	return nil
}
