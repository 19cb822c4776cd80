package armsim

import (
	"net/http"
	"strings"
)

func init() { register(Type{Name: groupType}) }

// routeSubscription answers the routes that concern a subscription rather than a resource.
func (s *Server) routeSubscription(x *exchange, id ID, rest string) (reply, bool) {
	route := x.method + " " + strings.ToLower(rest)
	switch {
	case id.Type == "" && route == "GET "+strings.ToLower(subscriptionType):
		return ok(Object{"value": []Object{s.subscription(s.subscriptionID)}}), true
	case id.Type == "" && route == "POST microsoft.resources/validateresources":
		return preflight(x.body), true
	case id.is(providerType) && route == "GET ":
		return ok(s.registration(id.Parent(), id.Name)), true
	case x.method == http.MethodPut && rest == "" && s.refusesNamespace(id):
		return refused(notRegistered(id)), true
	case !id.is(subscriptionType):
		return reply{}, false
	}

	switch route {
	case "GET ":
		return ok(s.subscription(id.Name)), true
	case "GET microsoft.resources/subscriptions/providers":
		return ok(Object{"value": s.registrations(id)}), true
	case "GET microsoft.operationalinsights/deletedworkspaces":
		// A deleted workspace is gone at once, so there is never one to recover.
		return ok(Object{"value": []Object{}}), true
	case "POST microsoft.containerregistry/checknameavailability":
		return ok(s.store.nameAvailability(registryType, x.body.String("name"))), true
	}
	if state, known := registrationActions[x.method+" "+strings.ToLower(lastSegment(rest))]; known {
		provider := id.Child(providerType, namespace(rest))
		s.store.Save(provider, describeProvider(provider, state))
		return ok(s.store.Get(provider).Clone()), true
	}
	return reply{}, false
}

func (s *Server) subscription(name string) Object {
	body := Object{
		"id": "/subscriptions/" + name, "subscriptionId": name, "tenantId": s.store.tenantID,
		"displayName": "Holdfast simulator", "state": "Enabled",
		"subscriptionPolicies": Object{"locationPlacementId": "Public_2014-09-01", "quotaId": "PayAsYouGo_2014-09-01", "spendingLimit": "Off"},
	}
	body.merge(s.store.lookup(body.ID()))
	return body
}

// preflight answers the validation that azurerm 5 can ask for during a plan. It passes everything,
// since the simulator's rules are applied when the resource is written.
func preflight(request Object) reply {
	names := []string{}
	for _, resource := range request.Objects("resources") {
		names = append(names, request.String("scope")+"/providers/"+resource.String("type")+"/"+resource.String("name"))
	}
	return ok(Object{"properties": Object{"validatedResources": names}})
}
