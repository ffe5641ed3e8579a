# The broker itself calls no Google API, and has no account. The build's own account comes from infra/gke/bootstrap,
# which lists the project roles that it may grant: a new one here goes there too.

resource "google_service_account" "nodes" {
  account_id   = "${local.name}-nodes"
  display_name = "Pod Broker's nodes"

  depends_on = [google_project_service.this]
}

resource "google_project_iam_member" "nodes" {
  for_each = toset(concat(
    ["roles/container.defaultNodeServiceAccount"],
    local.image_streaming ? ["roles/serviceusage.serviceUsageConsumer"] : [],
  ))

  project = var.project
  role    = each.key
  member  = google_service_account.nodes.member
}

resource "google_artifact_registry_repository_iam_member" "nodes" {
  for_each = google_artifact_registry_repository.this

  repository = each.value.repository_id
  location   = var.region
  role       = "roles/artifactregistry.reader"
  member     = google_service_account.nodes.member
}

# For builds of apps' own repositories. In the cluster, the chart lets it write apps and nothing else.
resource "google_service_account" "app_build" {
  account_id   = "${local.name}-app-build"
  display_name = "Builds and registers Pod Broker's apps"

  depends_on = [google_project_service.this]
}

resource "google_project_iam_member" "app_build" {
  for_each = toset(["roles/container.clusterViewer", "roles/logging.logWriter"])

  project = var.project
  role    = each.key
  member  = google_service_account.app_build.member
}

resource "google_artifact_registry_repository_iam_member" "app_build" {
  for_each = { broker = "roles/artifactregistry.reader", apps = "roles/artifactregistry.writer" }

  repository = google_artifact_registry_repository.this[each.key].repository_id
  location   = var.region
  role       = each.value
  member     = google_service_account.app_build.member
}

resource "google_storage_bucket_iam_member" "app_build" {
  count = var.source_bucket == "" ? 0 : 1

  bucket = var.source_bucket
  role   = "roles/storage.objectViewer"
  member = google_service_account.app_build.member
}
