locals {
  tiers           = { for name, tier in var.tiers : name => tier if tier.enabled }
  image_streaming = anytrue([for tier in local.tiers : tier.image_streaming])
  tier_label      = "app.broker/tier"
  # The account's roles are the limit.
  node_scopes = ["https://www.googleapis.com/auth/cloud-platform"]
}

resource "google_container_node_pool" "system" {
  name               = "system"
  cluster            = google_container_cluster.this.name
  location           = var.region
  node_locations     = local.zones
  initial_node_count = ceil(var.system_nodes.min_nodes / length(local.zones))

  autoscaling {
    total_min_node_count = var.system_nodes.min_nodes
    total_max_node_count = var.system_nodes.max_nodes
    location_policy      = "BALANCED"
  }

  management {
    auto_repair  = true
    auto_upgrade = true
  }

  node_config {
    machine_type    = var.system_nodes.machine_type
    image_type      = "COS_CONTAINERD"
    disk_type       = "pd-balanced"
    disk_size_gb    = 50
    service_account = google_service_account.nodes.email
    oauth_scopes    = local.node_scopes
    tags            = [local.node_tag]

    workload_metadata_config {
      mode = "GKE_METADATA"
    }

    shielded_instance_config {
      enable_secure_boot = true
    }
  }

  lifecycle {
    ignore_changes = [initial_node_count]
  }
}

resource "google_container_node_pool" "tier" {
  for_each = local.tiers

  # Selkies bundles select cloud.google.com/gke-nodepool by the tier's name, so it takes no prefix.
  name               = each.key
  cluster            = google_container_cluster.this.name
  location           = var.region
  node_locations     = coalesce(each.value.zones, local.zones)
  initial_node_count = ceil(each.value.min_nodes / length(coalesce(each.value.zones, local.zones)))

  autoscaling {
    total_min_node_count = each.value.min_nodes
    total_max_node_count = each.value.max_nodes
    location_policy      = "ANY"
  }

  management {
    auto_repair  = true
    auto_upgrade = true
  }

  node_config {
    machine_type    = each.value.machine_type
    image_type      = "COS_CONTAINERD"
    disk_type       = each.value.disk_type
    disk_size_gb    = each.value.disk_size_gb
    spot            = each.value.spot
    service_account = google_service_account.nodes.email
    oauth_scopes    = local.node_scopes
    tags            = [local.node_tag]

    # Selkies sets the second from a DaemonSet. These nodes need no setting up, and the autoscaler adds a node only for
    # labels that its pool declares.
    labels = {
      (local.tier_label)       = each.key
      "app.broker/initialized" = "true"
    }

    # GKE adds the taints for GPUs and gVisor.
    taint {
      key    = local.tier_label
      value  = each.key
      effect = "NO_SCHEDULE"
    }

    # Keeps the node's own credentials from users' pods.
    workload_metadata_config {
      mode = "GKE_METADATA"
    }

    # A driver that GKE did not install is unsigned.
    shielded_instance_config {
      enable_secure_boot = try(each.value.gpu.driver, "") != "INSTALLATION_DISABLED"
    }

    gcfs_config {
      enabled = each.value.image_streaming
    }

    dynamic "sandbox_config" {
      for_each = each.value.gvisor ? ["GVISOR"] : []

      content {
        type = sandbox_config.value
      }
    }

    dynamic "guest_accelerator" {
      for_each = each.value.gpu[*]

      content {
        type  = guest_accelerator.value.type
        count = guest_accelerator.value.count

        gpu_driver_installation_config {
          gpu_driver_version = guest_accelerator.value.driver
        }

        dynamic "gpu_sharing_config" {
          for_each = guest_accelerator.value.shared_by > 1 ? [guest_accelerator.value.shared_by] : []

          content {
            gpu_sharing_strategy       = "TIME_SHARING"
            max_shared_clients_per_gpu = gpu_sharing_config.value
          }
        }
      }
    }
  }

  lifecycle {
    ignore_changes = [initial_node_count]
  }

  # GKE taints GPU nodes, and allows gVisor, only once there is an ordinary pool.
  depends_on = [google_container_node_pool.system]
}
