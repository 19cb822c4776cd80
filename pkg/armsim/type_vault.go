package armsim

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	vaultType        = "Microsoft.KeyVault/vaults"
	deletedVaultType = "Microsoft.KeyVault/locations/deletedVaults"
	vaultSuffix      = "vault.azure.net"

	accessPolicies  = "properties.accessPolicies"
	purgeProtection = "properties.enablePurgeProtection"
	vaultRetention  = "properties.softDeleteRetentionInDays"
)

func init() {
	register(Type{
		Name: vaultType, createdStatus: http.StatusOK,
		Defaults: map[string]any{
			"properties.enabledForDeployment": false, "properties.enableSoftDelete": true, vaultRetention: 90,
			"properties.publicNetworkAccess": "Enabled",
		},
		Secrets: []string{"properties.createMode"},
		Fill:    fillVault,
		Check:   checkVault,
		Saved:   restoreVaultContents,
		Removed: softDeleteVault,
	}, Type{
		Name:  vaultType + "/accessPolicies",
		write: changeAccessPolicies,
	}, Type{
		Name:     deletedVaultType,
		Actions:  map[string]Action{"POST purge": purgeVault},
		accepted: []string{"purge"},
	}, Type{
		Name: "Microsoft.KeyVault/deletedVaults",
		list: func(call *Call) (bodies []Object, _ error) {
			for _, n := range call.Store.within(call.ID, deletedVaultType) {
				bodies = append(bodies, call.Store.view(n.id))
			}
			return bodies, nil
		},
	}, Type{
		Name:        "Microsoft.Compute/diskEncryptionSets",
		LongRunning: true, createdStatus: http.StatusAccepted,
		Defaults: map[string]any{"properties.encryptionType": "EncryptionAtRestWithCustomerKey"},
		Check:    checkDiskKey,
	})
}

func vaultURL(name string) string {
	return "https://" + strings.ToLower(name) + "." + vaultSuffix + "/"
}

func recovers(c *Change) bool { return c.New.is("properties.createMode", "recover") }

func fillVault(c *Change) {
	if deleted := c.Store.named(deletedVaultType, c.ID.Name); deleted != nil && recovers(c) {
		// A recovered vault is as it was, whatever the request says.
		c.New.merge(deleted.body.Object(withheld + ".vault"))
	}
	c.New.Set("properties.vaultUri", vaultURL(c.ID.Name))
	c.keep(purgeProtection)
}

func checkVault(c *Change) error {
	deleted := c.Store.named(deletedVaultType, c.ID.Name)
	switch {
	case c.Old == nil && deleted != nil && (!recovers(c) || !deleted.body.is("properties.vaultId", c.ID.String())):
		return Refuse(http.StatusConflict, "ConflictError", "A vault with the same name already exists in deleted state. "+
			"You need to either recover or purge existing key vault. It was %s.", deleted.body.String("properties.vaultId"))
	case c.Old.Bool(purgeProtection) && !c.New.Bool(purgeProtection):
		return badRequest("BadRequest", "The property 'enablePurgeProtection' cannot be set to false. Enabling the purge protection for a vault is an irreversible action.")
	case c.changes(vaultRetention):
		return badRequest("BadRequest", "The property 'softDeleteRetentionInDays' has been set already and it can't be modified.")
	}
	return c.checkNameFree("VaultAlreadyExists")
}

func softDeleteVault(c *Change) {
	var items []Object
	for _, kind := range vaultItems {
		for _, n := range c.held.stored(kind.typeName()) {
			items = append(items, n.body)
		}
	}
	record := Object{"name": c.ID.Name, "type": "Microsoft.KeyVault/deletedVaults", withheld: Object{"vault": c.Old, "items": items}}
	record["properties"] = Object{
		"vaultId": c.ID.String(), "location": c.Old["location"], "tags": c.Old["tags"], "deletionDate": now(),
		"scheduledPurgeDate":     time.Now().UTC().AddDate(0, 0, c.Old.Int(vaultRetention)).Format(time.RFC3339),
		"purgeProtectionEnabled": c.Old.Bool(purgeProtection),
	}
	c.Store.Save(c.formerRegion().Child(deletedVaultType, c.ID.Name), record.Clone())
}

func restoreVaultContents(c *Change) {
	deleted := c.Store.named(deletedVaultType, c.ID.Name)
	if deleted == nil || !deleted.body.is("properties.vaultId", c.ID.String()) {
		return
	}
	for _, item := range deleted.body.Objects(withheld + ".items") {
		if id, err := ParseID(item.ID()); err == nil {
			c.Store.Save(id, item)
		}
	}
	c.Store.Remove(deleted.id)
}

func purgeVault(call *Call) (Object, error) {
	if call.Resource.Bool("properties.purgeProtectionEnabled") {
		return nil, Refuse(http.StatusBadRequest, "MethodNotAllowed", "Operation 'DeletedVaultPurge' is not allowed, because purge protection is enabled.")
	}
	call.Store.Remove(call.ID)
	return nil, nil
}

// changeAccessPolicies adds, replaces or removes permissions, as the last segment of the path says.
func changeAccessPolicies(call *Call) (Object, error) {
	operation := strings.ToLower(call.ID.Name)
	if !slices.Contains([]string{"add", "replace", "remove"}, operation) {
		return nil, invalidParameter("operationKind", "It must be add, replace or remove.")
	}
	policies := call.Resource.Objects(accessPolicies)
	for _, sent := range call.Body.Objects(accessPolicies) {
		index := slices.IndexFunc(policies, func(policy Object) bool {
			return policy.is("objectId", sent.String("objectId")) && policy.is("applicationId", sent.String("applicationId"))
		})
		switch {
		case index < 0 && operation != "remove":
			policies = append(policies, sent)
		case index >= 0 && operation == "replace":
			policies[index] = sent
		case index >= 0:
			if left := changePermissions(policies[index], sent, operation == "add"); left == 0 {
				policies = slices.Delete(policies, index, index+1)
			}
		}
	}
	call.Resource.Set(accessPolicies, policies)
	return Object{"id": call.ID.Parent().String() + "/accessPolicies/", "type": call.ID.Type, "properties": Object{"accessPolicies": policies}}, nil
}

// changePermissions returns how many the policy has afterwards.
func changePermissions(policy, sent Object, add bool) (left int) {
	for _, collection := range []string{"certificates", "keys", "secrets", "storage"} {
		path := "permissions." + collection
		held := policy.Strings(path)
		for _, permission := range sent.Strings(path) {
			same := func(other string) bool { return strings.EqualFold(other, permission) }
			if !add {
				held = slices.DeleteFunc(held, same)
			} else if !slices.ContainsFunc(held, same) {
				held = append(held, permission)
			}
		}
		if left += len(held); policy.Get(path) != nil || len(held) > 0 {
			policy.Set(path, held)
		}
	}
	return left
}

// checkDiskKey judges only a vault that the simulator holds.
func checkDiskKey(c *Change) error {
	name, _, _ := strings.Cut(strings.TrimPrefix(c.New.String("properties.activeKey.keyUrl"), "https://"), "."+vaultSuffix)
	if vault := c.Store.named(vaultType, name); vault != nil && !vault.body.Bool(purgeProtection) {
		return badRequest("KeyVaultNotPurgeProtectionEnabled", "The key vault '%s' needs purge protection before its keys can encrypt disks.", name)
	}
	return nil
}
