locals {
  ranges = {
    nodes         = "10.0.0.0/20"
    pods          = "10.4.0.0/14"
    services      = "10.0.16.0/20"
    control_plane = "172.16.0.0/28"
  }
  node_tag = "${local.name}-node"
}

resource "google_compute_network" "this" {
  name                    = local.name
  auto_create_subnetworks = false

  depends_on = [google_project_service.this]
}

resource "google_compute_subnetwork" "nodes" {
  name                     = local.name
  network                  = google_compute_network.this.id
  ip_cidr_range            = local.ranges.nodes
  private_ip_google_access = true

  secondary_ip_range {
    range_name    = "pods"
    ip_cidr_range = local.ranges.pods
  }

  secondary_ip_range {
    range_name    = "services"
    ip_cidr_range = local.ranges.services
  }
}

resource "google_compute_router" "this" {
  name    = local.name
  network = google_compute_network.this.id
}

resource "google_compute_router_nat" "this" {
  name                               = local.name
  router                             = google_compute_router.this.name
  nat_ip_allocate_option             = "AUTO_ONLY"
  source_subnetwork_ip_ranges_to_nat = "ALL_SUBNETWORKS_ALL_IP_RANGES"

  # All sessions of a node share its ports, and one package install can use up the usual 64.
  enable_dynamic_port_allocation      = true
  enable_endpoint_independent_mapping = false
  min_ports_per_vm                    = 1024
  max_ports_per_vm                    = 32768
}

# By itself the control plane reaches only ports 443 and 10250, and it dials a webhook's pod, not its Service.
resource "google_compute_firewall" "webhooks" {
  name          = "${local.name}-webhooks"
  network       = google_compute_network.this.id
  source_ranges = [local.ranges.control_plane]
  target_tags   = [local.node_tag]

  allow {
    protocol = "tcp"
    ports    = ["9443"]
  }
}
