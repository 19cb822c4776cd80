# Written by `make generate` from the root module.

variable "resource_group_name" {
  description = "Existing resource group that holds the cluster."
  type        = string
}

variable "location" {
  description = "Azure region of the cluster and its workspace, such as `westeurope` or `West Europe`."
  type        = string
}

variable "edge_zone" {
  description = "Edge zone within the region."
  type        = string
  default     = null
}

variable "prefix" {
  description = "DNS prefix of the API server, and the stem of the default names `<prefix>-aks` and `<prefix>-workspace`."
  type        = string
  default     = ""

  validation {
    condition     = anytrue([for name in [var.prefix, var.cluster_name, var.dns_prefix_private_cluster] : name != null && name != ""])
    error_message = "The cluster has no name. Set prefix or cluster_name."
  }

  validation {
    condition     = var.prefix == null || var.prefix == "" || var.dns_prefix_private_cluster == null
    error_message = "prefix (${jsonencode(var.prefix)}) and dns_prefix_private_cluster are both set, but a cluster has one DNS prefix. Remove one."
  }
}

variable "cluster_name" {
  description = "Name of the cluster, in place of `<prefix>-aks`."
  type        = string
  default     = null
}

variable "cluster_name_random_suffix" {
  description = "Appends four random hexadecimal characters to the name when the cluster is created."
  type        = bool
  default     = false
  nullable    = false
}

variable "node_resource_group" {
  description = "Name of the resource group that AKS creates for the nodes."
  type        = string
  default     = null
}

variable "sku_tier" {
  description = "Pricing tier of the control plane: `Free`, `Standard` or `Premium`."
  type        = string
  default     = "Free"

  validation {
    condition     = var.sku_tier == null ? true : contains(["Free", "Standard", "Premium"], var.sku_tier)
    error_message = "sku_tier is ${jsonencode(var.sku_tier)}. Use Free, Standard or Premium."
  }
}

variable "support_plan" {
  description = "`KubernetesOfficial`, or `AKSLongTermSupport` on the Premium tier."
  type        = string
  default     = "KubernetesOfficial"

  validation {
    condition     = var.support_plan == null ? true : contains(["KubernetesOfficial", "AKSLongTermSupport"], var.support_plan)
    error_message = "support_plan is ${jsonencode(var.support_plan)}. Use KubernetesOfficial or AKSLongTermSupport."
  }
}

variable "tags" {
  description = "Tags for the cluster, the default pool and the resources beside them."
  type        = map(string)
  default     = {}
}

variable "ignored_tag_keys" {
  description = "Tag keys that something else owns, such as Azure Policy."
  type        = set(string)
  default     = []
  nullable    = false
}

variable "timeouts" {
  description = "How long Terraform waits for each operation on the cluster, such as `2h`."
  type = object({
    create = optional(string)
    delete = optional(string)
    read   = optional(string)
    update = optional(string)
  })
  default = null
}
