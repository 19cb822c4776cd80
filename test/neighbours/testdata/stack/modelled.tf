resource "azurerm_key_vault" "main" {
  name                       = "kv-neighbours"
  location                   = local.location
  resource_group_name        = local.group
  tenant_id                  = data.azurerm_client_config.me.tenant_id
  sku_name                   = "standard"
  rbac_authorization_enabled = true
  tags                       = local.tags

  # With public access, azurerm waits two minutes for the vault's name to resolve.
  public_network_access_enabled = false
}

# A refresh would change this secret if any of these keys came back different.
resource "azurerm_key_vault_secret" "keys" {
  name         = "keys"
  key_vault_id = azurerm_key_vault.main.id
  content_type = "json"
  value = jsonencode([
    var.revision,
    azurerm_storage_account.main.primary_connection_string,
    azurerm_redis_cache.main.primary_access_key,
    azurerm_servicebus_namespace.main.default_primary_connection_string,
    azurerm_eventhub_authorization_rule.main.primary_key,
    azurerm_eventgrid_topic.main.primary_access_key,
    azurerm_application_insights.main.connection_string,
    azurerm_cosmosdb_account.main.primary_key,
  ])
}

resource "azurerm_key_vault_key" "main" {
  name         = "signing"
  key_vault_id = azurerm_key_vault.main.id
  key_type     = "EC"
  curve        = "P-384"
  key_opts     = ["sign", "verify"]
  tags         = local.tags
  rotation_policy {
    expire_after         = "P90D"
    notify_before_expiry = "P20D"
    automatic { time_before_expiry = "P30D" }
  }
}

resource "azurerm_key_vault_certificate" "main" {
  name         = "web"
  key_vault_id = azurerm_key_vault.main.id
  certificate_policy {
    issuer_parameters { name = "Self" }
    secret_properties { content_type = "application/x-pkcs12" }
    key_properties {
      exportable = true
      key_type   = "RSA"
      key_size   = 2048
      reuse_key  = false
    }
    x509_certificate_properties {
      subject            = "CN=example.test"
      key_usage          = ["digitalSignature"]
      validity_in_months = 6
    }
  }
}

resource "azurerm_storage_account" "main" {
  name                     = "neighbours"
  location                 = local.location
  resource_group_name      = local.group
  account_tier             = "Standard"
  account_replication_type = "LRS"
  is_hns_enabled           = true
  tags                     = local.tags
}

resource "azurerm_storage_account_static_website" "main" {
  storage_account_id = azurerm_storage_account.main.id
  index_document     = "index${var.revision}.html"
}

resource "azurerm_storage_account_queue_properties" "main" {
  storage_account_id = azurerm_storage_account.main.id
  hour_metrics {
    version               = "1.0"
    retention_policy_days = var.revision
  }
}

# Each kind is made once through Resource Manager, and once through the data plane.
resource "azurerm_storage_container" "by_id" {
  name               = "by-id"
  storage_account_id = azurerm_storage_account.main.id
  metadata           = local.tags
}

resource "azurerm_storage_container" "by_name" {
  name                 = "by-name"
  storage_account_name = azurerm_storage_account.main.name
  metadata             = local.tags
}

resource "azurerm_storage_share" "by_id" {
  name               = "by-id"
  storage_account_id = azurerm_storage_account.main.id
  quota              = 5 * var.revision
  metadata           = local.tags
}

resource "azurerm_storage_share" "by_name" {
  name                 = "by-name"
  storage_account_name = azurerm_storage_account.main.name
  quota                = 5 * var.revision
  metadata             = local.tags
}

resource "azurerm_storage_queue" "by_id" {
  name               = "by-id"
  storage_account_id = azurerm_storage_account.main.id
  metadata           = local.tags
}

resource "azurerm_storage_queue" "by_name" {
  name                 = "by-name"
  storage_account_name = azurerm_storage_account.main.name
  metadata             = local.tags
}

resource "azurerm_storage_table" "main" {
  name                 = "rows"
  storage_account_name = azurerm_storage_account.main.name
}

resource "azurerm_storage_blob" "main" {
  name                   = "docs/read.me"
  storage_account_name   = azurerm_storage_account.main.name
  storage_container_name = azurerm_storage_container.by_id.name
  type                   = "Block"
  source_content         = "hello"
  content_type           = "text/plain"
  metadata               = local.tags
}

resource "azurerm_storage_data_lake_gen2_filesystem" "main" {
  name               = "lake"
  storage_account_id = azurerm_storage_account.main.id
  properties         = { revision = base64encode(var.revision) }
}

resource "azurerm_dns_zone" "main" {
  name                = "example.test"
  resource_group_name = local.group
  tags                = local.tags
}

resource "azurerm_dns_a_record" "main" {
  name                = "@"
  resource_group_name = local.group
  zone_name           = azurerm_dns_zone.main.name
  ttl                 = 60 * var.revision
  records             = ["192.0.2.1"]
}

resource "azurerm_dns_cname_record" "main" {
  name                = "www"
  resource_group_name = local.group
  zone_name           = azurerm_dns_zone.main.name
  ttl                 = 60 * var.revision
  record              = azurerm_dns_a_record.main.fqdn
}

resource "azurerm_postgresql_flexible_server" "main" {
  name                   = "postgres"
  location               = local.location
  resource_group_name    = local.group
  administrator_login    = "owner"
  administrator_password = "made-up-Passw0rd"
  zone                   = "1"
  tags                   = local.tags
  version                = "16"
  sku_name               = "B_Standard_B1ms"
}

resource "azurerm_postgresql_flexible_server_database" "main" {
  name      = "app"
  server_id = azurerm_postgresql_flexible_server.main.id
}

resource "azurerm_postgresql_flexible_server_configuration" "main" {
  name      = "max_connections"
  server_id = azurerm_postgresql_flexible_server.main.id
  value     = 50 * var.revision
}

resource "azurerm_mysql_flexible_server" "main" {
  name                   = "mysql"
  location               = local.location
  resource_group_name    = local.group
  administrator_login    = "owner"
  administrator_password = "made-up-Passw0rd"
  zone                   = "1"
  tags                   = local.tags
  sku_name               = "B_Standard_B1ms"
}

resource "azurerm_mysql_flexible_database" "main" {
  name                = "app"
  resource_group_name = local.group
  server_name         = azurerm_mysql_flexible_server.main.name
  charset             = "utf8mb4"
  collation           = "utf8mb4_bin"
}

resource "azurerm_redis_cache" "main" {
  name                = "cache"
  location            = local.location
  resource_group_name = local.group
  capacity            = 1
  family              = "C"
  sku_name            = "Standard"
  tags                = local.tags
  patch_schedule { day_of_week = "Sunday" }
}

