# shellcheck shell=bash
# Brings the cluster up, takes it down and reports on it.

lock() {
  mkdir -p "$ROOT"
  exec 9>"$ROOT/lock"
  flock --wait 300 9 || die "another kube-sandbox command holds $ROOT/lock"
}

abandon_up() {
  say "up failed; the logs end with:"
  tail -n 8 "$STATE"/log/*.log | cut -c1-300 >&2 || true
  cmd_down
  exit 1
}

cmd_up() {
  [[ $# == 0 || $* == --control-plane-only ]] || die "usage: up [--control-plane-only]"
  require_installed
  ! is_up || die "already up; run 'kube-sandbox down' first"
  cmd_down # whatever a cluster that was killed left behind
  mkdir -m 700 "$STATE"
  touch "$STATE/cgroups"
  mkdir "$STATE/log" "$STATE/pids" "$PKI"
  trap abandon_up EXIT
  start_sandbox
  start_control_plane
  [[ $# == 1 ]] || start_node
  wait_for "the default service account" kube get serviceaccount/default configmap/kube-root-ca.crt
  trap - EXIT
  say "up after $SECONDS s; try: kube-sandbox exec kubectl get nodes"
}

cmd_down() {
  [[ -d $STATE ]] || return 0
  [[ -e $STATE/cgroups ]] || die "$STATE was not made by this script"
  if is_up; then kill -KILL "$INIT"; fi
  remove_cgroups
  rm -rf --one-file-system "$STATE"
}

cmd_status() {
  is_up || { echo down; exit 1; }
  echo "up: PID $INIT, kubeconfig $KUBECONFIG, logs $STATE/log"
  [[ -z $(dead_daemons) ]] || die "stopped: $(dead_daemons | xargs)"
  kube get --raw /readyz >/dev/null
  if [[ -e $STATE/pids/kubelet ]]; then
    kube get nodes -o wide
    node_images | grep -v ^sha256:
    kube wait --for=condition=Ready --timeout=0 "node/$NODE" >/dev/null
  else
    echo "control plane only"
  fi
}
