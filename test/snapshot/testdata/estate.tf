# Added to the stack in test/simulator/testdata/companions: what only a snapshot can bring, and ids that are not plain ones.

variable "custom_role_id" {
  description = "A role that no simulator knows unless it is in the snapshot."
  type        = string
}

data "azurerm_client_config" "current" {}

data "azurerm_subscription" "current" {}

data "azurerm_resource_group" "shared" {
  name = "shared"
}

# The simulator has no such type of its own.
data "azurerm_ip_group" "offices" {
  name                = "offices"
  resource_group_name = data.azurerm_resource_group.shared.name
}

resource "azurerm_log_analytics_workspace" "this" {
  name                = "logs"
  resource_group_name = data.azurerm_resource_group.shared.name
  location            = data.azurerm_resource_group.shared.location
  tags                = { offices = join(",", data.azurerm_ip_group.offices.cidrs), subscription = data.azurerm_subscription.current.display_name }
}

resource "azurerm_network_interface_security_group_association" "this" {
  network_interface_id      = azurerm_network_interface.this.id
  network_security_group_id = azurerm_network_security_group.this.id
}

resource "azurerm_monitor_diagnostic_setting" "cluster" {
  name                       = "audit logs"
  target_resource_id         = azurerm_kubernetes_cluster.this.id
  log_analytics_workspace_id = azurerm_log_analytics_workspace.this.id

  enabled_log {
    category = "kube-audit"
  }
}

resource "azurerm_role_assignment" "deployer" {
  scope              = azurerm_container_registry.this.id
  role_definition_id = var.custom_role_id
  principal_id       = data.azurerm_client_config.current.object_id
}
