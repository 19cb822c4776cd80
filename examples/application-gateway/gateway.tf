resource "azurerm_subnet" "gateway" {
  name                 = "gateway"
  resource_group_name  = azurerm_resource_group.main.name
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.20.16.0/24"]

  # Azure refuses a new gateway in a subnet that is not delegated to it.
  delegation {
    name = "gateway"

    service_delegation {
      name    = "Microsoft.Network/applicationGateways"
      actions = ["Microsoft.Network/virtualNetworks/subnets/join/action"]
    }
  }
}

resource "azurerm_public_ip" "gateway" {
  name                = "pip-${var.name}"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
  allocation_method   = "Static"
  sku                 = "Standard"
}

resource "azurerm_application_gateway" "main" {
  name                = "agw-${var.name}"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name

  sku {
    name = "Standard_v2"
    tier = "Standard_v2"
  }

  autoscale_configuration {
    min_capacity = 1
    max_capacity = 4
  }

  gateway_ip_configuration {
    name      = "gateway"
    subnet_id = azurerm_subnet.gateway.id
  }

  frontend_ip_configuration {
    name                 = "public"
    public_ip_address_id = azurerm_public_ip.gateway.id
  }

  # A gateway cannot be created without one complete route. The ingress controller replaces it.
  frontend_port {
    name = "initial"
    port = 80
  }

  backend_address_pool {
    name = "initial"
  }

  backend_http_settings {
    name                  = "initial"
    port                  = 80
    protocol              = "Http"
    cookie_based_affinity = "Disabled"
  }

  http_listener {
    name                           = "initial"
    protocol                       = "Http"
    frontend_ip_configuration_name = "public"
    frontend_port_name             = "initial"
  }

  request_routing_rule {
    name                       = "initial"
    rule_type                  = "Basic"
    priority                   = 1
    http_listener_name         = "initial"
    backend_address_pool_name  = "initial"
    backend_http_settings_name = "initial"
  }

  # These belong to the ingress controller from then on.
  lifecycle {
    ignore_changes = [
      backend_address_pool, backend_http_settings, frontend_port, http_listener, probe, redirect_configuration,
      request_routing_rule, rewrite_rule_set, ssl_certificate, tags, url_path_map,
    ]
  }
}
