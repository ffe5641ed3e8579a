# shellcheck shell=bash
# The cgroups that hold every process of the cluster.

# containerd reports OOMKilled only if every v1 hierarchy is mounted, the named one too.
CONTROLLERS=(cpu cpuacct cpuset memory devices freezer blkio pids name=systemd)

own_cgroup() { awk -F: -v controller="$1" '$2 == controller {print $3}' /proc/self/cgroup; }

has_cgroup_v1() {
  local controller
  for controller in "${CONTROLLERS[@]}"; do
    [[ -n $(own_cgroup "$controller") ]] || return 1
  done
}

# The subtree hangs below the caller's own cgroups, so the caller's limits still hold.
make_cgroups() {
  local controller parent group
  for controller in "${CONTROLLERS[@]}"; do
    parent=$(own_cgroup "$controller")
    [[ -n $parent ]] || die "needs cgroup v1 with '$controller' mounted on its own"
    parent=/sys/fs/cgroup/${controller#name=}${parent%/}
    group=$parent/kube-sandbox-$(cksum <<<"$ROOT" | cut -d' ' -f1)
    echo "$group" >>"$STATE/cgroups"
    mkdir -p "$group"
    if [[ $controller == cpuset ]]; then
      cat "$parent/cpuset.cpus" >"$group/cpuset.cpus"
      cat "$parent/cpuset.mems" >"$group/cpuset.mems"
    fi
  done
}

join_cgroups() {
  local group
  while read -r group; do echo "$BASHPID" >"$group/cgroup.procs"; done <"$STATE/cgroups"
}

remove_cgroups() {
  local group deadline=$((SECONDS + 120))
  while read -r group; do
    # A cgroup can be removed only when its last process has gone.
    until [[ ! -d $group ]] || find "$group" -depth -type d -delete 2>/dev/null; do
      ((SECONDS < deadline)) || die "processes remain in $group"
      sleep 0.2
    done
  done <"$STATE/cgroups"
}
