# GKE makes the load balancer from the chart's Gateway. These are the parts that it refers to by name.

resource "google_compute_global_address" "this" {
  name = local.name

  depends_on = [google_project_service.this]
}

# RESTRICTED is ECDHE with AES-GCM or ChaCha20, as the broker's own TLS is.
resource "google_compute_ssl_policy" "this" {
  name            = local.name
  profile         = "RESTRICTED"
  min_tls_version = var.tls_profile == "Modern" ? "TLS_1_3" : "TLS_1_2"

  depends_on = [google_project_service.this]
}

# No rules against injection: what users type into a notebook or a terminal is code.
resource "google_compute_security_policy" "this" {
  count = var.cloud_armor == null ? 0 : 1

  name = local.name

  dynamic "rule" {
    for_each = chunklist(var.cloud_armor.allowed_ranges, 10) # the most that one rule takes

    content {
      action   = "throttle"
      priority = 1000 + rule.key

      match {
        versioned_expr = "SRC_IPS_V1"

        config {
          src_ip_ranges = rule.value
        }
      }

      rate_limit_options {
        conform_action = "allow"
        exceed_action  = "deny(429)"
        enforce_on_key = "IP"

        rate_limit_threshold {
          count        = var.cloud_armor.requests_per_minute
          interval_sec = 60
        }
      }
    }
  }

  rule {
    action   = "deny(403)"
    priority = 2147483647

    match {
      versioned_expr = "SRC_IPS_V1"

      config {
        src_ip_ranges = ["*"]
      }
    }
  }

  depends_on = [google_project_service.this]
}
