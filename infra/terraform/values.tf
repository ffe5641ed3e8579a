locals {
  helm_values = {}
}
