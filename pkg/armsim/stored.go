package armsim

import (
	"cmp"
	"net/http"
	"strings"
)

// StoredOnly returns the ids of the resources whose type is not modelled, in order. The simulator
// keeps them as they were sent, so it cannot tell whether Azure would have accepted them.
func (s *Server) StoredOnly() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var ids []string
	for _, n := range s.store.all() {
		if t := s.store.typeOf(n.id.Type); t != nil && t.echoed && !t.setting && n.id.Name != rootRule {
			ids = append(ids, n.id.String())
		}
	}
	return ids
}

// typeFor is typeOf for a request: with Options.StoreUnknownTypes, every name has a type.
func (s *Store) typeFor(name string) *Type {
	if t := s.typeOf(name); t != nil || !s.storesUnknown {
		return t
	}
	return storedType(name)
}

// learn makes a type known, because a resource of it is about to be stored.
func (s *Store) learn(name string) {
	s.types[strings.ToLower(name)] = cmp.Or(s.typeFor(name), &Type{Name: name, echoed: true, createdStatus: http.StatusOK})
}

// storedType gives a type what all of Resource Manager's have in common, and the exceptions in
// stored_traits.go. Each write answers with an operation that has already ended, which suits a
// client that polls as well as one that does not.
func storedType(name string) *Type {
	status := statusFor(name, putStatuses, http.StatusOK)
	t := &Type{
		Name: name, echoed: true, setting: settingTypes.has(name), anyScope: strings.Count(name, "/") == 1,
		createdStatus: status, updatedStatus: status,
		patchedStatus: statusFor(name, patchStatuses, http.StatusOK),
		deletedStatus: statusFor(name, deleteStatuses, http.StatusNoContent),
		Fill:          fillStored,
	}
	t.LongRunning, t.instant = !t.setting && !statelessTypes.has(name), true
	for types, rule := range storedRules {
		if types.has(name) {
			rule(t)
		}
	}
	return t
}

// provide stores a setting when it is first asked for, since Azure has it from the start.
func (s *Store) provide(id ID) {
	// A site has every config but the one for backups.
	if id.Type == "" || s.Get(id) != nil || strings.HasSuffix(id.key(), "/config/backup") {
		return
	}
	s.provide(id.Parent())
	if t := s.typeFor(id.Type); t != nil && t.setting && s.exists(id.Parent()) {
		s.learn(id.Type)
		s.create(id, Object{"properties": Object{}})
	}
}

// routeStored answers a path that goes on for one segment after a resource, if no modelled type does.
func (s *Server) routeStored(x *exchange, id ID, rest string) (reply, error) {
	name, owner := strings.ToLower(lastSegment(rest)), s.store.typeFor(id.Type)
	x.echoed = true
	switch {
	case x.method == http.MethodPost && strings.HasSuffix(name, "nameavailability"):
		typeName := x.body.String("type")
		if !strings.Contains(typeName, "/") {
			typeName = namespace(rest) + "/" + strings.TrimSuffix(typeName, "s") + "s"
		}
		return ok(s.store.nameAvailability(typeName, x.body.String("name"))), nil
	case isRegion(id) && !strings.HasPrefix(name, "deleted"):
		// What a region offers is not ours to know, and an empty list would be a wrong answer.
		return reply{}, notSimulated(x.method, x.path, "Only Azure knows what a region offers.")
	case isRegion(id):
		return ok(Object{"value": []Object{}}), nil
	case x.method == http.MethodGet && name == "content":
		text := s.store.Get(id.Child(id.Type+"/draft", name)).String(plainText)
		return reply{status: http.StatusOK, header: http.Header{"Content-Type": {"text/plain"}}, encoded: []byte(text)}, nil
	case x.method == http.MethodGet && storedDocuments[name] == nil:
		return s.list(x, s.store.typeFor(rest), id)
	case s.store.Get(id) == nil:
		return reply{}, s.store.missing(id)
	}
	if err := s.store.checkLocks(x.method, id); err != nil {
		return reply{}, err
	}
	switch {
	case x.method != http.MethodPost:
		return s.document(x, id, name), nil
	case name == "list" || name == "getstatus":
		// App Service and Data Factory keep some of their reads behind a POST.
		return reply{status: http.StatusOK, header: s.ended(x, id), body: s.store.view(id)}, nil
	case listsKeys(name):
		return ok(withKnownKeys(keyListing(id), s.store.Get(id), name)), nil
	case owner.echoed:
		return reply{status: http.StatusOK, header: s.ended(x, id), body: Object{}}, nil
	}
	return reply{}, notSimulated(x.method, x.path, unknownAction)
}

func isRegion(id ID) bool {
	for ; id.Type != ""; id = id.Parent() {
		if strings.EqualFold(lastSegment(id.Type), "locations") {
			return true
		}
	}
	return false
}

// document reads or writes a part of a resource that has a path but no name.
func (s *Server) document(x *exchange, owner ID, name string) reply {
	documents := s.store.Get(owner).documents()
	if x.method != http.MethodGet {
		documents[name] = normalize(x.body)
	} else if documents[name] == nil {
		return ok(storedDocuments[name].Clone())
	}
	return ok(documents.inner(name).Clone())
}

// nameAvailability answers for a name that must be unique among all of a type's resources.
func (s *Store) nameAvailability(typeName, name string) Object {
	taken := s.named(typeName, name) != nil
	// Services disagree on the field's name.
	answer := Object{"nameAvailable": !taken, "isNameAvailable": !taken, "isAvailable": !taken, "available": !taken}
	if taken {
		answer["reason"], answer["message"] = "AlreadyExists", "The name '"+name+"' is already in use."
	}
	return answer
}
