# shellcheck shell=bash
# What the steps of cloudbuild.yaml share. Each runs in a container of its own, so they pass things on in $work.
set -euo pipefail
shopt -s inherit_errexit

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=${GKE_WORK:-$root/target/gke}
# shellcheck disable=SC2034 # for the steps
site_values=${GKE_VALUES:-$root/infra/gke/site-values.yaml}
export CLOUDSDK_CORE_DISABLE_PROMPTS=1

die() {
  echo "error: $*" >&2
  exit 1
}

# begin ACTION...: reads what `check` wrote, and ends the step unless the build's action is one of these.
begin() {
  [[ -f $work/inputs.sh ]] || die "run infra/gke/check first"
  # shellcheck source=/dev/null
  source "$work/inputs.sh"
  export CLOUDSDK_CORE_PROJECT=$PROJECT_ID
  [[ " $* " == *" $ACTION "* ]] || {
    echo "Nothing to do here for _ACTION=$ACTION."
    exit 0
  }
}

# patiently SECONDS COMMAND...: repeats the command until it succeeds, and fails once the time is up.
patiently() {
  local deadline=$((SECONDS + ${GKE_PATIENCE:-$1}))
  shift
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep "${GKE_POLL:-10}"
  done
}

terraform() {
  TF_DATA_DIR=$work/terraform TF_IN_AUTOMATION=1 TF_INPUT=0 TF_CLI_ARGS=-no-color \
    tofu -chdir="$root/infra/terraform" "$@"
}

terraform_init() {
  terraform init -backend-config="bucket=$PROJECT_ID-pod-broker-state"
}

# output FILTER: a part of Terraform's outputs, as in `output .cluster.name`.
output() {
  jq -r "map_values(.value) | $1" "$work/outputs.json"
}

# Points kubectl, helm and podbroker at the cluster, by the DNS endpoint, as it has no public address.
connect() {
  export KUBECONFIG=$work/kubeconfig
  namespace=$(output '.cluster.namespace // "pod-broker-system"')
  gcloud container clusters get-credentials pod-broker --location "$REGION" --dns-endpoint
}

kube() {
  kubectl --namespace "$namespace" "$@"
}

doctor() {
  java -XX:TieredStopAtLevel=1 -jar "${PODBROKER_JAR:-$root/broker/target/pod-broker.jar}" \
    doctor --namespace "$namespace" "$@"
}

# A digest of what an app's image is built from, so that a build which changes no app makes no new revision.
app_tag() {
  (cd "$root/apps/$1" && find . -type f ! -name app.yaml -print0 | LC_ALL=C sort -z | xargs -0 sha256sum) |
    sha256sum | cut -c1-16
}

print_dns_records() {
  [[ $(output '.dns_records_to_create | length') != 0 ]] || return 0
  echo "These records must exist at your DNS provider. Keep the CNAMEs, which renew the certificates."
  output '.dns_records_to_create[] | "  \(.name) \(.type) \(.data)"'
}
