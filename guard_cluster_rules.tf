# One row for each argument that azurerm cannot change on a deployed cluster. main.tf ignores those
# arguments, so the cluster's attributes hold the deployed values even during a plan.

locals {
  cluster_name_matches = can(regex(
    var.cluster_name_random_suffix ? "^([0-9a-f]{4})?$" : "^$",
    trimprefix(lower(azurerm_kubernetes_cluster.main.name), lower(local.cluster_name)),
  )) && startswith(lower(azurerm_kubernetes_cluster.main.name), lower(local.cluster_name))

  # While a cluster takes its first pod range, only the singular argument shows it.
  deployed_pod_cidrs = distinct(compact(concat(
    [azurerm_kubernetes_cluster.main.network_profile[0].pod_cidr],
    coalesce(azurerm_kubernetes_cluster.main.network_profile[0].pod_cidrs, []),
  )))
}

module "cluster_rules" {
  source = "./modules/guard-rules"

  subject = "cluster"
  way_out = local.cluster_rebuild

  rules = {
    cluster_name = {
      input    = "cluster_name (or prefix)"
      deployed = azurerm_kubernetes_cluster.main.name
      wanted   = local.cluster_name_matches ? azurerm_kubernetes_cluster.main.name : local.cluster_name
    }
    prefix = {
      input    = "prefix"
      deployed = azurerm_kubernetes_cluster.main.dns_prefix
      wanted   = local.dns_prefix
    }
    admin_username = {
      input          = "admin_username"
      deployed       = one(azurerm_kubernetes_cluster.main.linux_profile[*].admin_username)
      wanted         = var.admin_username
      case_sensitive = true
    }
    public_ssh_key = {
      input    = "public_ssh_key"
      deployed = local.deployed_ssh_key
      wanted   = local.ssh_key_differs ? "another key" : local.deployed_ssh_key
      note     = "To change the key without a rebuild, run `az aks update --ssh-key-value` first, then set public_ssh_key to the new key."
    }
    kubelet_identity_client_id = {
      input            = "kubelet_identity.client_id"
      deployed         = one(azurerm_kubernetes_cluster.main.kubelet_identity[*].client_id)
      wanted           = one(var.kubelet_identity[*].client_id)
      null_accepts_any = true
    }
    kubelet_identity_object_id = {
      input            = "kubelet_identity.object_id"
      deployed         = one(azurerm_kubernetes_cluster.main.kubelet_identity[*].object_id)
      wanted           = one(var.kubelet_identity[*].object_id)
      null_accepts_any = true
    }
    kubelet_identity_user_assigned_identity_id = {
      input            = "kubelet_identity.user_assigned_identity_id"
      deployed         = one(azurerm_kubernetes_cluster.main.kubelet_identity[*].user_assigned_identity_id)
      wanted           = one(var.kubelet_identity[*].user_assigned_identity_id)
      null_accepts_any = true
    }
    load_balancer_sku = {
      input    = "load_balancer_sku"
      deployed = azurerm_kubernetes_cluster.main.network_profile[0].load_balancer_sku
      wanted   = coalesce(var.load_balancer_sku, "standard")
    }
    net_profile_pod_cidr = {
      input            = "net_profile_pod_cidr"
      deployed         = azurerm_kubernetes_cluster.main.network_profile[0].pod_cidr
      wanted           = var.net_profile_pod_cidr
      null_accepts_any = true
    }
    net_profile_pod_cidrs = {
      input            = "net_profile_pod_cidrs"
      deployed         = jsonencode(local.deployed_pod_cidrs)
      wanted           = jsonencode(var.net_profile_pod_cidrs)
      null_accepts_any = true
    }
    node_network_profile_node_public_ip_tags = {
      input    = "node_network_profile.node_public_ip_tags"
      deployed = jsonencode(one(azurerm_kubernetes_cluster.main.default_node_pool[0].node_network_profile[*].node_public_ip_tags))
      wanted   = local.cluster_choices.node_public_ip_tags
    }

    # Adding one of these blocks replaces a cluster that lacks it, and only the provider can see
    # whether it does.
    load_balancer_profile = {
      input    = "load_balancer_profile_enabled"
      deployed = null
      wanted   = local.cluster_tripwire_is_new && local.cluster_choices.load_balancer_profile && !local.cluster_pin.load_balancer_profile ? "set" : null
      note     = "azurerm can edit this profile but not add it. To keep the cluster, add it with `az aks update` first."
    }
    nat_gateway_profile = {
      input    = "nat_gateway_profile"
      deployed = null
      wanted   = local.cluster_tripwire_is_new && local.cluster_choices.nat_gateway_profile && !local.cluster_pin.nat_gateway_profile ? "set" : null
      note     = "azurerm can edit this profile but not add it. To keep the cluster, add it with `az aks update` first."
    }
    windows_profile = {
      input    = "windows_profile"
      deployed = null
      wanted   = local.cluster_tripwire_is_new && local.cluster_choices.windows_profile && !local.cluster_pin.windows_profile ? "set" : null
    }

    # BEGIN cluster rules, written by `make generate`
    resource_group_name = {
      input    = "resource_group_name"
      deployed = azurerm_kubernetes_cluster.main.resource_group_name
      wanted   = var.resource_group_name
    }
    location = {
      input    = "location"
      deployed = azurerm_kubernetes_cluster.main.location
      wanted   = var.location
    }
    edge_zone = {
      input    = "edge_zone"
      deployed = azurerm_kubernetes_cluster.main.edge_zone
      wanted   = var.edge_zone
    }
    node_resource_group = {
      input            = "node_resource_group"
      deployed         = azurerm_kubernetes_cluster.main.node_resource_group
      wanted           = var.node_resource_group
      null_accepts_any = true
    }
    dns_prefix_private_cluster = {
      input    = "dns_prefix_private_cluster"
      deployed = azurerm_kubernetes_cluster.main.dns_prefix_private_cluster
      wanted   = var.dns_prefix_private_cluster
    }
    private_cluster_enabled = {
      input    = "private_cluster_enabled"
      deployed = azurerm_kubernetes_cluster.main.private_cluster_enabled == true
      wanted   = var.private_cluster_enabled == true
    }
    private_dns_zone_id = {
      input            = "private_dns_zone_id"
      deployed         = azurerm_kubernetes_cluster.main.private_dns_zone_id
      wanted           = var.private_dns_zone_id
      null_accepts_any = true
    }
    role_based_access_control_enabled = {
      input    = "role_based_access_control_enabled"
      deployed = coalesce(azurerm_kubernetes_cluster.main.role_based_access_control_enabled, true)
      wanted   = coalesce(var.role_based_access_control_enabled, true)
    }
    windows_profile_admin_username = {
      input            = "windows_profile.admin_username"
      deployed         = one(azurerm_kubernetes_cluster.main.windows_profile[*].admin_username)
      wanted           = one(var.windows_profile[*].admin_username)
      null_accepts_any = true
    }
    disk_encryption_set_id = {
      input    = "disk_encryption_set_id"
      deployed = azurerm_kubernetes_cluster.main.disk_encryption_set_id
      wanted   = var.disk_encryption_set_id
    }
    network_mode = {
      input            = "network_mode"
      deployed         = one(azurerm_kubernetes_cluster.main.network_profile[*].network_mode)
      wanted           = var.network_mode
      null_accepts_any = true
    }
    network_ip_versions = {
      input            = "network_ip_versions"
      deployed         = jsonencode(one(azurerm_kubernetes_cluster.main.network_profile[*].ip_versions))
      wanted           = jsonencode(var.network_ip_versions)
      null_accepts_any = true
    }
    net_profile_service_cidr = {
      input            = "net_profile_service_cidr"
      deployed         = one(azurerm_kubernetes_cluster.main.network_profile[*].service_cidr)
      wanted           = var.net_profile_service_cidr
      null_accepts_any = true
    }
    net_profile_service_cidrs = {
      input            = "net_profile_service_cidrs"
      deployed         = jsonencode(one(azurerm_kubernetes_cluster.main.network_profile[*].service_cidrs))
      wanted           = jsonencode(var.net_profile_service_cidrs)
      null_accepts_any = true
    }
    net_profile_dns_service_ip = {
      input            = "net_profile_dns_service_ip"
      deployed         = one(azurerm_kubernetes_cluster.main.network_profile[*].dns_service_ip)
      wanted           = var.net_profile_dns_service_ip
      null_accepts_any = true
    }
    http_application_routing_enabled = {
      input            = "http_application_routing_enabled"
      deployed         = azurerm_kubernetes_cluster.main.http_application_routing_enabled
      wanted           = var.http_application_routing_enabled
      null_accepts_any = true
    }
    agents_type = {
      input            = "agents_type"
      deployed         = one(azurerm_kubernetes_cluster.main.default_node_pool[*].type)
      wanted           = var.agents_type
      null_accepts_any = true
    }
    agents_gpu_driver = {
      input            = "agents_gpu_driver"
      deployed         = one(azurerm_kubernetes_cluster.main.default_node_pool[*].gpu_driver)
      wanted           = var.agents_gpu_driver
      null_accepts_any = true
    }
    agents_gpu_instance = {
      input    = "agents_gpu_instance"
      deployed = one(azurerm_kubernetes_cluster.main.default_node_pool[*].gpu_instance)
      wanted   = var.agents_gpu_instance
    }
    agents_capacity_reservation_group_id = {
      input    = "agents_capacity_reservation_group_id"
      deployed = one(azurerm_kubernetes_cluster.main.default_node_pool[*].capacity_reservation_group_id)
      wanted   = var.agents_capacity_reservation_group_id
    }
    agents_host_group_id = {
      input    = "agents_host_group_id"
      deployed = one(azurerm_kubernetes_cluster.main.default_node_pool[*].host_group_id)
      wanted   = var.agents_host_group_id
    }
    agents_proximity_placement_group_id = {
      input    = "agents_proximity_placement_group_id"
      deployed = one(azurerm_kubernetes_cluster.main.default_node_pool[*].proximity_placement_group_id)
      wanted   = var.agents_proximity_placement_group_id
    }
    agents_node_public_ip_prefix_id = {
      input    = "agents_node_public_ip_prefix_id"
      deployed = one(azurerm_kubernetes_cluster.main.default_node_pool[*].node_public_ip_prefix_id)
      wanted   = var.agents_node_public_ip_prefix_id
    }
    # END
  }
}
