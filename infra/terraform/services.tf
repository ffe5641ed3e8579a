locals {
  name = "pod-broker"

  services = concat(
    ["artifactregistry", "certificatemanager", "compute", "container", "iam", "iamcredentials", "logging", "monitoring"],
    local.image_streaming ? ["containerfilesystem"] : [],
    var.domain == "" ? ["endpoints", "servicemanagement"] : [],
    local.iap ? ["iap"] : [],
  )
}

resource "google_project_service" "this" {
  for_each = toset(local.services)

  service = "${each.key}.googleapis.com"
  # Turning Compute Engine off would delete the homes' disks.
  disable_on_destroy = false
}
