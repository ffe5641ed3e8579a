# Two, so that whoever builds apps cannot replace the broker.
resource "google_artifact_registry_repository" "this" {
  for_each = { broker = local.name, apps = "${local.name}-apps" }

  repository_id = each.value
  location      = var.region
  format        = "DOCKER"

  depends_on = [google_project_service.this]
}

locals {
  repositories = {
    for key, repository in google_artifact_registry_repository.this :
    key => "${var.region}-docker.pkg.dev/${var.project}/${repository.repository_id}"
  }
}
