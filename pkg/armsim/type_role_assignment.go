package armsim

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

const (
	authorizationNamespace = "Microsoft.Authorization"
	roleAssignmentType     = authorizationNamespace + "/roleAssignments"
)

func init() {
	register(Type{
		Name:     roleAssignmentType,
		anyScope: true,
		// Principals are not simulated, and a managed identity is the usual one.
		Defaults: map[string]any{"properties.principalType": "ServicePrincipal"},
		Fill: func(c *Change) {
			c.Assign("properties.scope", cmp.Or(c.asked.Parent().String(), "/"))
			c.Assign("properties.createdOn", now())
			if role := roleOf(c.New); role != "" {
				c.New.Set("properties.roleDefinitionId", c.ID.subscription().Child(roleDefinitionType, role).String())
			}
		},
		Check: checkRoleAssignment,
		list:  listRoleAssignments,
	})
}

func roleOf(assignment Object) string {
	return strings.ToLower(lastSegment(assignment.String("properties.roleDefinitionId")))
}

func checkRoleAssignment(c *Change) error {
	grantsTheSame := func(other Object) bool {
		return roleOf(other) == roleOf(c.New) && other.is("properties.principalId", c.New.String("properties.principalId"))
	}
	switch {
	case !c.New.Has("properties.principalId"):
		return badRequest("InvalidPrincipalId", "A valid principal ID must be provided for role assignment.")
	case roleOf(c.New) == "":
		return badRequest("InvalidRoleDefinitionId", "A valid role definition ID must be provided for role assignment.")
	case c.Old != nil && !grantsTheSame(c.Old):
		return badRequest("RoleAssignmentUpdateNotPermitted", "Tenant ID, application ID, principal ID, and scope are not allowed to be updated.")
	case c.Old == nil && slices.ContainsFunc(c.Store.Children(c.ID.Parent(), roleAssignmentType), grantsTheSame):
		return Refuse(http.StatusConflict, "RoleAssignmentExists", "The role assignment already exists.")
	}
	return nil
}

// listRoleAssignments lists those at and above a scope and, without atScope(), those below it.
func listRoleAssignments(call *Call) ([]Object, error) {
	filter, err := parseFilter(call.ID.String()+"/providers/"+roleAssignmentType, call.Query, "principalId", "atScope()")
	if err != nil {
		return nil, err
	}
	var nodes []*node
	for scope := call.ID; scope.Type != ""; scope = scope.Parent() {
		nodes = append(nodes, call.Store.children(scope, roleAssignmentType)...)
	}
	if !filter.has("atScope()") {
		nodes = append(nodes, call.Store.within(call.ID, roleAssignmentType)...)
	}
	var assignments []Object
	for _, n := range nodes {
		if filter.allows("principalId", n.body.String("properties.principalId")) {
			assignments = append(assignments, call.Store.view(n.id))
		}
	}
	return assignments, nil
}
