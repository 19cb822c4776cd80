# The cluster, its add-ons, its pools and its workspace. A switch that is unset reads as false here,
# and a set as empty, although azurerm holds null until the first refresh.

output "aks_id" {
  description = "Resource id of the cluster."
  value       = azurerm_kubernetes_cluster.main.id
}

output "aks_name" {
  description = "Name of the cluster, with any random suffix."
  value       = azurerm_kubernetes_cluster.main.name
}

output "location" {
  description = "Region of the cluster."
  value       = local.cluster.location
}

output "current_kubernetes_version" {
  description = "Version that the control plane runs, down to the patch."
  value       = local.cluster.current_kubernetes_version
}

output "cluster_fqdn" {
  description = "Public host name of the API server."
  value       = local.cluster.fqdn
}

output "cluster_private_fqdn" {
  description = "Private host name of the API server."
  value       = local.cluster.private_fqdn
}

output "cluster_portal_fqdn" {
  description = "Host name that the Azure portal uses for the API server."
  value       = local.cluster.portal_fqdn
}

output "node_resource_group" {
  description = "Name of the resource group that holds the nodes."
  value       = azurerm_kubernetes_cluster.main.node_resource_group
}

output "node_resource_group_id" {
  description = "Id of the resource group that holds the nodes."
  value       = local.cluster.node_resource_group_id
}

output "oidc_issuer_url" {
  description = "URL of the OIDC issuer, for federated credentials."
  value       = azurerm_kubernetes_cluster.main.oidc_issuer_url
}

output "kubelet_identity" {
  description = "Identity of the nodes, as a list of at most one."
  value       = local.cluster.kubelet_identity
}

output "network_profile" {
  description = "Network settings as deployed, as a list of one."
  value = tolist([
    for network in local.cluster.network_profile : merge(network, {
      load_balancer_profile = tolist([
        for balancer in network.load_balancer_profile : merge(balancer, {
          outbound_ip_address_ids = coalesce(balancer.outbound_ip_address_ids, toset([]))
          outbound_ip_prefix_ids  = coalesce(balancer.outbound_ip_prefix_ids, toset([]))
        })
      ])
    })
  ])
}

output "azure_policy_enabled" {
  description = "Whether the Azure Policy add-on is installed."
  value       = local.cluster.azure_policy_enabled == true
}

output "open_service_mesh_enabled" {
  description = "Whether Open Service Mesh is installed."
  value       = local.cluster.open_service_mesh_enabled == true
}

output "cluster_identity" {
  description = "Managed identity of the control plane. Null with a service principal."
  value = one([
    for identity in local.cluster.identity : merge(identity, { identity_ids = coalesce(identity.identity_ids, toset([])) })
  ])
}

output "aci_connector_linux" {
  description = "Settings and identity of the virtual nodes add-on. Null when it is off."
  value       = one(local.cluster.aci_connector_linux)
}

output "aci_connector_linux_enabled" {
  description = "Whether the virtual nodes add-on is installed."
  value       = length(local.cluster.aci_connector_linux) > 0
}

output "ingress_application_gateway" {
  description = "Settings and identity of the application gateway ingress controller. Null when it is off."
  value       = one(local.cluster.ingress_application_gateway)
}

output "ingress_application_gateway_enabled" {
  description = "Whether the application gateway ingress controller is installed."
  value       = length(local.cluster.ingress_application_gateway) > 0
}

output "key_vault_secrets_provider" {
  description = "Settings and identity of the Key Vault secrets provider. Null when it is off."
  value       = one(local.cluster.key_vault_secrets_provider)
}

output "key_vault_secrets_provider_enabled" {
  description = "Whether the Key Vault secrets provider is installed."
  value       = length(local.cluster.key_vault_secrets_provider) > 0
}

output "oms_agent" {
  description = "Settings and identity of the Container Insights agent. Null when it is off."
  value       = one(local.cluster.oms_agent)
}

output "oms_agent_enabled" {
  description = "Whether the Container Insights agent is installed."
  value       = length(local.cluster.oms_agent) > 0
}

output "web_app_routing_identity" {
  description = "Identity of the managed NGINX ingress, as a list. Empty when it is off."
  value       = flatten(local.cluster.web_app_routing[*].web_app_routing_identity)
}

output "http_application_routing_zone_name" {
  description = "DNS zone of HTTP application routing. Empty when it is off."
  value       = local.cluster.http_application_routing_zone_name == null ? "" : local.cluster.http_application_routing_zone_name
}

output "node_pool_name" {
  description = "Name in Azure of each extra pool, by its key in `node_pools`."
  value       = { for key, pool in local.deployed_pools : key => pool.name }
  depends_on  = [terraform_data.pool_guard, terraform_data.refusals]
}

output "node_pool_ids" {
  description = "Resource id of each extra pool, by its key in `node_pools`."
  value       = { for key, pool in local.deployed_pools : key => pool.id }
  depends_on  = [terraform_data.pool_guard, terraform_data.refusals]
}

output "node_pool_image_versions" {
  description = "Node image of each extra pool, by its key in `node_pools`."
  value       = { for key, pool in local.deployed_pools : key => pool.node_image_version }
  depends_on  = [terraform_data.pool_guard, terraform_data.refusals]
}

output "local_dns_config" {
  description = "The input of the same name."
  value       = var.local_dns_config
}

output "azurerm_log_analytics_workspace_id" {
  description = "Resource id of the workspace that the module created, or null."
  value       = one(azurerm_log_analytics_workspace.main[*].id)
}

output "azurerm_log_analytics_workspace_name" {
  description = "Name of the workspace that the module created, or null."
  value       = one(azurerm_log_analytics_workspace.main[*].name)
}
