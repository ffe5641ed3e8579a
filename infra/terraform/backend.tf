# The bucket is named at `init`: -backend-config=bucket=PROJECT-pod-broker-state
terraform {
  backend "gcs" {
    prefix = "terraform"
  }
}
