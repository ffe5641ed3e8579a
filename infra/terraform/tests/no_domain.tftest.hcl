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

run "no_domain" {
  assert {
    condition     = output.url == "https://pod-broker.endpoints.demo-project.cloud.goog" && length(output.dns_records_to_create) == 0
    error_message = "With no domain, the launcher has a free name that needs no record."
  }

  assert {
    condition     = yamldecode(google_endpoints_service.free_host[0].openapi_config)["x-google-endpoints"] == [{ name = "pod-broker.endpoints.demo-project.cloud.goog", target = "203.0.113.10" }]
    error_message = "The free name must lead to the load balancer."
  }

  assert {
    condition     = keys(google_certificate_manager_certificate.this) == ["pod-broker.endpoints.demo-project.cloud.goog"] && length(google_certificate_manager_dns_authorization.this) == 0
    error_message = "The free name has one certificate, no wildcard and no DNS authorization."
  }

  assert {
    condition     = google_compute_ssl_policy.this.profile == "RESTRICTED" && google_compute_ssl_policy.this.min_tls_version == "TLS_1_2"
    error_message = "Intermediate is TLS 1.2 and later."
  }

  assert {
    condition     = keys(google_container_node_pool.tier) == ["tier1", "tier2"]
    error_message = "The default tiers are tier1 and tier2, with the GPU tier off."
  }

  assert {
    condition = alltrue([for name, pool in google_container_node_pool.tier :
      pool.name == name && pool.initial_node_count == 0 && pool.autoscaling[0].total_min_node_count == 0
      && pool.node_config[0].labels == tomap({ "app.broker/tier" = name, "app.broker/initialized" = "true" })
      && [for taint in pool.node_config[0].taint : "${taint.key}=${taint.value}:${taint.effect}"] == ["app.broker/tier=${name}:NO_SCHEDULE"]
      && pool.node_config[0].workload_metadata_config[0].mode == "GKE_METADATA"
    ])
    error_message = "A tier scales from zero, is named, labelled and tainted by its key, and hides the node's credentials."
  }

  assert {
    condition     = length(google_container_node_pool.system.node_config[0].taint) == 0 && google_container_node_pool.system.autoscaling[0].total_min_node_count > 0
    error_message = "The broker needs untainted nodes that are always there."
  }

  assert {
    condition = alltrue([
      google_container_cluster.this.datapath_provider == "ADVANCED_DATAPATH",
      google_container_cluster.this.private_cluster_config[0].enable_private_nodes,
      google_container_cluster.this.private_cluster_config[0].enable_private_endpoint,
      google_container_cluster.this.control_plane_endpoints_config[0].dns_endpoint_config[0].allow_external_traffic,
      google_container_cluster.this.gateway_api_config[0].channel == "CHANNEL_STANDARD",
      google_container_cluster.this.workload_identity_config[0].workload_pool == "demo-project.svc.id.goog",
      google_container_cluster.this.maintenance_policy[0].recurring_window[0].end_time == "2024-01-06T09:00:00Z",
      google_container_cluster.this.deletion_protection,
    ])
    error_message = "The cluster must be private, enforce policies, serve Gateways and be in Cloud Build's reach."
  }

  assert {
    condition     = keys(google_project_iam_member.nodes) == ["roles/container.defaultNodeServiceAccount", "roles/serviceusage.serviceUsageConsumer"]
    error_message = "Nodes need the role of a node, and one for image streaming."
  }

  assert {
    condition = { for grant in google_artifact_registry_repository_iam_member.app_build : grant.repository => grant.role } == {
      pod-broker = "roles/artifactregistry.reader", pod-broker-apps = "roles/artifactregistry.writer"
    }
    error_message = "Builds of apps must not be able to replace the broker's image."
  }

  assert {
    condition     = length(google_compute_address.turn) + length(google_compute_security_policy.this) + length(google_service_account.config_connector) == 0
    error_message = "TURN, Cloud Armor and Config Connector are off until asked for."
  }
}
