package armsim

import (
	"net/http"
	"regexp"
	"strings"
)

// The tables in this file come from Azure's API specification, as the SDK in azurerm 4.74 and 5.2
// encodes it. They hold only the types that differ from the rest.

// typeSet is a set of type names, written without "Microsoft.", in which * stands for any text.
type typeSet struct{ pattern *regexp.Regexp }

func typesOf(names string) typeSet {
	choices := strings.ReplaceAll(strings.Join(strings.Fields(names), "|"), "*", ".*")
	return typeSet{regexp.MustCompile(`(?i)^Microsoft\.(?:` + choices + `)$`)}
}

func (s typeSet) has(name string) bool { return s.pattern.MatchString(name) }

func statusFor(name string, exceptions map[int]typeSet, usual int) int {
	for status, types := range exceptions {
		if types.has(name) {
			return status
		}
	}
	return usual
}

// putStatuses, patchStatuses and deleteStatuses list the operations that lack the usual status.
var (
	putStatuses = map[int]typeSet{
		http.StatusCreated: typesOf(`
			Authorization/policyAssignments Authorization/role*Requests Authorization/roleManagementPolicyAssignments
			Automation/*/connectionTypes Automation/*jobs Automation/*/jobSchedules AzureActiveDirectory/b2cDirectories
			Blueprint/* Compute/*/restorePoints DeviceUpdate/* EventGrid/domains EventGrid/domains/topics
			EventGrid/eventSubscriptions EventGrid/partnerNamespaces EventGrid/systemTopics/eventSubscriptions
			EventGrid/topics NetApp/*/snapshots NetApp/*/volumeGroups Network/*/packetCaptures
			SignalRService/*/customDomains Web/*/functions Web/*/extensions`),
		http.StatusAccepted: typesOf(`DBforPostgreSQL/flexibleServers/*`),
	}
	patchStatuses = map[int]typeSet{
		http.StatusCreated:   typesOf(`EventGrid/*eventSubscriptions`),
		http.StatusAccepted:  typesOf(`Chaos/experiments DBforPostgreSQL/flexibleServers/* IoTCentral/iotApps`),
		http.StatusNoContent: typesOf(`ApiManagement/service/portalsettings`),
	}
	deleteStatuses = map[int]typeSet{
		http.StatusOK: typesOf(`
			Automation/automationAccounts/* AzureActiveDirectory/b2cDirectories Cache/redis/linkedServers
			Consumption/budgets CostManagement/exports GuestConfiguration/*
			Insights/components/* Management/managementGroups/settings OperationalInsights/*/dataExports
			OperationalInsights/*/linkedStorageAccounts OperationalInsights/*/savedSearches RecoveryServices/vaults
			Resources/tags Security/assessmentMetadata Sql/managedInstances/administrators Sql/*/replicationLinks
			Sql/*/vulnerabilityAssessments* Storage/*/immutabilityPolicies StorageSync/*/serverEndpoints
			Web/serverFarms/*/routes Web/*/backups Web/*/config Web/*/relays Web/*/networkConfig Web/*/sourceControls
			Web/*/virtualNetworkConnections Web/staticSites Web/staticSites/*`),
		http.StatusAccepted: typesOf(`Chaos/experiments`),
	}
)

// settingTypes can be read and written, but neither created nor deleted.
var settingTypes = typesOf(`
	ApiManagement/service/portalsettings ApiManagement/service/tenant AppPlatform/*/configServers
	AppPlatform/*/monitoringSettings DBfor*/configurations DBfor*/securityAlertPolicies DBfor*/advancedThreatProtectionSettings
	*/networkRuleSets Insights/components/proactiveDetectionConfigs MarketplaceOrdering/*/agreements
	RecoveryServices/vaults/backupconfig RecoveryServices/vaults/backupstorageconfig RecoveryServices/*/replicationVaultSettings
	Security/*Storage*Settings Security/advancedThreatProtectionSettings Security/pricings Security/settings
	Sql/*auditingSettings Sql/*TermRetentionPolicies Sql/*/connectionPolicies Sql/*/encryptionProtector
	Sql/*/geoBackupPolicies Sql/*/securityAlertPolicies Sql/*/transparentDataEncryption Sql/*vulnerabilityAssessments
	Synapse/*Settings Synapse/*/securityAlertPolicies
	Web/*/basicPublishingCredentialsPolicies Web/*/config Web/*/networkConfig Web/*/sourceControls`)

// statelessTypes have no provisioning state, and azurerm would take one for a property of the user's.
var statelessTypes = typesOf(`DataFactory/factories/*`)

// storedDocuments are the last segments that look like a list and are one part of a resource,
// each with what it holds at first.
var storedDocuments = map[string]Object{
	"currentbillingfeatures":       {"CurrentBillingFeatures": []string{"Basic"}, "DataVolumeCap": Object{"Cap": 100}},
	"sharedkey":                    {},
	"agentregistrationinformation": {},
}
