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
