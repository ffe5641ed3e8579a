mock_provider "google" {
  mock_data "google_project" {
    defaults = { number = "123456789012" }
  }

  mock_resource "google_compute_global_address" {
    defaults = { address = "203.0.113.10" }
  }

  mock_resource "google_service_account" {
    defaults = {
      name   = "projects/demo-project/serviceAccounts/mocked@demo-project.iam.gserviceaccount.com"
      email  = "mocked@demo-project.iam.gserviceaccount.com"
      member = "serviceAccount:mocked@demo-project.iam.gserviceaccount.com"
    }
  }

  mock_resource "google_certificate_manager_dns_authorization" {
    defaults = {
      dns_resource_record = [{ name = "_acme-challenge_x.apps.example.com.", type = "CNAME", data = "x.authorize.example.net." }]
    }
  }

  mock_data "google_dns_managed_zone" {
    defaults = { dns_name = "example.com.", visibility = "public" }
  }
}

variables {
  project         = "demo-project"
  region          = "europe-west4"
  admins          = ["ada@example.com"]
  oauth_client_id = "demo-client"
}

run "custom_domain" {
  variables {
    domain         = "apps.example.com"
    session_domain = "sessions.example.com"
    extra_domains  = ["notebooks.example.com"]
    aliases        = ["lab.notexample.com"]
    dns_zone       = "example"
    auth           = "oidc"
    users          = ["domain:example.com"]
    tls_profile    = "Modern"
    cloud_armor    = { allowed_ranges = [for third in range(11) : "198.18.${third}.0/24"] }
  }

  assert {
    condition = { for host, entry in google_certificate_manager_certificate_map_entry.this : entry.hostname => one(google_certificate_manager_certificate.this[host].managed[0].domains) } == {
      for host in ["apps.example.com", "*.sessions.example.com", "notebooks.example.com", "lab.notexample.com"] : host => host
    }
    error_message = "The launcher, the sessions and each further name need a certificate in the map."
  }

  assert {
    condition     = one(google_certificate_manager_certificate.this["*.sessions.example.com"].managed[0].dns_authorizations) == google_certificate_manager_dns_authorization.this["sessions.example.com"].id
    error_message = "A wildcard is issued only by DNS authorization of its parent."
  }

  assert {
    condition = toset(keys(google_dns_record_set.this)) == toset([
      "A apps.example.com", "A *.sessions.example.com", "A notebooks.example.com",
      "CNAME apps.example.com", "CNAME sessions.example.com", "CNAME notebooks.example.com",
    ])
    error_message = "The zone must get its own records, and no others."
  }

  assert {
    condition     = output.dns_records_to_create[*].type == ["A", "CNAME"] && output.dns_records_to_create[0] == { name = "lab.notexample.com.", type = "A", data = "203.0.113.10" }
    error_message = "Records outside the zone must be printed."
  }

  assert {
    condition     = google_compute_ssl_policy.this.profile == "RESTRICTED" && google_compute_ssl_policy.this.min_tls_version == "TLS_1_3"
    error_message = "Modern is TLS 1.3 alone."
  }

  assert {
    condition = { for rule in google_compute_security_policy.this[0].rule : rule.priority => "${rule.action} ${length(rule.match[0].config[0].src_ip_ranges)}" } == {
      1000 = "throttle 10", 1001 = "throttle 1", 2147483647 = "deny(403) 1"
    }
    error_message = "Cloud Armor must admit the ranges, ten to a rule, and refuse the rest."
  }

  assert {
    condition     = length(google_iap_web_iam_member.users) + length(google_iap_settings.this) + length(google_endpoints_service.free_host) == 0
    error_message = "Neither IAP nor a free name was asked for."
  }
}
