# What every case shares, and the blocks that cases are made from. A block named "template" is
# not deployed: a case gets a copy, with its own name in place of that word.

provider "azurerm" {
  features {}
}

resource "azurerm_resource_group" "shared" {
  name     = "shared"
  location = "eastus"
}

resource "azurerm_virtual_network" "shared" {
  name                = "shared"
  location            = "eastus"
  resource_group_name = azurerm_resource_group.shared.name
  address_space       = ["10.1.0.0/16"]

  subnet {
    name             = "machines"
    address_prefixes = ["10.1.0.0/24"]
  }
}

resource "azurerm_kubernetes_cluster" "template" {
  name                = "template"
  dns_prefix          = "template"
  location            = "eastus"
  resource_group_name = azurerm_resource_group.shared.name
  kubernetes_version  = "1.31.2"

  default_node_pool {
    name                        = "system"
    temporary_name_for_rotation = "spare"
    vm_size                     = "Standard_D2s_v5"
    node_count                  = 1

    upgrade_settings {
      max_surge = "10%"
    }
  }

  linux_profile {
    admin_username = "azureuser"

    ssh_key {
      key_data = "${local.alice} alice@laptop\r\n"
    }
  }

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "template" {
  name                        = "user"
  temporary_name_for_rotation = "userspare"
  kubernetes_cluster_id       = azurerm_kubernetes_cluster.template.id
  vm_size                     = "Standard_D2s_v5"
  node_count                  = 1

  upgrade_settings {
    max_surge = "10%"
  }
}

resource "azurerm_user_assigned_identity" "template" {
  name                = "template"
  location            = "eastus"
  resource_group_name = azurerm_resource_group.shared.name
}

resource "azurerm_network_interface" "template" {
  name                = "template"
  location            = "eastus"
  resource_group_name = azurerm_resource_group.shared.name

  ip_configuration {
    name                          = "primary"
    subnet_id                     = one(azurerm_virtual_network.shared.subnet).id
    private_ip_address_allocation = "Dynamic"
  }
}

resource "azurerm_linux_virtual_machine" "template" {
  name                  = "template"
  computer_name         = "host"
  location              = "eastus"
  resource_group_name   = azurerm_resource_group.shared.name
  size                  = "Standard_B2s"
  admin_username        = "azureuser"
  network_interface_ids = [azurerm_network_interface.template.id]

  admin_ssh_key {
    username   = "azureuser"
    public_key = "${local.alice} alice@laptop"
  }

  admin_ssh_key {
    username   = "azureuser"
    public_key = "${local.bob} bob@laptop"
  }

  os_disk {
    caching              = "ReadWrite"
    storage_account_type = "Standard_LRS"
  }

  source_image_reference {
    publisher = "Canonical"
    offer     = "ubuntu-24_04-lts"
    sku       = "server"
    version   = "latest"
  }
}

resource "azurerm_linux_virtual_machine_scale_set" "template" {
  name                = "template"
  location            = "eastus"
  resource_group_name = azurerm_resource_group.shared.name
  sku                 = "Standard_B2s"
  admin_username      = "azureuser"

  admin_ssh_key {
    username   = "azureuser"
    public_key = "${local.alice} alice@laptop"
  }

  network_interface {
    name    = "primary"
    primary = true

    ip_configuration {
      name      = "primary"
      primary   = true
      subnet_id = one(azurerm_virtual_network.shared.subnet).id
    }
  }

  os_disk {
    caching              = "ReadWrite"
    storage_account_type = "Standard_LRS"
  }

  source_image_reference {
    publisher = "Canonical"
    offer     = "ubuntu-24_04-lts"
    sku       = "server"
    version   = "latest"
  }
}

resource "azurerm_virtual_network" "template" {
  name                = "template"
  location            = "eastus"
  resource_group_name = azurerm_resource_group.shared.name
  address_space       = ["10.0.0.0/12"]
}

resource "azurerm_subnet" "template" {
  name                 = "nodes"
  resource_group_name  = azurerm_resource_group.shared.name
  virtual_network_name = azurerm_virtual_network.template.name
  address_prefixes     = ["10.8.0.0/24"]
}

resource "azurerm_private_dns_zone" "template" {
  name                = "template.privatelink.eastus.azmk8s.io"
  resource_group_name = azurerm_resource_group.shared.name
}

resource "azurerm_log_analytics_workspace" "template" {
  name                = "logs-template"
  location            = "eastus"
  resource_group_name = azurerm_resource_group.shared.name
}

resource "azurerm_container_registry" "template" {
  name                = "registrytemplate"
  location            = "eastus"
  resource_group_name = azurerm_resource_group.shared.name
  sku                 = "Premium"
}

resource "azurerm_network_security_group" "template" {
  name                = "template"
  location            = "eastus"
  resource_group_name = azurerm_resource_group.shared.name

  security_rule {
    name                       = "web"
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Allow"
    protocol                   = "Tcp"
    source_port_range          = "*"
    source_address_prefix      = "*"
    destination_port_ranges    = ["80", "443"]
    destination_address_prefix = "*"
  }
}

resource "azurerm_route_table" "template" {
  name                = "template"
  location            = "eastus"
  resource_group_name = azurerm_resource_group.shared.name

  route {
    name           = "office"
    address_prefix = "192.168.0.0/24"
    next_hop_type  = "VnetLocal"
  }
}
