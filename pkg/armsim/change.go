package armsim

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

const provisioningState = "properties.provisioningState"

// Change is one write or deletion, as a Type's hooks see it.
type Change struct {
	Store *Store
	ID    ID
	// Old is nil at creation, and New is nil at deletion.
	Old, New Object
	// Parent is the resource above, as it will be after this request.
	Parent Object
	// APIVersion is empty for a change made through the Go API.
	APIVersion string

	kind *Type
	// asked is ID as the request spelled it.
	asked ID
	// exact is set for Server.Update, whose edit starts from the whole resource: what it leaves
	// out is meant to go, and it may set what only Azure could.
	exact bool
	// embedded holds the writes of children that came inside the body, and outer is their way back.
	embedded []*Change
	outer    *Change
	// dropped holds the embedded children that this write deletes.
	dropped []ID
	// held is what was under a resource that has been removed.
	held index
}

// Default fills in a path that the request left empty: with value at creation, and with what the
// resource had at an update, because Azure does not give old resources new defaults.
func (c *Change) Default(path string, value any) {
	if c.Old == nil {
		c.New.Default(path, value)
	}
	c.keep(path)
}

// Assign sets a path that only Azure writes: to value at creation, and never again.
func (c *Change) Assign(path string, value any) {
	if c.APIVersion != "" {
		c.New.Delete(path)
	}
	c.Default(path, value)
}

func (c *Change) keep(paths ...string) {
	for _, path := range paths {
		if !c.exact && c.Old.Get(path) != nil {
			c.New.Default(path, c.Old.Get(path))
		}
	}
}

// since reports whether the request's API version is that one or later. The Go API speaks the latest.
func (c *Change) since(apiVersion string) bool {
	return c.APIVersion == "" || c.APIVersion >= apiVersion
}

func (c *Change) isPreview() bool { return strings.HasSuffix(c.APIVersion, "-preview") }

// turnsOn reports whether this change is the one that sets a switch.
func (c *Change) turnsOn(path string) bool { return c.New.Bool(path) && !c.Old.Bool(path) }

// changes reports whether path had a value and gets another. A value that Old lacks is unknown
// rather than empty, because a snapshot may be sparse.
func (c *Change) changes(path string) bool {
	if !c.Old.Has(path) {
		return false
	}
	switch old := c.Old.Get(path).(type) {
	case string:
		return !c.New.is(path, old)
	case []any:
		if texts := c.Old.Strings(path); len(texts) == len(old) {
			return !slices.Equal(slices.Sorted(slices.Values(texts)), slices.Sorted(slices.Values(c.New.Strings(path))))
		}
	}
	return !reflect.DeepEqual(c.Old.Get(path), c.New.Get(path))
}

func (c *Change) notAllowed(path string) *Error {
	target := strings.TrimPrefix(path, "properties.")
	return Refuse(cmp.Or(c.kind.immutableStatus, http.StatusBadRequest),
		"PropertyChangeNotAllowed", "Changing property '%s' is not allowed.", target).at(target)
}

// checkNameFree refuses a second resource with a name that is part of a host name.
func (c *Change) checkNameFree(code string) error {
	if other := c.Store.named(c.ID.Type, c.ID.Name); c.Old == nil && other != nil {
		return Refuse(http.StatusConflict, code, "The name '%s' is already in use, by %s. It must be unique in all of Azure.", c.ID.Name, other.id)
	}
	return nil
}

// fill turns the body that was sent into the one that Azure would store.
func (c *Change) fill() {
	c.asked = c.ID
	if n := c.Store.nodes[c.ID.key()]; n != nil && n.body != nil {
		c.ID, c.Old = n.id, n.body
	} else {
		c.ID = c.Store.spell(c.ID)
	}
	if c.outer == nil {
		c.Parent = c.Store.Get(c.ID.Parent())
	}
	c.kind = c.Store.typeOf(c.ID.Type)

	dropNulls(map[string]any(c.New))
	c.keepWithheld()
	c.New["id"] = cmp.Or(c.Old.ID(), c.ID.String())
	c.New["name"], c.New["type"] = c.ID.Name, c.kind.Name
	if c.New.Has("location") {
		c.New["location"] = locationName(c.New.String("location"))
	}
	c.keep("location")
	if !c.exact && (c.kind.hasState() || c.Old.Has(provisioningState)) {
		c.New.Set(provisioningState, "Succeeded")
	}
	c.fillIdentity()
	c.keep(c.kind.Immutable...)
	for path, value := range c.kind.Defaults {
		c.Default(path, value)
	}
	if c.kind.Fill != nil {
		c.kind.Fill(c)
	}
	c.kind.embed.split(c)
}

// locationName turns "West Europe" into "westeurope".
func locationName(location string) string {
	return strings.ToLower(strings.ReplaceAll(location, " ", ""))
}

func (c *Change) fillIdentity() {
	if strings.Contains(strings.ToLower(c.New.String("identity.type")), "systemassigned") {
		c.Assign("identity.principalId", uuid.NewString())
		c.New.Default("identity.principalId", uuid.NewString())
		c.New.Default("identity.tenantId", c.Store.tenantID)
	} else {
		c.New.Delete("identity.principalId", "identity.tenantId")
	}
	assigned, before := c.New.Object("identity.userAssignedIdentities"), c.Old.Object("identity.userAssignedIdentities")
	for id := range assigned {
		if known := asObject(before[id]); known.Has("principalId") {
			assigned[id] = normalize(known)
			continue
		}
		clientID, principalID := c.Store.identityIDs(id)
		assigned[id] = map[string]any{"clientId": clientID, "principalId": principalID}
	}
}

func (c *Change) check() error {
	if old := c.Old.String("location"); old != "" && locationName(old) != locationName(c.New.String("location")) {
		code := "InvalidResourceLocation"
		if c.ID.is(groupType) {
			code = "InvalidResourceGroupLocation"
		}
		return Refuse(http.StatusConflict, code, "The resource '%s' already exists in location '%s'. "+
			"A resource with the same name cannot be created in location '%s'.", c.ID.Name, old, c.New.String("location"))
	}
	for _, path := range c.kind.Immutable {
		if c.changes(path) {
			return c.kind.refusal(c.notAllowed(path))
		}
	}
	if c.kind.Check != nil {
		if err := c.kind.Check(c); err != nil {
			return c.kind.refusal(err)
		}
	}
	for _, child := range c.embedded {
		if err := child.check(); err != nil {
			return err
		}
	}
	return nil
}

func (c *Change) save() {
	c.New.Delete(c.kind.Secrets...)
	c.Store.Save(c.ID, c.New)
	for _, id := range c.dropped {
		c.Store.Remove(id)
	}
	for _, child := range c.embedded {
		child.save()
	}
	if c.kind.Saved != nil {
		c.kind.Saved(c)
	}
}

// create makes a resource that Azure makes along with another, unless it exists.
func (s *Store) create(id ID, body Object) {
	if s.Get(id) == nil {
		change := &Change{Store: s, ID: id, New: body.Clone()}
		change.fill()
		change.save()
	}
}

// put writes a resource for a data plane, under its type's rules. Locks do not reach that far.
func (s *Store) put(id ID, body Object) error {
	change := &Change{Store: s, ID: id, New: body.Clone()}
	change.fill()
	if err := change.check(); err != nil {
		return err
	}
	change.save()
	return nil
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }
