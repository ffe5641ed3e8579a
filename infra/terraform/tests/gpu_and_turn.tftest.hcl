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

  mock_resource "google_compute_address" {
    defaults = { address = "203.0.113.20" }
  }
}

variables {
  project         = "demo-project"
  region          = "europe-west4"
  admins          = ["ada@example.com"]
  oauth_client_id = "demo-client"
}

run "gpu_and_turn" {
  variables {
    turn             = true
    config_connector = true
    source_bucket    = "demo-project_cloudbuild"
    tiers = {
      tier1   = { machine_type = "n2-standard-4", gvisor = true, image_streaming = false }
      tier2   = { machine_type = "e2-standard-8", spot = true, image_streaming = false, min_nodes = 1, max_nodes = 3, disk_size_gb = 200 }
      gpu     = { machine_type = "g2-standard-8", image_streaming = false, zones = ["europe-west4-a"], gpu = { type = "nvidia-l4" } }
      gpu-cos = { machine_type = "n1-standard-16", image_streaming = false, gpu = { type = "nvidia-tesla-t4", driver = "LATEST", shared_by = 8 } }
    }
  }

  assert {
    condition = alltrue([for gpu in [one(google_container_node_pool.tier["gpu"].node_config[0].guest_accelerator)] :
      gpu.type == "nvidia-l4" && gpu.count == 1 && gpu.gpu_driver_installation_config[0].gpu_driver_version == "DEFAULT" && length(gpu.gpu_sharing_config) == 0
    ])
    error_message = "A GPU comes with its driver, and is not shared unless asked."
  }

  assert {
    condition = alltrue([for gpu in [one(google_container_node_pool.tier["gpu-cos"].node_config[0].guest_accelerator)] :
      gpu.gpu_driver_installation_config[0].gpu_driver_version == "LATEST"
      && gpu.gpu_sharing_config[0].gpu_sharing_strategy == "TIME_SHARING" && gpu.gpu_sharing_config[0].max_shared_clients_per_gpu == 8
    ])
    error_message = "A GPU that is shared_by 8 is time-shared among 8."
  }

  assert {
    condition     = alltrue([for name, pool in google_container_node_pool.tier : one(pool.node_config[0].taint).value == name])
    error_message = "Every tier has its own taint, and leaves those for GPUs and gVisor to GKE."
  }

  assert {
    condition = alltrue([
      one(google_container_node_pool.tier["tier1"].node_config[0].sandbox_config).type == "GVISOR",
      length(google_container_node_pool.tier["tier2"].node_config[0].sandbox_config) == 0,
      google_container_node_pool.tier["tier2"].node_config[0].spot,
      google_container_node_pool.tier["tier2"].node_config[0].disk_size_gb == 200,
      google_container_node_pool.tier["tier2"].initial_node_count == 1,
      google_container_node_pool.tier["tier2"].autoscaling[0].total_max_node_count == 3,
      google_container_node_pool.tier["tier2"].node_locations == toset(["europe-west4-b"]),
      google_container_node_pool.tier["gpu"].node_locations == toset(["europe-west4-a"]),
    ])
    error_message = "A tier's settings must reach its own pool."
  }

  assert {
    condition     = keys(google_project_iam_member.nodes) == ["roles/container.defaultNodeServiceAccount"] && !contains(keys(google_project_service.this), "containerfilesystem")
    error_message = "With no image streaming, neither its role nor its API is needed."
  }

  assert {
    condition = (
      toset([for allow in google_compute_firewall.turn[0].allow : "${allow.protocol}/${one(allow.ports)}"]) == toset(["udp/3478", "tcp/3478"])
      && google_compute_firewall.turn[0].destination_ranges == toset(["203.0.113.20/32"])
    )
    error_message = "TURN is open by UDP and TCP, at its own address alone."
  }

  assert {
    condition = alltrue([
      google_container_cluster.this.addons_config[0].config_connector_config[0].enabled,
      google_service_account_iam_member.config_connector_pods[0].member == "serviceAccount:demo-project.svc.id.goog[cnrm-system/cnrm-controller-manager]",
      google_service_account.broker_user[0].account_id == "broker-user",
    ])
    error_message = "Config Connector needs its add-on, its identity, and the account that Selkies bundles name."
  }
}
