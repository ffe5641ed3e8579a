variable "tiers" {
  description = "The node pools for sessions. A key is the pool's name, and what an app gives as nodeLabel."
  type = map(object({
    enabled         = optional(bool, true)
    machine_type    = string
    disk_type       = optional(string, "pd-balanced")
    disk_size_gb    = optional(number, 100)
    spot            = optional(bool, false)
    gvisor          = optional(bool, false)
    image_streaming = optional(bool, true)
    min_nodes       = optional(number, 0)
    max_nodes       = optional(number, 10)
    zones           = optional(list(string))
    gpu = optional(object({
      type      = string
      count     = optional(number, 1)
      driver    = optional(string, "DEFAULT")
      shared_by = optional(number, 1)
    }))
  }))
  default = {
    tier1 = { machine_type = "e2-standard-4" }
    tier2 = { machine_type = "e2-standard-8" }
    gpu   = { enabled = false, machine_type = "n1-standard-8", max_nodes = 4, gpu = { type = "nvidia-tesla-t4" } }
  }

  validation {
    condition     = alltrue([for name, tier in var.tiers : can(regex("^[a-z]([a-z0-9-]{0,37}[a-z0-9])?$", name)) && !contains(["system", "default-pool"], name)])
    error_message = "A tier's name is up to 39 lower-case letters, digits and dashes, begins with a letter, and is neither system nor default-pool."
  }

  validation {
    condition     = alltrue([for tier in var.tiers : tier.min_nodes >= 0 && tier.max_nodes >= max(1, tier.min_nodes)])
    error_message = "A tier's max_nodes must be at least 1, and at least its min_nodes."
  }

  validation {
    condition     = alltrue([for tier in var.tiers : contains(["DEFAULT", "LATEST", "INSTALLATION_DISABLED"], tier.gpu.driver) if tier.gpu != null])
    error_message = "A GPU's driver must be DEFAULT, LATEST or INSTALLATION_DISABLED."
  }

  validation {
    condition     = alltrue([for tier in var.tiers : tier.gpu.shared_by >= 1 && tier.gpu.shared_by <= 48 if tier.gpu != null])
    error_message = "A GPU is shared_by 1 to 48 pods."
  }
}

variable "app_tiers" {
  description = "The node tier for the ready-made apps' sizes. A size that is not listed counts as small."
  type        = map(string)
  default     = { small = "tier1", large = "tier2" }

  validation {
    condition     = contains(keys(var.app_tiers), "small") && alltrue([for tier in var.app_tiers : try(var.tiers[tier].enabled, false)])
    error_message = "app_tiers needs the key small, and each value must be an enabled tier."
  }
}

variable "system_nodes" {
  description = "The pool that is always on, for the broker and Kubernetes' own pods."
  type = object({
    machine_type = optional(string, "e2-standard-2")
    min_nodes    = optional(number, 2)
    max_nodes    = optional(number, 5)
  })
  default = {}
}

variable "maintenance_window" {
  description = "When GKE may upgrade nodes, which restarts the sessions on them. GKE wants 48 hours in every 32 days."
  type = object({
    start_utc = optional(string, "01:00")
    hours     = optional(number, 8)
    days      = optional(list(string), ["SA", "SU"])
  })
  default = {}

  validation {
    condition     = var.maintenance_window.hours >= 4 && var.maintenance_window.hours * length(var.maintenance_window.days) >= 12
    error_message = "A maintenance window lasts at least 4 hours, and the windows of a week at least 12."
  }
}

variable "config_connector" {
  description = "Turns on GKE's Config Connector add-on, for Selkies bundles that hold IAMPolicyMembers."
  type        = bool
  default     = false
}

variable "deletion_protection" {
  description = "Whether Terraform refuses to delete the cluster."
  type        = bool
  default     = true
}

variable "source_bucket" {
  description = "Where `gcloud builds submit` uploads sources. The account of apps' builds may read it."
  type        = string
  default     = ""
}
