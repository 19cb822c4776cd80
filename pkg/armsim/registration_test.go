package armsim_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

const (
	providers      = subscription + "/providers/"
	monitorAccount = inGroup + "Monitor/accounts/metrics"
	unregistered   = "MissingSubscriptionRegistration"
)

func (a azure) listedState(name string) string {
	for _, provider := range a.get(subscription + "/providers").body.Objects("value") {
		if provider.String("namespace") == name {
			return provider.String("registrationState")
		}
	}
	return ""
}

func TestANewSubscriptionNeedsItsProvidersRegistered(t *testing.T) {
	a := start(t, armsim.Options{NewSubscription: true})
	a.requireRefused(cluster, clusterBody(nil), http.StatusConflict, unregistered, "Microsoft.ContainerService")
	assert.Equal(t, "NotRegistered", a.listedState("Microsoft.ContainerService"))
	a.put(group+assignments+"one", assignment(acrPull))

	a.send(http.MethodPost, providers+"microsoft.containerservice/register", nil)
	assert.Equal(t, "Registered", a.listedState("Microsoft.ContainerService"))
	a.put(cluster, clusterBody(nil))

	assert.Equal(t, unregistered, a.refusal(monitorAccount, located(nil)))
	a.load(located(object{"id": monitorAccount + "2"}))
	a.put(monitorAccount, located(nil))
}

func TestAnUnknownRegistrationRefusesNothing(t *testing.T) {
	a := start(t)
	assert.Equal(t, "Registered", a.listedState("Microsoft.Monitor"))
	assert.Equal(t, "Registered", a.get(providers+"Microsoft.Compute").body.String("registrationState"))
	assert.Equal(t, "NotRegistered", a.get(providers+"Microsoft.Monitor").body.String("registrationState"), "so that a stack can register it")
	a.put(monitorAccount, located(nil))
	assert.Equal(t, "Registered", a.get(providers+"Microsoft.Monitor").body.String("registrationState"))

	a.send(http.MethodPost, providers+"Microsoft.Network/unregister", nil)
	assert.Equal(t, unregistered, a.refusal(vnet, located(nil)))
	a.load(object{"id": providers + "Microsoft.OperationalInsights", "registrationState": "NotRegistered"})
	assert.Equal(t, unregistered, a.refusal(workspace, located(nil)))
}

func TestPreflightPasses(t *testing.T) {
	answer := start(t).send(http.MethodPost, "/providers/Microsoft.Resources/validateResources", object{
		"scope": group, "resources": []object{{"name": "g", "type": "Microsoft.Dashboard/grafana"}},
	})
	assert.Equal(t, []string{inGroup + "Dashboard/grafana/g"}, answer.body.Strings("properties.validatedResources"))
}
