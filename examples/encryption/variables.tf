variable "name" {
  type        = string
  default     = "encrypted"
  description = "Part of every resource's name."
}

variable "location" {
  type        = string
  default     = "westeurope"
  description = "Azure region of every resource."
}
