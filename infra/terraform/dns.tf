data "google_dns_managed_zone" "this" {
  count = var.dns_zone == "" ? 0 : 1

  name = var.dns_zone

  lifecycle {
    postcondition {
      condition     = self.visibility == "public"
      error_message = "dns_zone is private, so neither browsers nor the certificate authority would see its records."
    }
  }
}

locals {
  records = merge(
    { for host in local.own_hosts : "A ${host}" => {
      name = "${host}."
      type = "A"
      data = google_compute_global_address.this.address
    } },
    { for name, authorization in google_certificate_manager_dns_authorization.this : "CNAME ${name}" => {
      name = authorization.dns_resource_record[0].name
      type = authorization.dns_resource_record[0].type
      data = authorization.dns_resource_record[0].data
    } },
  )

  # By the keys, which are known when planning, as the authorizations' records are not.
  records_in_zone = toset([
    for key in keys(local.records) : key
    if anytrue([for zone in data.google_dns_managed_zone.this : endswith(".${split(" ", key)[1]}.", ".${zone.dns_name}")])
  ])
}

resource "google_dns_record_set" "this" {
  for_each = local.records_in_zone

  managed_zone = var.dns_zone
  name         = local.records[each.key].name
  type         = local.records[each.key].type
  rrdatas      = [local.records[each.key].data]
  ttl          = 300
}

# Cloud Endpoints publishes an A record for the name of an API. This one has no methods.
resource "google_endpoints_service" "free_host" {
  count = var.domain == "" ? 1 : 0

  service_name = local.free_host
  openapi_config = yamlencode({
    swagger            = "2.0"
    info               = { title = "Pod Broker", version = "1" }
    host               = local.free_host
    paths              = {}
    x-google-endpoints = [{ name = local.free_host, target = google_compute_global_address.this.address }]
  })
}
