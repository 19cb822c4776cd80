output "get_credentials" {
  description = "Command that points kubectl at the cluster."
  value       = "az aks get-credentials --resource-group ${azurerm_resource_group.main.name} --name ${module.aks.aks_name}"
}
