data "azurerm_client_config" "current" {}

resource "azurerm_key_vault" "main" {
  # Vault names are unique across Azure, and have at most 24 characters.
  name                       = "kv-${substr(sha1(azurerm_resource_group.main.id), 0, 16)}"
  location                   = azurerm_resource_group.main.location
  resource_group_name        = azurerm_resource_group.main.name
  tenant_id                  = data.azurerm_client_config.current.tenant_id
  sku_name                   = "standard"
  rbac_authorization_enabled = false

  # Azure encrypts disks only with a key that cannot be purged.
  purge_protection_enabled   = true
  soft_delete_retention_days = 7
}

resource "azurerm_key_vault_access_policy" "terraform" {
  key_vault_id    = azurerm_key_vault.main.id
  tenant_id       = data.azurerm_client_config.current.tenant_id
  object_id       = data.azurerm_client_config.current.object_id
  key_permissions = ["Create", "Delete", "Get", "GetRotationPolicy", "Recover", "Update"]
}

resource "azurerm_key_vault_key" "main" {
  for_each = {
    disks = ["unwrapKey", "wrapKey"]
    etcd  = ["decrypt", "encrypt"]
  }

  name         = each.key
  key_vault_id = azurerm_key_vault.main.id
  key_type     = "RSA"
  key_size     = 3072
  key_opts     = each.value

  depends_on = [azurerm_key_vault_access_policy.terraform]
}

resource "azurerm_key_vault_access_policy" "cluster" {
  key_vault_id    = azurerm_key_vault.main.id
  tenant_id       = data.azurerm_client_config.current.tenant_id
  object_id       = azurerm_user_assigned_identity.cluster.principal_id
  key_permissions = ["Decrypt", "Encrypt"]
}

resource "azurerm_key_vault_access_policy" "disks" {
  key_vault_id    = azurerm_key_vault.main.id
  tenant_id       = data.azurerm_client_config.current.tenant_id
  object_id       = azurerm_disk_encryption_set.nodes.identity[0].principal_id
  key_permissions = ["Get", "UnwrapKey", "WrapKey"]
}
