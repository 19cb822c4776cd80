package armsim

import (
	"net/http"
	"strings"
)

const (
	storageType      = "Microsoft.Storage/storageAccounts"
	blobServiceType  = storageType + "/blobServices"
	fileServiceType  = storageType + "/fileServices"
	queueServiceType = storageType + "/queueServices"
	tableServiceType = storageType + "/tableServices"
	storageSuffix    = "core.windows.net"
)

func init() {
	noCORS := Object{"corsRules": []Object{}}
	register(Type{
		Name:        storageType,
		LongRunning: true, instant: true, createdStatus: http.StatusAccepted, deletedStatus: http.StatusOK,
		Defaults: map[string]any{
			"properties.allowBlobPublicAccess": false, "properties.allowCrossTenantReplication": false,
			"properties.minimumTlsVersion": "TLS1_2", "properties.supportsHttpsTrafficOnly": true,
			"properties.networkAcls":              Object{"bypass": "AzureServices", "defaultAction": "Allow", "ipRules": []Object{}, "virtualNetworkRules": []Object{}},
			"properties.encryption.keySource":     "Microsoft.Storage",
			"properties.encryption.services.blob": Object{"enabled": true, "keyType": "Account"},
			"properties.encryption.services.file": Object{"enabled": true, "keyType": "Account"},
			"properties.statusOfPrimary":          "available",
		},
		Fill:  fillStorageAccount,
		Check: func(c *Change) error { return c.checkNameFree("StorageAccountAlreadyTaken") },
		Actions: map[string]Action{"POST listKeys": func(call *Call) (Object, error) {
			return Object{"keys": []Object{
				{"keyName": "key1", "permissions": "FULL", "value": simulatedKey(call.ID, "primary")},
				{"keyName": "key2", "permissions": "FULL", "value": simulatedKey(call.ID, "secondary")},
			}}, nil
		}},
	}, Type{
		Name: blobServiceType, setting: true,
		Defaults: map[string]any{"properties.cors": noCORS, "properties.deleteRetentionPolicy": Object{"allowPermanentDelete": false, "enabled": false}},
	}, Type{
		Name: fileServiceType, setting: true,
		Defaults: map[string]any{"properties.cors": noCORS, "properties.shareDeleteRetentionPolicy": Object{"days": 7, "enabled": true}},
	}, Type{
		Name: queueServiceType, setting: true, Defaults: map[string]any{"properties.cors": noCORS},
	}, Type{
		Name: tableServiceType, setting: true, Defaults: map[string]any{"properties.cors": noCORS},
	}, Type{
		Name: blobServiceType + "/containers",
		Defaults: map[string]any{
			"properties.publicAccess": "None", "properties.defaultEncryptionScope": "$account-encryption-key",
			"properties.denyEncryptionScopeOverride": false, "properties.hasImmutabilityPolicy": false, "properties.hasLegalHold": false,
			"properties.leaseState": "Available", "properties.leaseStatus": "Unlocked", "properties.deleted": false,
		},
		Check: checkPublicAccess, replacedByPatch: "properties.metadata",
	}, Type{
		Name:     fileServiceType + "/shares",
		Defaults: map[string]any{"properties.shareQuota": 5120, "properties.enabledProtocols": "SMB"},
		Fill: func(c *Change) {
			premium := c.Store.Get(c.ID.enclosing(storageType)).is("sku.tier", "Premium")
			c.Default("properties.accessTier", map[bool]string{false: "TransactionOptimized", true: "Premium"}[premium])
		},
		replacedByPatch: "properties.metadata",
	},
		Type{Name: queueServiceType + "/queues", createdStatus: http.StatusOK, deletedStatus: http.StatusNoContent, replacedByPatch: "properties.metadata"},
		Type{Name: tableServiceType + "/tables", createdStatus: http.StatusOK, deletedStatus: http.StatusNoContent},
	)
}

func fillStorageAccount(c *Change) {
	// An update keeps every property that it leaves out.
	for name := range c.Old.Object("properties") {
		c.keep("properties." + name)
	}
	sku, kind := c.New.String("sku.name"), c.New.String("kind")
	premium := strings.HasPrefix(sku, "Premium")
	c.New.Set("sku.tier", map[bool]string{false: "Standard", true: "Premium"}[premium])
	if !premium && (kind == "StorageV2" || kind == "BlobStorage") {
		c.Default("properties.accessTier", "Hot")
	}
	c.Assign("properties.creationTime", now())
	c.New.Set("properties.primaryLocation", c.New["location"])

	services := map[string]string{"FileStorage": "file", "BlockBlobStorage": "blob dfs web", "BlobStorage": "blob dfs table", "Storage": "blob file queue table"}[kind]
	if services == "" {
		services = "blob dfs file queue table web"
	}
	for service := range strings.FieldsSeq(services) {
		domain := "." + strings.Replace(service, "web", "z5.web", 1) + "." + storageSuffix + "/"
		c.New.Default("properties.primaryEndpoints."+service, "https://"+c.ID.Name+domain)
		if strings.Contains(sku, "_RAG") && service != "file" {
			c.New.Default("properties.secondaryEndpoints."+service, "https://"+c.ID.Name+"-secondary"+domain)
		}
	}
}

func checkPublicAccess(c *Change) error {
	account := c.Store.Get(c.ID.enclosing(storageType))
	if account.Get("properties.allowBlobPublicAccess") == false && !c.New.is("properties.publicAccess", "None") {
		return Refuse(http.StatusConflict, "PublicAccessNotPermitted", "Public access is not permitted on this storage account.")
	}
	return nil
}
