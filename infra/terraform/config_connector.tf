resource "google_service_account" "config_connector" {
  count = var.config_connector ? 1 : 0

  account_id   = "${local.name}-connector"
  display_name = "Config Connector"

  depends_on = [google_project_service.this]
}

resource "google_service_account_iam_member" "config_connector_pods" {
  count = var.config_connector ? 1 : 0

  service_account_id = google_service_account.config_connector[0].name
  role               = "roles/iam.workloadIdentityUser"
  # By way of the cluster, as the pool exists only once the cluster does.
  member = "serviceAccount:${google_container_cluster.this.workload_identity_config[0].workload_pool}[cnrm-system/cnrm-controller-manager]"
}

# Selkies bundles name this account, and bind each user's pods to it. It begins with no role.
resource "google_service_account" "broker_user" {
  count = var.config_connector ? 1 : 0

  account_id   = "broker-user"
  display_name = "What the pods of Selkies bundles act as"

  depends_on = [google_project_service.this]
}

# Those bindings are all that Config Connector may make.
resource "google_service_account_iam_member" "config_connector_binds_users" {
  count = var.config_connector ? 1 : 0

  service_account_id = google_service_account.broker_user[0].name
  role               = "roles/iam.serviceAccountAdmin"
  member             = google_service_account.config_connector[0].member
}
