package armsim

import (
	"net/url"
	"strings"
)

// Type describes one resource type. A Name alone gives PUT, PATCH, GET, DELETE and lists that
// keep whatever was sent; the other fields add what Azure does beyond that. Pass your own in
// Options.Types.
type Type struct {
	// Name is the full type, such as "Microsoft.Network/virtualNetworks/subnets".
	Name string
	// LongRunning makes writes and deletions operations that the client polls.
	LongRunning bool
	// Defaults maps paths to what Azure fills in at creation. See Change.Default.
	Defaults map[string]any
	// Immutable lists paths that an update keeps if it omits them, and may not change.
	Immutable []string
	// Secrets lists paths that are accepted and never returned.
	Secrets []string

	// Fill completes and respells Change.New. It must not write to the store, since Check follows.
	Fill func(*Change)
	// Check may refuse the filled-in write. An *Error sets the status and code.
	Check func(*Change) error
	// Saved follows a write, to create or update other resources.
	Saved func(*Change)
	// CheckDelete may refuse the deletion of Change.Old.
	CheckDelete func(*Change) error
	// Removed follows the deletion of Change.Old.
	Removed func(*Change)
	// View adds to a copy of the body what follows from other resources, each time it is read.
	View func(store *Store, id ID, body Object)
	// Actions answers further routes under a resource, by method and last segment: "POST listKeys".
	Actions map[string]Action

	embed *embedding
	// read and list answer in place of the store.
	read Action
	list func(*Call) ([]Object, error)
	// write answers a PUT in place of the store, with the parent as its Resource.
	write Action
	// accepted names the actions that answer with status 202 and an operation.
	accepted []string
	// replacedByPatch is an object that a PATCH replaces whole, as it does tags.
	replacedByPatch string
	// onRequest names a property that a client gets only by naming it in $expand.
	onRequest string
	// flatErrors leaves the type's own refusals unwrapped.
	flatErrors bool
	// immutableStatus replaces 400 as the status of a change to an Immutable path.
	immutableStatus int
	// createdStatus replaces 201 as the status of a creation, and updatedStatus 200 as that of an update.
	createdStatus, updatedStatus int
	// patchedStatus replaces updatedStatus for a PATCH, and deletedStatus is that of a deletion.
	patchedStatus, deletedStatus int
	// instant ends a LongRunning type's operations before the answer, for clients that do not poll.
	instant bool
	// virtual lets the actions answer although no resource is stored.
	virtual bool
	// setting marks a type that exists as soon as its parent does.
	setting bool
	// anyScope lets the type attach to a resource that the simulator was not told about.
	anyScope bool
	// echoed marks a type that is not modelled, and only stored.
	echoed bool
}

// Action answers one route with status 200. A nil Object is an empty body.
type Action func(*Call) (Object, error)

// Call is one request to an Action.
type Call struct {
	Store *Store
	ID    ID
	// Resource is the stored resource that the action is under. It is not a copy.
	Resource Object
	Query    url.Values
	Body     Object
}

func (t *Type) action(method, name string) Action {
	if t != nil {
		for route, action := range t.Actions {
			if strings.EqualFold(route, method+" "+name) {
				return action
			}
		}
	}
	return nil
}

// hasState reports whether the type's resources are known to have a provisioning state.
func (t *Type) hasState() bool { return !t.setting && (!t.echoed || t.LongRunning) }

// refusal puts the error of one of the type's hooks in the type's envelope.
func (t *Type) refusal(err error) error {
	if err == nil {
		return nil
	}
	refusal := asError(err)
	refusal.flat = t.flatErrors
	return refusal
}

// builtinTypes is filled while the package initialises, by each type_*.go file.
var builtinTypes []Type

func register(types ...Type) { builtinTypes = append(builtinTypes, types...) }

// registerPolled registers types that are all LongRunning.
func registerPolled(types ...Type) {
	for _, t := range types {
		t.LongRunning = true
		register(t)
	}
}
