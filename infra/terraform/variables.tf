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

  # infra/gke/deploy finds IAP's audience by the backend service's name, which holds this and has 63 characters at most.
  validation {
    condition     = can(regex("^[a-z0-9]([a-z0-9-]{0,22}[a-z0-9])?$", var.namespace))
    error_message = "namespace is up to 24 lower-case letters, digits and dashes."
  }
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
  description = "Apps' own domains, to certify. Each is routed once an app names it in spec.domains."
  type        = list(string)
  default     = []

  validation {
    condition     = alltrue([for name in var.extra_domains : can(regex("^([a-z0-9-]+\\.)+[a-z][a-z0-9-]+$", name))])
    error_message = "Each of extra_domains must be a host name in lower case, and no wildcard."
  }
}

variable "aliases" {
  description = "More host names of the launcher."
  type        = list(string)
  default     = []

  validation {
    condition     = alltrue([for name in var.aliases : can(regex("^([a-z0-9-]+\\.)+[a-z][a-z0-9-]+$", name))])
    error_message = "Each of aliases must be a host name in lower case, and no wildcard."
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
