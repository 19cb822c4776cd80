package armsim

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

func init() {
	dataPlanes = append(dataPlanes, &dataPlane{suffix: vaultSuffix, ownerType: vaultType, read: (*Server).readJSON, route: routeVault})
}

// vaultCall is one request about a secret, key or certificate.
type vaultCall struct {
	*exchange
	store *Store
	vault *node
	kind  vaultItem
	id    ID
}

// vaultRoute is an operation, and the permission that an access policy must give for it.
type vaultRoute struct {
	permission string
	answer     func(vaultCall) (Object, error)
}

// vaultRoutes are keyed by method and path, where * is an item's name and a version is left out.
var vaultRoutes = map[string]vaultRoute{
	"GET items":                  {"list", vaultCall.list},
	"GET items/*":                {"get", vaultCall.get},
	"PUT items/*":                {"set", vaultCall.create},
	"POST items/*/create":        {"create", vaultCall.create},
	"POST items/*/import":        {"import", vaultCall.create},
	"PATCH items/*":              {"update", vaultCall.update},
	"DELETE items/*":             {"delete", vaultCall.delete},
	"GET items/*/pending":        {"get", vaultCall.pending},
	"GET items/*/rotationpolicy": {"getrotationpolicy", vaultCall.rotationPolicy},
	"PUT items/*/rotationpolicy": {"setrotationpolicy", vaultCall.rotationPolicy},
	"GET deleted/*":              {"get", vaultCall.getDeleted},
	"POST deleted/*/recover":     {"recover", vaultCall.recover},
	"DELETE deleted/*":           {"purge", vaultCall.purge},
}

func routeVault(s *Store, vault *node, x *exchange) (reply, error) {
	kind, deleted, found := vaultItemIn(x.data.segment(0))
	name, last := x.data.segment(1), strings.ToLower(x.data.segment(2))
	if kind.name == "certificate" && (name == "contacts" || name == "issuers") {
		return vaultDocument(vault, x)
	}
	key := x.method + map[bool]string{false: " items", true: " deleted"}[deleted]
	if name != "" {
		key += "/*"
	}
	route, known := vaultRoutes[key+"/"+last]
	isVersion := last != "versions" && last != "policy" && (x.method == http.MethodGet || x.method == http.MethodPatch)
	if !known && (last == "" || isVersion) && len(x.data.segments) <= 3 {
		route, known = vaultRoutes[key]
	}
	if !found || !known || route.permission == "set" && kind.name != "secret" {
		return reply{}, noDataRoute(x)
	}
	call := vaultCall{x, s, vault, kind, vault.id.Child(kind.typeName(), name)}
	if err := call.checkAccess(route.permission); err != nil {
		return reply{}, err
	}
	body, err := route.answer(call)
	switch body = body.Clone(); {
	case body == nil:
		return reply{status: http.StatusNoContent}, err
	case kind.name == "certificate" && route.permission == "create":
		return reply{status: http.StatusAccepted, body: body}, err
	}
	dropNulls(map[string]any(body))
	return ok(body), err
}

// vaultDocument keeps a vault's certificate contacts and issuers as they are sent.
func vaultDocument(vault *node, x *exchange) (reply, error) {
	documents, name := vault.body.documents(), strings.ToLower(strings.Join(x.data.segments, "/"))
	if x.body != nil {
		documents[name] = normalize(x.body)
	}
	body := asObject(documents[name]).Clone()
	if body == nil {
		return reply{}, Refuse(http.StatusNotFound, "NotFound", "The vault has no %s.", name)
	}
	if body["id"] = x.path; x.method == http.MethodDelete {
		delete(documents, name)
	}
	return ok(body), nil
}

// checkAccess refuses what none of a vault's access policies allows. The simulator knows no
// groups, so any policy may be the caller's. It does not judge roles, nor a vault with no policy.
func (c vaultCall) checkAccess(permission string) error {
	if c.kind.name == "secret" && permission == "update" {
		permission = "set"
	}
	policies := c.vault.body.Objects(accessPolicies)
	if len(policies) == 0 || c.vault.body.Bool("properties.enableRbacAuthorization") || slices.ContainsFunc(policies, func(policy Object) bool {
		return slices.ContainsFunc(policy.Strings("permissions."+c.kind.name+"s"), func(given string) bool {
			return strings.EqualFold(given, permission) || strings.EqualFold(given, "all") && permission != "purge"
		})
	}) {
		return nil
	}
	return Refuse(http.StatusForbidden, "Forbidden", "The user, group or application does not have %ss %s permission on key vault '%s'. "+
		"Add it to the access policy of whoever runs Terraform.", c.kind.name, permission, c.vault.id.Name)
}

func (c vaultCall) notFound() error {
	return Refuse(http.StatusNotFound, strings.ToUpper(c.kind.name[:1])+c.kind.name[1:]+"NotFound",
		"A %s with (name/id) %s was not found in this key vault.", c.kind.name, c.id.Name)
}

// bundle is one version of an item as the data plane returns it; "" is the current one.
func (c vaultCall) bundle(item Object, version string) (Object, error) {
	if item == nil {
		return nil, c.notFound()
	}
	current, versions := lastSegment(item.String(c.kind.versionPath())), item.inner(withheld).inner("versions")
	if version = cmp.Or(version, current); version != current && versions[version] == nil {
		return nil, c.notFound()
	}
	answer := c.summary(item)
	answer["id"] = answer.ID() + "/" + version
	c.kind.bundle(answer, item.Object("properties"), versions.inner(version))
	return answer, nil
}

