locals {
  zones = coalescelist(var.zones, ["${var.region}-b"])
  # Only the time of day counts. The date is any that has passed.
  maintenance_start = "2024-01-06T${var.maintenance_window.start_utc}:00Z"
}

resource "google_container_cluster" "this" {
  name                = local.name
  location            = var.region
  node_locations      = local.zones
  deletion_protection = var.deletion_protection

  network           = google_compute_network.this.id
  subnetwork        = google_compute_subnetwork.nodes.id
  networking_mode   = "VPC_NATIVE"
  datapath_provider = "ADVANCED_DATAPATH" # which enforces the NetworkPolicies that keep users apart

  ip_allocation_policy {
    cluster_secondary_range_name  = "pods"
    services_secondary_range_name = "services"
  }

  private_cluster_config {
    enable_private_nodes    = true
    enable_private_endpoint = true
    master_ipv4_cidr_block  = local.ranges.control_plane
  }

  master_authorized_networks_config {}

  # Cloud Build has no fixed address, so it comes in by the DNS endpoint, which IAM guards.
  control_plane_endpoints_config {
    dns_endpoint_config {
      allow_external_traffic = true
    }
  }

  workload_identity_config {
    workload_pool = "${var.project}.svc.id.goog"
  }

  gateway_api_config {
    channel = "CHANNEL_STANDARD"
  }

  addons_config {
    http_load_balancing {
      disabled = false
    }

    gce_persistent_disk_csi_driver_config {
      enabled = true
    }

    config_connector_config {
      enabled = var.config_connector
    }

    # Sessions' policies allow DNS to the pods of kube-system, whatever a new GKE version turns on by default.
    dns_cache_config {
      enabled = false
    }
  }

  release_channel {
    channel = "REGULAR"
  }

  maintenance_policy {
    recurring_window {
      start_time = local.maintenance_start
      end_time   = timeadd(local.maintenance_start, "${var.maintenance_window.hours}h")
      recurrence = "FREQ=WEEKLY;BYDAY=${join(",", var.maintenance_window.days)}"
    }
  }

  # GKE insists on a first pool. It lives for minutes, and must not need the project's default account.
  remove_default_node_pool = true
  initial_node_count       = 1

  node_config {
    service_account = google_service_account.nodes.email
    oauth_scopes    = local.node_scopes
    disk_size_gb    = 30

    shielded_instance_config {
      enable_secure_boot = true
    }
  }

  lifecycle {
    ignore_changes = [
      # Once that pool is gone this reads as another pool's, and the difference would replace the cluster.
      node_config,
      # GKE would move every pool to these zones, even one that has zones of its own. Each pool follows by itself.
      node_locations,
    ]
  }

  depends_on = [google_project_iam_member.nodes, google_compute_router_nat.this]
}
