locals {
  free_host      = "${local.name}.endpoints.${var.project}.cloud.goog"
  host           = coalesce(var.domain, local.free_host)
  session_domain = var.domain == "" ? "" : coalesce(var.session_domain, var.domain)

  hosts = toset(concat([local.host], var.domain == "" ? [] : ["*.${local.session_domain}"], var.aliases, var.extra_domains))
  # No record can be added under cloud.goog, so that name is proved by the load balancer that serves it.
  own_hosts = setsubtract(local.hosts, [local.free_host])
  # One authorization covers a name and its wildcard.
  authorized = toset([for host in local.own_hosts : trimprefix(host, "*.")])
}

resource "google_certificate_manager_dns_authorization" "this" {
  for_each = local.authorized

  name   = "${local.name}-${substr(sha1(each.key), 0, 10)}"
  domain = each.key
  type   = "PER_PROJECT_RECORD" # leaves _acme-challenge to whoever else certifies the domain

  depends_on = [google_project_service.this]
}

# One for each name, so that a name whose DNS is not ready holds up no other, and a new one replaces nothing.
resource "google_certificate_manager_certificate" "this" {
  for_each = local.hosts

  name        = "${local.name}-${substr(sha1(each.key), 0, 10)}"
  description = each.key

  managed {
    domains            = [each.key]
    dns_authorizations = each.key == local.free_host ? null : [google_certificate_manager_dns_authorization.this[trimprefix(each.key, "*.")].id]
  }

  depends_on = [google_project_service.this, google_endpoints_service.free_host]
}

resource "google_certificate_manager_certificate_map" "this" {
  name = local.name

  depends_on = [google_project_service.this]
}

resource "google_certificate_manager_certificate_map_entry" "this" {
  for_each = google_certificate_manager_certificate.this

  name         = each.value.name
  map          = google_certificate_manager_certificate_map.this.name
  hostname     = each.key
  certificates = [each.value.id]
}
