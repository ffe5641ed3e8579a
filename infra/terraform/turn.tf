# The Gateway carries no UDP, so the chart's TURN server has a passthrough load balancer at this address. Both ends of a
# call use the one server, which relays between them inside its pod, so no range of relay ports is opened.

locals {
  turn_port = 3478
}

resource "google_compute_address" "turn" {
  count = var.turn ? 1 : 0

  name = "${local.name}-turn"

  depends_on = [google_project_service.this]
}

resource "google_compute_firewall" "turn" {
  count = var.turn ? 1 : 0

  name               = "${local.name}-turn"
  network            = google_compute_network.this.id
  source_ranges      = ["0.0.0.0/0"]
  destination_ranges = ["${google_compute_address.turn[0].address}/32"]
  target_tags        = [local.node_tag]

  dynamic "allow" {
    for_each = ["udp", "tcp"]

    content {
      protocol = allow.value
      ports    = [local.turn_port]
    }
  }
}
