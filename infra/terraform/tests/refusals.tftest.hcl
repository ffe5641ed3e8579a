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
}

variables {
  project         = "demo-project"
  region          = "europe-west4"
  admins          = ["ada@example.com"]
  oauth_client_id = "demo-client"
}

run "google_accounts_of_any_domain" {
  command         = plan
  expect_failures = [var.users]

  variables {
    auth = "oidc"
  }
}

run "an_admin_who_could_not_sign_in" {
  command         = plan
  expect_failures = [var.users]

  variables {
    auth  = "oidc"
    users = ["domain:example.org"]
  }
}

run "everyone_through_iap" {
  command         = plan
  expect_failures = [var.users]

  variables {
    users = ["allAuthenticatedUsers"]
  }
}

run "a_url_for_a_domain" {
  command         = plan
  expect_failures = [var.domain]

  variables {
    domain = "https://apps.example.com"
  }
}

run "sessions_hosts_without_a_domain" {
  command         = plan
  expect_failures = [var.session_domain]

  variables {
    session_domain = "sessions.example.com"
  }
}

run "apps_on_a_tier_that_is_off" {
  command         = plan
  expect_failures = [var.app_tiers]

  variables {
    app_tiers = { small = "gpu" }
  }
}

run "a_namespace_that_gke_would_cut_short" {
  command         = plan
  expect_failures = [var.namespace]

  variables {
    namespace = "pod-broker-of-the-physics-lab"
  }
}
