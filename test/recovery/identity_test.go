package recovery_test

import (
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
)

// Each serves as a service principal's application id and as its object id.
const (
	firstPrincipal  = "aaaaaaaa-0000-0000-0000-000000000001"
	secondPrincipal = "aaaaaaaa-0000-0000-0000-000000000002"
)

// holders returns who has a role, by the name of its scope.
func (s single) holders() map[string]string {
	found := map[string]string{}
	for _, role := range s.Azure.List("Microsoft.Authorization/roleAssignments") {
		scope := path.Base(role.String("properties.scope"))
		require.NotContains(s.t, found, scope)
		found[scope] = role.String("properties.principalId")
	}
	return found
}

// switchIdentity follows the way out that the plan prints for a role. No role may go until the cluster has switched.
func (s single) switchIdentity(role string) {
	s.t.Helper()
	before := s.holders()
	s.Apply(s.wayOut(`(?s)would take ` + role + `.*?terraform apply (-target=\S+)`))
	assert.Equal(s.t, before, s.holders())
	s.Apply()
}

// switchUnseen applies a switch while the look-ups are postponed. The role must stay until the printed way out moves it.
func (s single) switchUnseen(from, to string) {
	s.t.Helper()
	s.set("epoch", 1)
	_, err := s.ApplyE()
	require.ErrorContains(s.t, err, "identity changed: the role is held by "+from)
	assert.Equal(s.t, map[string]string{"nodes": from}, s.holders())

	s.Apply(s.wayOut(`terraform apply (-replace=\S+)`))
	assert.Equal(s.t, map[string]string{"nodes": to}, s.holders())
	holdfasttest.AssertEmptyPlan(s.t, s.Plan())
}

func TestRolesFollowTheIdentityOnlyOnceItHasSwitched(t *testing.T) {
	s := deploySingle(t, inputs{"service_principal": firstPrincipal, "registry": true})

	s.set("service_principal", strings.ToUpper(firstPrincipal))
	assert.False(t, s.Plan().Stopped, "other letter case names the same principal")

	s.set("service_principal", secondPrincipal)
	s.wayOut(`(would take Network Contributor)`)
	s.switchIdentity("AcrPull")
	assert.Equal(t, map[string]string{"images": secondPrincipal, "nodes": secondPrincipal}, s.holders())
	holdfasttest.AssertEmptyPlan(t, s.Plan())

	s.set("service_principal", nil)
	s.set("user_identity", true)
	s.switchIdentity("AcrPull")
	kubelet := s.Azure.Get(s.id("aks")).String("properties.identityProfile.kubeletidentity.objectId")
	user := s.Azure.Get(s.Azure.GroupID("rg") + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/cluster").String("properties.principalId")
	assert.Equal(t, map[string]string{"images": kubelet, "nodes": user}, s.holders())

	s.set("user_identity", false)
	s.switchIdentity("Network Contributor")
	assert.Equal(t, map[string]string{"images": kubelet, "nodes": s.Azure.Get(s.id("aks")).String("identity.principalId")}, s.holders())
	holdfasttest.AssertEmptyPlan(t, s.Plan())

	s.set("user_identity", true)
	s.wayOut(`(would take Network Contributor)`)
}

func TestNoRoleGoesWhileASwitchOfAGivenPrincipalCannotBeSeen(t *testing.T) {
	s := newSingle(t, inputs{})
	give := func(name string) (principal string) {
		id := s.Azure.GroupID("net") + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/" + name
		require.NoError(t, s.Azure.Put(id, armsim.Object{"location": "westeurope"}))
		principal = s.Azure.Get(id).String("properties.principalId")
		s.set("given_identity", inputs{"id": id, "principal_id": principal})
		return principal
	}
	first := give("first")
	s.Apply()

	second := give("second")
	s.switchUnseen(first, second)
}

func TestNoRoleGoesWhileASwitchOfTheServicePrincipalCannotBeSeen(t *testing.T) {
	s := deploySingle(t, inputs{"service_principal": firstPrincipal})

	s.set("service_principal", secondPrincipal)
	s.switchUnseen(firstPrincipal, secondPrincipal)
}