func (c vaultCall) summary(item Object) Object {
	answer := Object{
		"id":   vaultURL(c.vault.id.Name) + c.kind.name + "s/" + lastSegment(item.ID()),
		"tags": item["tags"], "attributes": item.Get("properties.attributes"), "contentType": item.Get("properties.contentType"),
	}.Clone()
	days, level := c.vault.body.Int(vaultRetention), "Recoverable"
	if days < 90 {
		level = "Customized" + level
	}
	if !c.vault.body.Bool(purgeProtection) {
		level += "+Purgeable"
	}
	answer.inner("attributes").merge(Object{"recoverableDays": days, "recoveryLevel": level})
	return answer
}

func (c vaultCall) list() (Object, error) {
	var items []Object
	for _, item := range c.store.Children(c.vault.id, c.kind.typeName()) {
		summary := c.summary(item)
		summary["kid"] = summary["id"]
		items = append(items, summary)
	}
	return Object{"value": items}, nil
}

func (c vaultCall) get() (Object, error) {
	item, version := c.store.Get(c.id), c.data.segment(2)
	if certificate := c.store.Get(c.vault.id.Child(vaultType+"/certificates", c.id.Name)); item == nil && certificate != nil && c.kind.name == "secret" {
		// A certificate is also a secret.
		item = Object{"id": c.id.String(), "properties": Object{"secretUriWithVersion": certificate.Get("properties.certificateUriWithVersion")}}
	}
	return c.bundle(item, version)
}

// sent turns the request's body into that of the resource.
func (c vaultCall) sent() Object {
	properties := Object{}
	for field, property := range map[string]string{
		"attributes": "attributes", "contentType": "contentType", "policy": "policy", "release_policy": "release_policy",
		"kty": "kty", "key_ops": "keyOps", "key_size": "keySize", "crv": "curveName",
	} {
		properties[property] = c.body[field]
	}
	if c.kind.name == "secret" {
		properties["value"] = c.body["value"]
	}
	return Object{"tags": c.body["tags"], "properties": properties}.Clone()
}

func (c vaultCall) create() (Object, error) {
	if c.bin()[c.binKey()] != nil {
		return nil, Refuse(http.StatusConflict, "Conflict", "The %s %s is currently in a deleted but recoverable state, and its name cannot be reused; "+
			"in this state, it can only be recovered or purged.", c.kind.name, c.id.Name)
	}
	body := c.sent()
	body.Set("properties.rotationPolicy", c.store.Get(c.id).Get("properties.rotationPolicy"))
	return c.write(body)
}

func (c vaultCall) write(body Object) (Object, error) {
	if err := c.store.put(c.id, body); err != nil {
		return nil, err
	}
	return c.bundle(c.store.Get(c.id), "")
}

func (c vaultCall) update() (Object, error) {
	if c.store.Get(c.id) == nil {
		return nil, c.notFound()
	}
	return c.write(patched(c.store.Get(c.id), c.sent()))
}

func (c vaultCall) pending() (Object, error) {
	answer, err := c.bundle(c.store.Get(c.id), "")
	return Object{"id": c.path, "status": "completed", "target": answer["id"], "issuer": answer.Get("policy.issuer")}, err
}

func (c vaultCall) rotationPolicy() (Object, error) {
	key := c.store.Get(c.id)
	if key == nil {
		return nil, c.notFound()
	}
	if c.body != nil {
		key.Set("properties.rotationPolicy", c.body)
	}
	policy := Object{"id": c.path}
	policy.merge(key.Object("properties.rotationPolicy"))
	return policy, nil
}

// bin holds the vault's items that are deleted and can be recovered.
func (c vaultCall) bin() Object { return c.vault.body.inner(withheld).inner("deleted") }

func (c vaultCall) binKey() string { return c.kind.name + "/" + strings.ToLower(c.id.Name) }

func (c vaultCall) delete() (Object, error) {
	item := c.store.Get(c.id)
	if item == nil {
		return nil, c.notFound()
	}
	c.bin()[c.binKey()] = normalize(item)
	c.store.Remove(c.id)
	return c.getDeleted()
}

func (c vaultCall) getDeleted() (Object, error) {
	answer, err := c.bundle(asObject(c.bin()[c.binKey()]), "")
	if err == nil {
		answer["value"], answer["recoveryId"] = nil, vaultURL(c.vault.id.Name)+"deleted"+c.kind.name+"s/"+c.id.Name
	}
	return answer, err
}

func (c vaultCall) recover() (Object, error) {
	item := asObject(c.bin()[c.binKey()])
	if item != nil {
		delete(c.bin(), c.binKey())
		c.store.Save(c.id, item)
	}
	return c.bundle(item, "")
}

func (c vaultCall) purge() (Object, error) {
	switch {
	case c.bin()[c.binKey()] == nil:
		return nil, c.notFound()
	case c.vault.body.Bool(purgeProtection):
		return nil, Refuse(http.StatusForbidden, "Forbidden", `Operation "purge" is not allowed because purge protection is enabled for this vault.`)
	}
	delete(c.bin(), c.binKey())
	return nil, nil
}
