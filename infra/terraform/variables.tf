variable "project" {
  description = "The id of the Google Cloud project. It holds one installation."
  type        = string
}

variable "region" {
  description = "Where the cluster and the images are."
  type        = string

  validation {
    condition     = can(regex("^[a-z]+-[a-z]+[0-9]+$", var.region))
    error_message = "region must be a region such as europe-west4, and not a zone."
  }
}

variable "zones" {
  description = "Where nodes run. Default: the region's zone b. A home stays in the zone where it was made, so never take one away."
  type        = list(string)
  default     = []

  validation {
    condition     = alltrue([for zone in var.zones : startswith(zone, "${var.region}-")])
    error_message = "Every zone must be in the region."
  }
}

variable "namespace" {
  description = "The broker's namespace."
  type        = string
  default     = "pod-broker-system"
}

# Names

variable "domain" {
  description = "The launcher's host name. With none, it is a free name under cloud.goog, and sessions are routed by path."
  type        = string
  default     = ""

  validation {
    condition     = can(regex("^$|^([a-z0-9]([a-z0-9-]*[a-z0-9])?\\.)+[a-z][a-z0-9-]+$", var.domain))
    error_message = "domain must be a host name in lower case, such as apps.example.com, with no scheme, path or last dot."
  }
}

variable "session_domain" {
  description = "Sessions are at <session id>.<session_domain>. Default: domain."
  type        = string
  default     = ""

  validation {
    condition     = var.session_domain == "" || (var.domain != "" && can(regex("^([a-z0-9-]+\\.)+[a-z][a-z0-9-]+$", var.session_domain)))
    error_message = "session_domain must be a host name without the *, and needs a domain."
  }
}

variable "extra_domains" {
  description = "More host names to certify and route to the broker: apps' own domains, and aliases of the launcher."
  type        = list(string)
  default     = []

  validation {
    condition     = alltrue([for name in var.extra_domains : can(regex("^([a-z0-9-]+\\.)+[a-z][a-z0-9-]+$", name))])
    error_message = "Each of extra_domains must be a host name in lower case, and no wildcard."
  }
}

variable "dns_zone" {
  description = "A public Cloud DNS zone of this project, by its resource name. Records that belong in it are created, and the rest are printed."
  type        = string
  default     = ""
}

# The load balancer

variable "tls_profile" {
  description = "Intermediate (TLS 1.2 with forward secrecy and AEAD, and 1.3) or Modern (1.3 alone)."
  type        = string
  default     = "Intermediate"

  validation {
    condition     = contains(["Intermediate", "Modern"], var.tls_profile)
    error_message = "tls_profile must be Intermediate or Modern."
  }
}

variable "cloud_armor" {
  description = "Puts a Cloud Armor policy in front: who may connect, and how often from one address. A classroom may share an address."
  type = object({
    allowed_ranges      = optional(list(string), ["*"])
    requests_per_minute = optional(number, 10000)
  })
  default = null

  validation {
    condition     = try(length(var.cloud_armor.allowed_ranges), 1) > 0
    error_message = "cloud_armor.allowed_ranges is empty, which would shut everyone out."
  }
}

variable "turn" {
  description = "Runs a TURN server at an address of its own, for WebRTC apps."
  type        = bool
  default     = false
}

# Sign-in

variable "auth" {
  description = "iap or oidc."
  type        = string
  default     = "iap"

  validation {
    condition     = contains(["iap", "oidc"], var.auth)
    error_message = "auth must be iap or oidc."
  }
}

variable "oauth_client_id" {
  description = "The OAuth client's id. Its secret never passes through Terraform."
  type        = string

  validation {
    condition     = var.oauth_client_id != ""
    error_message = "oauth_client_id is empty."
  }
}

variable "oidc_issuer" {
  description = "The OpenID Connect provider, under auth = oidc."
  type        = string
  default     = "https://accounts.google.com"

  validation {
    condition     = startswith(var.oidc_issuer, "https://")
    error_message = "oidc_issuer must begin with https://."
  }
}

variable "admins" {
  description = "The admins' e-mail addresses."
  type        = list(string)

  validation {
    condition     = length(var.admins) > 0 && alltrue([for admin in var.admins : can(regex("^[^@: ]+@[^@: ]+$", admin))])
    error_message = "admins must hold at least one e-mail address, and nothing else."
  }
}

variable "users" {
  description = "Who may sign in. IAP takes user:, group: and domain:, and admits the admins too. OIDC takes domain: alone."
  type        = list(string)
  default     = []

  validation {
    condition     = alltrue([for user in var.users : can(regex(var.auth == "iap" ? "^(user|group|domain):\\S+$" : "^domain:\\S+$", user))])
    error_message = "Each of users must begin with domain:, or under IAP also with user: or group:."
  }

  validation {
    condition     = var.auth == "iap" || var.oidc_issuer != "https://accounts.google.com" || (length(var.users) == 1 && !contains(var.users, "domain:gmail.com"))
    error_message = "Anyone can have a Google account, so OIDC with Google needs users to be one Workspace domain, as in domain:example.com. For other accounts, use IAP."
  }

  validation {
    condition = var.auth == "iap" || length(var.users) == 0 || alltrue([
      for admin in var.admins : anytrue([for user in var.users : endswith(lower(admin), "@${trimprefix(lower(user), "domain:")}")])
    ])
    error_message = "An admin's address is in none of the domains of users, so they could not sign in."
  }
}

# The cluster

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
