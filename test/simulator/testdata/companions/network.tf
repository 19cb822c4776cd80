resource "azurerm_virtual_network" "this" {
  name                = "vnet"
  location            = local.location
  resource_group_name = local.group
  address_space       = ["10.52.0.0/16"]
  tags                = local.tags
}

resource "azurerm_subnet" "this" {
  for_each = { nodes = "10.52.0.0/24", gateway = "10.52.1.0/24" }

  name                 = each.key
  resource_group_name  = local.group
  virtual_network_name = azurerm_virtual_network.this.name
  address_prefixes     = [each.value]
}

resource "azurerm_network_security_group" "this" {
  name                = "nodes"
  location            = local.location
  resource_group_name = local.group
  tags                = local.tags

  security_rule {
    name                       = "ssh"
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Allow"
    protocol                   = "Tcp"
    source_port_range          = "*"
    destination_port_range     = "22"
    source_address_prefix      = "192.0.2.0/24"
    destination_address_prefix = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "this" {
  subnet_id                 = azurerm_subnet.this["nodes"].id
  network_security_group_id = azurerm_network_security_group.this.id
}

resource "azurerm_public_ip" "this" {
  for_each = toset(["gateway", "machine"])

  name                = each.key
  location            = local.location
  resource_group_name = local.group
  allocation_method   = "Static"
  tags                = local.tags
}

resource "azurerm_application_gateway" "this" {
  name                = "ingress"
  location            = local.location
  resource_group_name = local.group
  tags                = local.tags

  sku {
    name     = "Standard_v2"
    tier     = "Standard_v2"
    capacity = 1
  }

  gateway_ip_configuration {
    name      = "subnet"
    subnet_id = azurerm_subnet.this["gateway"].id
  }

  frontend_port {
    name = "http"
    port = 80
  }

  frontend_ip_configuration {
    name                 = "public"
    public_ip_address_id = azurerm_public_ip.this["gateway"].id
  }

  backend_address_pool {
    name = "default"
  }

  backend_http_settings {
    name                  = "default"
    cookie_based_affinity = "Disabled"
    port                  = 80
    protocol              = "Http"
  }

  http_listener {
    name                           = "default"
    frontend_ip_configuration_name = "public"
    frontend_port_name             = "http"
    protocol                       = "Http"
  }

  request_routing_rule {
    name                       = "default"
    priority                   = 1
    rule_type                  = "Basic"
    http_listener_name         = "default"
    backend_address_pool_name  = "default"
    backend_http_settings_name = "default"
  }
}

resource "azurerm_private_dns_zone" "this" {
  name                = "privatelink.azurecr.io"
  resource_group_name = local.group
  tags                = local.tags

  soa_record {
    email = "ops.example.test"
  }
}

resource "azurerm_private_dns_zone_virtual_network_link" "this" {
  name                  = "vnet"
  resource_group_name   = local.group
  private_dns_zone_name = azurerm_private_dns_zone.this.name
  virtual_network_id    = azurerm_virtual_network.this.id
}

resource "azurerm_private_endpoint" "this" {
  name                = "registry"
  location            = local.location
  resource_group_name = local.group
  subnet_id           = azurerm_subnet.this["nodes"].id
  tags                = local.tags

  private_service_connection {
    name                           = "registry"
    private_connection_resource_id = azurerm_container_registry.this.id
    subresource_names              = ["registry"]
    is_manual_connection           = false
  }

  private_dns_zone_group {
    name                 = "default"
    private_dns_zone_ids = [azurerm_private_dns_zone.this.id]
  }
}
