# None of these types is modelled.

resource "azurerm_application_insights" "main" {
  name                = "app"
  location            = local.location
  resource_group_name = local.group
  application_type    = "web"
}

resource "azurerm_service_plan" "main" {
  name                = "plan"
  location            = local.location
  resource_group_name = local.group
  os_type             = "Linux"
  sku_name            = "B1"
}

resource "azurerm_linux_web_app" "main" {
  name                = "web"
  location            = local.location
  resource_group_name = local.group
  service_plan_id     = azurerm_service_plan.main.id
  app_settings        = { MODE = "test" }
  site_config {
    application_stack { node_version = "20-lts" }
  }
}

resource "azurerm_linux_function_app" "main" {
  name                       = "jobs"
  location                   = local.location
  resource_group_name        = local.group
  service_plan_id            = azurerm_service_plan.main.id
  storage_account_name       = azurerm_storage_account.main.name
  storage_account_access_key = azurerm_storage_account.main.primary_access_key
  site_config {}
}

resource "azurerm_static_web_app" "main" {
  name                = "docs"
  location            = local.location
  resource_group_name = local.group
}

resource "azurerm_mssql_server" "main" {
  name                         = "sql"
  location                     = local.location
  resource_group_name          = local.group
  version                      = "12.0"
  administrator_login          = "owner"
  administrator_login_password = "made-up-Passw0rd"
}

resource "azurerm_mssql_firewall_rule" "main" {
  name             = "office"
  server_id        = azurerm_mssql_server.main.id
  start_ip_address = "192.0.2.1"
  end_ip_address   = "192.0.2.9"
}

resource "azurerm_cosmosdb_account" "main" {
  name                = "cosmos"
  location            = local.location
  resource_group_name = local.group
  offer_type          = "Standard"
  consistency_policy { consistency_level = "Session" }
  geo_location {
    location          = local.location
    failover_priority = 0
  }
}

resource "azurerm_cosmosdb_sql_database" "main" {
  name                = "app"
  resource_group_name = local.group
  account_name        = azurerm_cosmosdb_account.main.name
  throughput          = 400
}

resource "azurerm_servicebus_namespace" "main" {
  name                = "neighbours-bus"
  location            = local.location
  resource_group_name = local.group
  sku                 = "Standard"
}

resource "azurerm_servicebus_queue" "main" {
  name         = "jobs"
  namespace_id = azurerm_servicebus_namespace.main.id
}

resource "azurerm_servicebus_topic" "main" {
  name         = "news"
  namespace_id = azurerm_servicebus_namespace.main.id
}

resource "azurerm_servicebus_subscription" "main" {
  name               = "all"
  topic_id           = azurerm_servicebus_topic.main.id
  max_delivery_count = 3
}

resource "azurerm_eventhub_namespace" "main" {
  name                = "neighbours-hub"
  location            = local.location
  resource_group_name = local.group
  sku                 = "Standard"
}

resource "azurerm_eventhub" "main" {
  name              = "logs"
  namespace_id      = azurerm_eventhub_namespace.main.id
  partition_count   = 2
  message_retention = 1
}

resource "azurerm_eventhub_consumer_group" "main" {
  name                = "readers"
  resource_group_name = local.group
  namespace_name      = azurerm_eventhub_namespace.main.name
  eventhub_name       = azurerm_eventhub.main.name
}

resource "azurerm_eventhub_authorization_rule" "main" {
  name                = "send"
  resource_group_name = local.group
  namespace_name      = azurerm_eventhub_namespace.main.name
  eventhub_name       = azurerm_eventhub.main.name
  send                = true
}

resource "azurerm_eventgrid_topic" "main" {
  name                = "events"
  location            = local.location
  resource_group_name = local.group
}

resource "azurerm_eventgrid_event_subscription" "main" {
  name                          = "to-queue"
  scope                         = azurerm_eventgrid_topic.main.id
  service_bus_queue_endpoint_id = azurerm_servicebus_queue.main.id
}

resource "azurerm_public_ip" "lb" {
  name                = "lb"
  location            = local.location
  resource_group_name = local.group
  allocation_method   = "Static"
}

resource "azurerm_lb" "main" {
  name                = "lb"
  location            = local.location
  resource_group_name = local.group
  frontend_ip_configuration {
    name                 = "public"
    public_ip_address_id = azurerm_public_ip.lb.id
  }
}

resource "azurerm_lb_backend_address_pool" "main" {
  name            = "web"
  loadbalancer_id = azurerm_lb.main.id
}

resource "azurerm_lb_probe" "main" {
  name            = "web"
  loadbalancer_id = azurerm_lb.main.id
  port            = 80
}

resource "azurerm_lb_rule" "main" {
  name                           = "web"
  loadbalancer_id                = azurerm_lb.main.id
  protocol                       = "Tcp"
  frontend_port                  = 80
  backend_port                   = 80
  frontend_ip_configuration_name = "public"
  backend_address_pool_ids       = [azurerm_lb_backend_address_pool.main.id]
}

resource "azurerm_firewall_policy" "main" {
  name                = "egress"
  location            = local.location
  resource_group_name = local.group
}

resource "azurerm_firewall_policy_rule_collection_group" "main" {
  name               = "base"
  firewall_policy_id = azurerm_firewall_policy.main.id
  priority           = 500
}

resource "azurerm_ip_group" "main" {
  name                = "offices"
  location            = local.location
  resource_group_name = local.group
  cidrs               = ["192.0.2.0/24"]
}

resource "azurerm_network_watcher" "main" {
  name                = "watcher"
  location            = local.location
  resource_group_name = local.group
}

resource "azurerm_virtual_wan" "main" {
  name                = "wan"
  location            = local.location
  resource_group_name = local.group
}

resource "azurerm_availability_set" "main" {
  name                = "set"
  location            = local.location
  resource_group_name = local.group
}

resource "azurerm_shared_image_gallery" "main" {
  name                = "images"
  location            = local.location
  resource_group_name = local.group
}

resource "azurerm_container_app_environment" "main" {
  name                = "apps"
  location            = local.location
  resource_group_name = local.group
}

resource "azurerm_data_factory" "main" {
  name                = "factory"
  location            = local.location
  resource_group_name = local.group
}

resource "azurerm_data_factory_pipeline" "main" {
  name            = "copy"
  data_factory_id = azurerm_data_factory.main.id
}

resource "azurerm_cognitive_account" "main" {
  name                = "models"
  location            = local.location
  resource_group_name = local.group
  kind                = "OpenAI"
  sku_name            = "S0"
}

resource "azurerm_search_service" "main" {
  name                = "search"
  location            = local.location
  resource_group_name = local.group
  sku                 = "basic"
}

resource "azurerm_automation_account" "main" {
  name                = "runbooks"
  location            = local.location
  resource_group_name = local.group
  sku_name            = "Basic"
}

resource "azurerm_logic_app_workflow" "main" {
  name                = "flow"
  location            = local.location
  resource_group_name = local.group
}

resource "azurerm_cdn_frontdoor_profile" "main" {
  name                = "door"
  resource_group_name = local.group
  sku_name            = "Standard_AzureFrontDoor"
}

resource "azurerm_cdn_frontdoor_endpoint" "main" {
  name                     = "web"
  cdn_frontdoor_profile_id = azurerm_cdn_frontdoor_profile.main.id
}

resource "azurerm_dashboard_grafana" "main" {
  name                  = "graphs"
  location              = local.location
  resource_group_name   = local.group
  grafana_major_version = 11
}

