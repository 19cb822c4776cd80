resource "azurerm_network_interface" "this" {
  name                = "jump"
  location            = local.location
  resource_group_name = local.group
  tags                = local.tags

  ip_configuration {
    name                          = "primary"
    subnet_id                     = azurerm_subnet.this["nodes"].id
    private_ip_address_allocation = "Dynamic"
    public_ip_address_id          = azurerm_public_ip.this["machine"].id
  }
}

resource "azurerm_linux_virtual_machine" "this" {
  name                  = "jump"
  location              = local.location
  resource_group_name   = local.group
  size                  = var.edited ? "Standard_D4s_v3" : "Standard_D2s_v3"
  admin_username        = "azureuser"
  network_interface_ids = [azurerm_network_interface.this.id]
  custom_data           = base64encode("#cloud-config")
  user_data             = base64encode("hello")
  tags                  = local.tags

  admin_ssh_key {
    username   = "azureuser"
    public_key = var.public_key
  }

  os_disk {
    caching              = "ReadWrite"
    storage_account_type = "Premium_LRS"
    disk_size_gb         = var.edited ? 64 : null
  }

  source_image_reference {
    publisher = "Canonical"
    offer     = "ubuntu-24_04-lts"
    sku       = "server"
    version   = "latest"
  }

  identity {
    type = "SystemAssigned"
  }
}
