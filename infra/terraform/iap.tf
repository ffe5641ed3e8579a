locals {
  iap = var.auth == "iap"
}

# For the whole project, since GKE names the backend service, and only later.
resource "google_iap_web_iam_member" "users" {
  for_each = toset(local.iap ? concat([for admin in var.admins : "user:${admin}"], var.users) : [])

  project = var.project
  role    = "roles/iap.httpsResourceAccessor"
  member  = each.key

  depends_on = [google_project_service.this]
}

data "google_project" "this" {}

# A browser reuses one connection for all hosts of a wildcard certificate, which IAP refuses unless they are listed.
resource "google_iap_settings" "this" {
  count = local.iap && var.domain != "" ? 1 : 0

  name = "projects/${data.google_project.this.number}/iap_web"

  access_settings {
    allowed_domains_settings {
      enable  = true
      domains = sort(local.hosts)
    }
  }

  depends_on = [google_project_service.this]
}
