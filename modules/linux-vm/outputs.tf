output "id" {
  description = "The VM's resource id."
  value       = azurerm_linux_virtual_machine.this.id
}

output "name" {
  description = "The VM's name."
  value       = azurerm_linux_virtual_machine.this.name
}

output "admin_username" {
  description = "The account that the keys log in to."
  value       = azurerm_linux_virtual_machine.this.admin_username
}

output "private_ip_address" {
  description = "The primary private address."
  value       = azurerm_linux_virtual_machine.this.private_ip_address
}

output "public_ip_address" {
  description = "The primary public address, or null if there is none."
  value       = local.own_interface ? one(azurerm_public_ip.this[*].ip_address) : try(azurerm_linux_virtual_machine.this.public_ip_addresses[0], null)
}

output "network_interface_ids" {
  description = "The VM's network interfaces, the primary one first."
  value       = azurerm_linux_virtual_machine.this.network_interface_ids
}

output "principal_id" {
  description = "Object id of the system-assigned identity, for role assignments, or null without an identity."
  value       = one(azurerm_linux_virtual_machine.this.identity[*].principal_id)
}

output "generated_public_ssh_key" {
  description = "The generated public key, or null if none is generated."
  value       = one(local.generated_keys)
}

output "generated_private_ssh_key" {
  description = "The generated private key in OpenSSH format, or null if none is generated. The state holds it."
  value       = one(terraform_data.generated_ssh_key[*].triggers_replace.private_key)
  sensitive   = true
}
