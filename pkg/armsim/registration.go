package armsim

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
)

const (
	providerType = subscriptionType + "/providers"
	registered   = "Registered"
)

var registrationActions = map[string]string{"POST register": registered, "POST unregister": "Unregistered"}

// The names in these lists follow "Microsoft.".
var (
	// alwaysRegistered is what a new subscription has.
	alwaysRegistered = strings.Fields(`Authorization Billing Commerce Consumption CostManagement Features
		MarketplaceOrdering Portal ResourceGraph Resources SerialConsole Support`)
	// usuallyRegistered is what azurerm 3 and 4 register when they start. They fail unless the subscription lists it.
	usuallyRegistered = strings.Fields(`
		AVS ApiManagement AppConfiguration AppPlatform Automation Blueprint BotService Cache Cdn CognitiveServices
		Compute ContainerInstance ContainerRegistry ContainerService CustomProviders DBforMariaDB DBforMySQL
		DBforPostgreSQL DataFactory DataLakeAnalytics DataLakeStore DataMigration DataProtection Databricks
		DesktopVirtualization DevTestLab Devices DocumentDB EventGrid EventHub GuestConfiguration HDInsight
		HealthcareApis Insights KeyVault Kusto Logic MachineLearningServices Maintenance ManagedIdentity ManagedServices
		Management Maps Media MixedReality Network NotificationHubs OperationalInsights OperationsManagement
		PolicyInsights PowerBIDedicated RecoveryServices Relay Search Security SecurityInsights ServiceBus
		ServiceFabric SignalRService Sql Storage StreamAnalytics TimeSeriesInsights Web`)
	// registeredOnRequest is what stacks ask for by name.
	registeredOnRequest = strings.Fields(`AlertsManagement App Dashboard IoTCentral Kubernetes KubernetesConfiguration
		Monitor NetworkFunction ServiceNetworking`)
)

func listsNamespace(names []string, name string) bool {
	return slices.ContainsFunc(names, func(listed string) bool { return strings.EqualFold("Microsoft."+listed, name) })
}

// knownRegistration returns a resource provider's state, or "" if the simulator cannot know it.
func (s *Server) knownRegistration(provider ID) string {
	switch stored := s.store.Get(provider); {
	case stored.Has("registrationState"):
		return stored.String("registrationState")
	case listsNamespace(alwaysRegistered, provider.Name):
		return registered
	case s.store.newSubscription && !s.usesNamespace(provider):
		return "NotRegistered"
	}
	return ""
}

// usesNamespace reports whether the subscription has a resource that only a registered provider could have made.
func (s *Server) usesNamespace(provider ID) bool {
	for typeName, nodes := range s.store.byType {
		if !strings.EqualFold(namespace(typeName), provider.Name) {
			continue
		}
		for _, n := range nodes {
			if n.body != nil && n.id.subscription().key() == provider.Parent().key() {
				return true
			}
		}
	}
	return false
}

// refusesNamespace reports whether id would be a new resource of a provider that is known not to be registered.
func (s *Server) refusesNamespace(id ID) bool {
	if id.subscription().Type == "" || s.store.Get(id) != nil {
		return false
	}
	state := s.knownRegistration(id.subscription().Child(providerType, namespace(id.Type)))
	return strings.EqualFold(state, "NotRegistered") || strings.EqualFold(state, "Unregistered")
}

func notRegistered(id ID) *Error {
	return Refuse(http.StatusConflict, "MissingSubscriptionRegistration", "The subscription is not registered to use namespace '%s'. "+
		"See https://aka.ms/rps-not-found for how to register subscriptions.", namespace(id.Type))
}

// registration describes one provider. Where nothing is known, one that azurerm leaves alone reads
// as not registered, because azurerm_resource_provider_registration refuses to create any other.
func (s *Server) registration(subscription ID, name string) Object {
	provider := subscription.Child(providerType, name)
	presumed := "NotRegistered"
	if listsNamespace(usuallyRegistered, name) || s.usesNamespace(provider) {
		presumed = registered
	}
	return describeProvider(provider, cmp.Or(s.knownRegistration(provider), presumed))
}

// registrations lists the providers. One whose state is not known is listed as registered, so
// that a plan writes nothing.
func (s *Server) registrations(subscription ID) []Object {
	spellings := map[string]string{"github.network": "Github.Network"}
	for key, t := range s.store.types {
		spellings[namespace(key)] = namespace(t.Name)
	}
	for _, name := range slices.Concat(alwaysRegistered, usuallyRegistered, registeredOnRequest) {
		spellings["microsoft."+strings.ToLower(name)] = "Microsoft." + name
	}
	// Azure lists this one in lower case, and azurerm 3 compares exactly.
	spellings["microsoft.insights"] = "microsoft.insights"
	var all []Object
	for _, name := range slices.Sorted(maps.Values(spellings)) {
		provider := subscription.Child(providerType, name)
		all = append(all, describeProvider(provider, cmp.Or(s.knownRegistration(provider), registered)))
	}
	return all
}

func describeProvider(provider ID, state string) Object {
	return Object{"id": provider.String(), "namespace": provider.Name, "registrationState": state}
}
