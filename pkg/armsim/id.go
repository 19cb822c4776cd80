package armsim

import (
	"fmt"
	"strings"
)

const (
	subscriptionType = "Microsoft.Resources/subscriptions"
	groupType        = "Microsoft.Resources/resourceGroups"

	// maxSegments is far above Azure's deepest id, and bounds the work that one path can cause.
	maxSegments = 64
)

// ID is a parsed resource id. The zero ID is the tenant, which is above every subscription.
type ID struct {
	// Type is the full type, such as "Microsoft.ContainerService/managedClusters/agentPools".
	Type string
	Name string

	// folded is path in lower case.
	path, folded string
	parent       *ID
}

// ParseID reads a resource id in any letter case.
func ParseID(text string) (ID, error) {
	id, rest, ok := parsePath(text)
	if !ok || rest != "" || id.Type == "" || !strings.HasPrefix(text, "/") {
		return ID{}, fmt.Errorf("%q is not a resource id such as /subscriptions/ID/resourceGroups/NAME/providers/NAMESPACE/TYPE/NAME", text)
	}
	return id, nil
}

// parsePath splits a request's path into a resource and, if a segment is left over, the full
// type that the segment would name: a collection of children, or an action.
func parsePath(path string) (id ID, rest string, ok bool) {
	segments := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	if len(segments) > maxSegments {
		return ID{}, "", false
	}
	for len(segments) > 0 {
		var typeName string
		switch first := strings.ToLower(segments[0]); {
		case first == "providers" && len(segments) > 2:
			typeName = segments[1] + "/" + segments[2]
			segments = segments[2:]
		case first == "subscriptions" && id.Type == "":
			typeName = subscriptionType
		case first == "resourcegroups" && id.Type == subscriptionType:
			typeName = groupType
		case id.Type == "":
			return ID{}, "", false
		default:
			typeName = id.Type + "/" + segments[0]
		}
		if len(segments) == 1 {
			return id, typeName, true
		}
		id, segments = id.Child(typeName, segments[1]), segments[2:]
	}
	return id, "", true
}

// String spells the id.
func (id ID) String() string { return id.path }

// Parent returns the resource, group or subscription that this one is under.
func (id ID) Parent() ID {
	if id.parent == nil {
		return ID{}
	}
	return *id.parent
}

// Child returns the id of the resource under this one with that full type and name.
func (id ID) Child(typeName, name string) ID {
	segments := "providers/" + typeName
	if typeName == subscriptionType || typeName == groupType || id.nests(typeName) {
		segments = lastSegment(typeName)
	}
	path := id.path + "/" + segments + "/" + name
	return ID{Type: typeName, Name: name, path: path, folded: strings.ToLower(path), parent: &id}
}

// nests tells a child type, such as a cluster's pools, from one that only attaches, such as a lock.
func (id ID) nests(typeName string) bool {
	return id.Type != "" && strings.EqualFold(typeName, id.Type+"/"+lastSegment(typeName))
}

func (id ID) key() string { return id.folded }

func (id ID) is(typeName string) bool { return strings.EqualFold(id.Type, typeName) }

// enclosing returns the id itself or its nearest ancestor of that type, or else the zero ID.
func (id ID) enclosing(typeName string) ID {
	for id.Type != "" && !id.is(typeName) {
		id = id.Parent()
	}
	return id
}

func (id ID) group() ID { return id.enclosing(groupType) }

func (id ID) subscription() ID { return id.enclosing(subscriptionType) }

func lastSegment(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

func namespace(typeName string) string {
	name, _, _ := strings.Cut(typeName, "/")
	return name
}
