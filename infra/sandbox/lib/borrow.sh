# shellcheck shell=bash
# For scripts that need a cluster for a while, and leave the machine as they found it.
# They set SANDBOX to the path of kube-sandbox, and call return_cluster when they exit.

cluster_is_ours=false

borrow_cluster() {
  if "$SANDBOX" status </dev/null >/dev/null 2>&1; then return; fi
  # Set beforehand: a signal that arrives during `up` is handled as soon as `up` ends.
  cluster_is_ours=true
  "$SANDBOX" up </dev/null >&2 && return
  cluster_is_ours=false
  die "could not bring the cluster up"
}

return_cluster() {
  if $cluster_is_ours; then "$SANDBOX" down </dev/null >&2 || say "could not take the cluster down"; fi
}
