package armsim

import (
	"slices"
	"strings"
)

const (
	privateZone          = apiServerAccess + "privateDNSZone"
	identityOperatorRole = "f1a07417-d97a-45cb-824c-7a7467783830"
)

func checkZoneRole(c *Change) error {
	zone, err := ParseID(c.New.String(privateZone))
	if err == nil && c.Store.lacksRole(c.New, zone, "Private DNS Zone Contributor", "Network Contributor") {
		return badRequest("CustomPrivateDNSZoneMissingPermissionError", "Service principal or user-assigned identity must be given permission "+
			"to read and write to custom private dns zone %s. The role for that is Private DNS Zone Contributor.", zone)
	}
	return nil
}

func checkKubeletRole(c *Change) error {
	if kubelet, lacking := c.lacksKubeletRole(); lacking {
		return badRequest("CustomKubeletIdentityMissingPermissionError", "The cluster's user-assigned identity must be granted "+
			"the Managed Identity Operator role on the kubelet identity %s.", kubelet)
	}
	return nil
}

// lacksKubeletRole concerns a kubelet identity that is new to the cluster, and outside its node group.
func (c *Change) lacksKubeletRole() (kubelet ID, lacking bool) {
	const path = kubeletIdentity + ".resourceId"
	kubelet, err := ParseID(c.New.String(path))
	return kubelet, err == nil && !c.Old.is(path, kubelet.String()) && kubelet.group().key() != nodeGroup(c.ID, c.New).key() &&
		c.Store.lacksRole(c.New, kubelet, "Managed Identity Operator")
}

// controlPlaneIdentity returns the zero ID unless the cluster's identity is user-assigned.
func controlPlaneIdentity(cluster Object) ID {
	for reference := range cluster.Object("identity.userAssignedIdentities") {
		id, _ := ParseID(reference)
		return id
	}
	return ID{}
}

// lacksRole reports whether the cluster's identity is known to have none of the roles on scope.
// That can only be known of an identity that a client made here: any other may hold assignments
// that no snapshot shows. A custom role, and a principal that could be a group, count as enough.
func (s *Store) lacksRole(cluster Object, scope ID, roles ...string) bool {
	identity := controlPlaneIdentity(cluster)
	if !s.madeHere(identity) {
		return false
	}
	otherIdentities := map[string]bool{}
	for _, other := range s.byType.stored(identityType) {
		otherIdentities[strings.ToLower(other.body.String("properties.principalId"))] = other.id.key() != identity.key()
	}
	roles = append(roles, "Owner", "Contributor")
	return !slices.ContainsFunc(s.byType.stored(roleAssignmentType), func(assignment *node) bool {
		at := assignment.id.Parent()
		covers := at.subscription().Type == "" || strings.HasPrefix(scope.key()+"/", at.key()+"/")
		role, builtIn := builtinRoles[roleOf(assignment.body)]
		return covers && (!builtIn || slices.Contains(roles, role)) && !otherIdentities[strings.ToLower(assignment.body.String("properties.principalId"))]
	})
}
