# None holds a secret.

output "url" {
  description = "The launcher."
  value       = "https://${local.host}"
}

output "dns_records_to_create" {
  description = "The records that are in no zone given here. The CNAMEs must stay, for renewals."
  value       = [for key, record in local.records : record if !contains(local.records_in_zone, key)]
}

output "certificates" {
  description = "The certificate of each host name."
  value       = { for host, certificate in google_certificate_manager_certificate.this : host => certificate.name }
}

output "cluster" {
  description = "Where the broker is to run."
  value = {
    name           = google_container_cluster.this.name
    location       = var.region
    namespace      = var.namespace
    project_number = data.google_project.this.number
  }
}

output "repositories" {
  description = "Where the images of the broker and of apps go."
  value       = local.repositories
}

output "sign_in" {
  description = "Who vouches for users, and which of them get in."
  value       = { by = local.iap ? "IAP" : var.oidc_issuer, users = var.users }
}

output "node_tiers" {
  description = "What an app may give as nodeLabel."
  value       = keys(local.tiers)
}

output "app_tiers" {
  description = "The node tier for each size of the ready-made apps."
  value       = var.app_tiers
}

output "config_connector_account" {
  description = "What Config Connector acts as, if it is on."
  value       = join("", google_service_account.config_connector[*].email)
}

output "helm_values" {
  description = "The values for infra/helm/pod-broker, but for the image's digest and IAP's audience."
  value       = local.helm_values
}
