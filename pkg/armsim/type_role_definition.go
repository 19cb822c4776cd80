package armsim

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

const (
	roleDefinitionType = authorizationNamespace + "/roleDefinitions"
	addTheRole         = "It knows only the common built-in roles: add this role's definition to the snapshot."
)

// builtinRoles maps the fixed ids of the roles that cluster stacks use to their names.
var builtinRoles = map[string]string{
	"8e3af657-a8ff-443c-a75c-2fe8c4bcb635": "Owner",
	"b24988ac-6180-42a0-ab88-20f7382dd24c": "Contributor",
	"acdd72a7-3385-48ef-bd42-f606fba81ae7": "Reader",
	"18d7d88d-d35e-4fb5-a5c3-7773c20a72d9": "User Access Administrator",
	"f58310d9-a9f6-439a-9e8d-f62e7b41a168": "Role Based Access Control Administrator",
	"7f951dda-4ed3-4680-a7ca-43fe172d538d": "AcrPull",
	"8311e382-0749-4cb8-b61a-304f252e45ec": "AcrPush",
	"4d97b98b-1d4f-4787-a291-c67834d212e7": "Network Contributor",
	"befefa01-2a29-4197-83a8-272ff33ce314": "DNS Zone Contributor",
	"b12aa53e-6015-4669-85d0-8515ebb3ae7f": "Private DNS Zone Contributor",
	"f1a07417-d97a-45cb-824c-7a7467783830": "Managed Identity Operator",
	"e40ec5ca-96e0-45a2-b4ff-59039f2c2b59": "Managed Identity Contributor",
	"0ab0b1a8-8aac-4efd-b8c2-3ee1fb270be8": "Azure Kubernetes Service Cluster Admin Role",
	"4abbcc35-e782-43d8-92c5-2d3f1bd2253f": "Azure Kubernetes Service Cluster User Role",
	"ed7f3fbd-7b88-4dd4-9017-9adb7ce333f8": "Azure Kubernetes Service Contributor Role",
	"3498e952-d568-435e-9b2c-8d77e338d7f7": "Azure Kubernetes Service RBAC Admin",
	"b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b": "Azure Kubernetes Service RBAC Cluster Admin",
	"7f6c6a51-bcf8-42ba-9220-52d62157d7db": "Azure Kubernetes Service RBAC Reader",
	"a7ffa36f-339b-4b5c-8bdf-e2c188b2c0eb": "Azure Kubernetes Service RBAC Writer",
	"3913510d-42f4-4e42-8a64-420c390055eb": "Monitoring Metrics Publisher",
	"43d0d8ad-25c7-4714-9337-8ba259a9fe05": "Monitoring Reader",
	"749f88d5-cbae-40b8-bcfc-e573ddc772fa": "Monitoring Contributor",
	"b0d8363b-8ddd-447d-831f-62ca05bff136": "Monitoring Data Reader",
	"73c42c96-874c-492b-b04d-ab87d138a893": "Log Analytics Reader",
	"92aaf0da-9dab-42b6-94a3-d43ce8d16293": "Log Analytics Contributor",
	"22926164-76b3-42b3-bc55-97df8dab3e41": "Grafana Admin",
	"00482a5a-887f-4fb3-b363-3b7fe8e74483": "Key Vault Administrator",
	"f25e0fa2-a7c8-4377-a976-54943a77a395": "Key Vault Contributor",
	"21090545-7ca7-4776-b22c-e363652d74d2": "Key Vault Reader",
	"4633458b-17de-408a-b874-0445c86b69e6": "Key Vault Secrets User",
	"b86a8fe4-44ce-4948-aee5-eccb2c155cd7": "Key Vault Secrets Officer",
	"db79e9a7-68ee-4b58-9aeb-b90e7c24fcba": "Key Vault Certificate User",
	"12338af0-0e69-4776-bea7-57ae8d297424": "Key Vault Crypto User",
	"14b46e9e-c2b7-41b4-b07b-48a6ebf60603": "Key Vault Crypto Officer",
	"e147488a-f6f5-4113-8e2d-b22465e65bf6": "Key Vault Crypto Service Encryption User",
	"17d1049b-9a84-46fb-8f53-869881c3d3ab": "Storage Account Contributor",
	"b7e6dc6d-f1e8-4753-8033-0f276bb0955b": "Storage Blob Data Owner",
	"ba92f5b4-2d11-453d-a403-e96b0029c9fe": "Storage Blob Data Contributor",
	"2a2b9908-6ea1-4ae2-8e65-a410df84e7d1": "Storage Blob Data Reader",
	"9980e02c-c2be-4d73-94e8-173b1dc7cf3c": "Virtual Machine Contributor",
	"1c0163c0-47e6-4577-8991-ea5c82e286e4": "Virtual Machine Administrator Login",
	"fb879df8-f326-4884-b1cf-06f3ad86be52": "Virtual Machine User Login",
}

func init() {
	register(Type{
		Name:          roleDefinitionType,
		anyScope:      true,
		updatedStatus: http.StatusCreated,
		Defaults:      map[string]any{"properties.type": "CustomRole"},
		read:          readRoleDefinition,
		list:          listRoleDefinitions,
	})
}

// roleDefinitions returns, by name, the built-in and the stored roles: Azure finds them from any scope.
func roleDefinitions(store *Store, scope ID) map[string]Object {
	roles := map[string]Object{}
	for name, roleName := range builtinRoles {
		roles[name] = Object{"name": name, "type": roleDefinitionType, "properties": map[string]any{
			"roleName": roleName, "type": "BuiltInRole", "assignableScopes": []any{"/"}, "permissions": []any{},
		}}
	}
	for _, n := range store.byType.stored(roleDefinitionType) {
		roles[strings.ToLower(n.id.Name)] = store.view(n.id)
	}
	for name, role := range roles {
		role["id"] = scope.subscription().Child(roleDefinitionType, name).String()
	}
	return roles
}

func readRoleDefinition(call *Call) (Object, error) {
	name := strings.ToLower(call.ID.Name)
	if role := roleDefinitions(call.Store, call.ID)[name]; role != nil {
		return role, nil
	}
	// A role that is assigned must exist, so denying it would be a wrong answer.
	if slices.ContainsFunc(call.Store.byType.stored(roleAssignmentType), func(n *node) bool { return roleOf(n.body) == name }) {
		return nil, notSimulated(http.MethodGet, call.ID.String(), addTheRole)
	}
	return nil, Refuse(http.StatusNotFound, "RoleDefinitionDoesNotExist", "The specified role definition with ID '%s' does not exist.", name)
}

func listRoleDefinitions(call *Call) ([]Object, error) {
	path := call.ID.String() + "/providers/" + roleDefinitionType
	filter, err := parseFilter(path, call.Query, "roleName", "type")
	if err != nil {
		return nil, err
	}
	roles := slices.DeleteFunc(slices.Collect(maps.Values(roleDefinitions(call.Store, call.ID))), func(role Object) bool {
		return !filter.allows("roleName", role.String("properties.roleName")) || !filter.allows("type", role.String("properties.type"))
	})
	if len(roles) == 0 && filter.has("roleName") {
		return nil, notSimulated(http.MethodGet, path+"?$filter="+call.Query.Get("$filter"), addTheRole)
	}
	return roles, nil
}
