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
}

variables {
  project         = "demo-project"
  region          = "europe-west4"
  admins          = ["ada@example.com"]
  oauth_client_id = "demo-client"
}

run "iap" {
  variables {
    domain = "apps.example.com"
    users  = ["group:science@example.com"]
  }

  assert {
    condition = { for grant in google_iap_web_iam_member.users : grant.member => grant.role } == {
      "user:ada@example.com" = "roles/iap.httpsResourceAccessor", "group:science@example.com" = "roles/iap.httpsResourceAccessor"
    }
    error_message = "IAP must admit the admins and the users, and nobody else."
  }

  assert {
    condition     = google_iap_settings.this[0].access_settings[0].allowed_domains_settings[0].domains == tolist(["*.apps.example.com", "apps.example.com"])
    error_message = "IAP must know the sessions' hosts."
  }

  assert {
    condition     = keys(google_certificate_manager_certificate.this) == ["*.apps.example.com", "apps.example.com"] && keys(google_certificate_manager_dns_authorization.this) == ["apps.example.com"]
    error_message = "A domain and its wildcard share one authorization."
  }

  assert {
    condition     = output.dns_records_to_create[*].name == ["*.apps.example.com.", "apps.example.com.", "_acme-challenge_x.apps.example.com."] && length(google_dns_record_set.this) == 0
    error_message = "With no zone, every record must be printed."
  }

  assert {
    condition     = contains(keys(google_project_service.this), "iap")
    error_message = "IAP's API must be on."
  }
}
