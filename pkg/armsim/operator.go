package armsim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Get returns a copy of a resource as a client would read it, or nil if there is none.
func (s *Server) Get(id string) Object {
	parsed, err := ParseID(id)
	if err != nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.store.view(parsed)
}

// List returns a copy of every resource of a full type, in order of id.
func (s *Server) List(typeName string) []Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	var bodies []Object
	for _, n := range sortedByID(s.store.byType.stored(typeName)) {
		bodies = append(bodies, s.store.view(n.id))
	}
	return bodies
}

func sortedByID(nodes []*node) []*node {
	slices.SortFunc(nodes, func(a, b *node) int { return cmp.Compare(a.id.key(), b.id.key()) })
	return nodes
}

// Put creates or replaces a resource as an all-powerful operator would: Azure's defaults are
// filled in, but no lock or rule refuses it, and a missing group is created.
func (s *Server) Put(id string, body Object) error {
	parsed, err := ParseID(id)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.store.force(&Change{Store: s.store, ID: parsed, New: asObject(normalize(body))})
}

// Update edits a resource behind its clients' backs. No lock or rule refuses the edit, and what
// follows from it is filled in, such as the address of an issuer that it turns on. The server is
// locked while edit runs, so edit must not call it.
func (s *Server) Update(id string, edit func(Object)) error {
	return s.withResource(id, func(parsed ID) error { return s.store.edit(parsed, edit) })
}

// Delete makes a resource vanish, with everything under it.
func (s *Server) Delete(id string) error {
	return s.withResource(id, func(parsed ID) error {
		s.store.Remove(parsed)
		return nil
	})
}

func (s *Server) withResource(id string, do func(ID) error) error {
	parsed, err := ParseID(id)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.store.Get(parsed) == nil {
		return fmt.Errorf("the simulator holds no %s: %w", id, notFound(parsed))
	}
	return do(parsed)
}

func (s *Store) edit(id ID, edit func(Object)) error {
	body := s.view(id)
	edit(body)
	return s.force(&Change{Store: s, ID: id, New: body.Clone(), exact: true})
}

func (s *Store) force(change *Change) error {
	if err := validateBody(cmp.Or(s.typeOf(change.ID.Type), &Type{}), change.New); err != nil {
		return fmt.Errorf("store %s: %w", change.ID, err)
	}
	s.introduce(change.ID, change.New.String("location"))
	change.fill()
	change.save()
	return nil
}

// introduce prepares for a resource that comes from outside: it learns the type if that is new,
// and takes it that the group and the parents exist.
func (s *Store) introduce(id ID, location string) {
	s.learn(id.Type)
	for parent := id.Parent(); parent.Type != ""; parent = parent.Parent() {
		s.place(parent).implied = true
	}
	if group := id.group(); group.Type != "" && !id.is(groupType) && location != "" && !strings.EqualFold(location, "global") {
		s.create(group, Object{"location": location})
	}
}
