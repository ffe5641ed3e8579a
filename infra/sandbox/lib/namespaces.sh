# shellcheck shell=bash
# Makes the cluster's namespaces and runs commands in them.

KUBELET_SYSCTLS=(vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000)

start_time() { sed 's/.*) //' "/proc/$1/stat" 2>/dev/null | cut -d' ' -f20; }

# Sets INIT to the sandbox's first process. The start time guards against a reused PID.
is_up() {
  local started
  [[ -s $STATE/init ]] && read -r INIT started <"$STATE/init" &&
    [[ $(start_time "$INIT") == "$started" && -e /proc/$INIT/ns/net ]]
}

require_up() { is_up || die "the cluster is down"; }

# Runs a command in all the sandbox's namespaces, without the caller's environment.
inside() (
  join_cgroups
  exec env -i PATH="$PATH" KUBECONFIG="$KUBECONFIG" KUBECACHEDIR="$KUBECACHEDIR" \
    nsenter --target "$INIT" --net --mount --pid --ipc --uts --cgroup -- "$@" 9>&-
)

kube() { nsenter --target "$INIT" --net kubectl --request-timeout=10s "$@"; }

# CMD keeps the caller's files, processes and environment; only network and DNS change.
cmd_exec() {
  (($#)) || die "usage: exec CMD..."
  require_up
  # shellcheck disable=SC2016 # expanded by the inner shell
  exec nsenter --target "$INIT" --net unshare --mount sh -c \
    'mount -n --bind "$0" /etc/resolv.conf && PATH=$1 && shift && exec "$@"' \
    "$STATE/resolv.conf" "$TOOLS/bin:$CALLER_PATH" "$@"
}

# The sandbox's first process: furnishes the new namespaces, then only reaps orphans.
sandbox_init() {
  [[ $$ == 1 ]] || die "_init is for internal use"
  local outer_pid controller dir setting file
  read -r outer_pid _ </proc/self/stat # /proc is still the machine's
  echo "$outer_pid $(start_time "$outer_pid")" >"$STATE/init"

  mount -n -t tmpfs -o mode=755 tmpfs /run
  mount --make-rshared / # shared within this namespace only: unshare made it private first
  mount -t proc proc /proc
  # Machine-wide kernel settings become read-only; net.* belongs to this namespace.
  for dir in /proc/sys/*/; do
    [[ $dir == /proc/sys/net/ ]] || mount --bind -o ro "$dir" "$dir"
  done
  # The kubelet stops unless these hold its values, so it reads private stand-ins.
  for setting in "${KUBELET_SYSCTLS[@]}"; do
    file=$(mktemp "$STATE/sysctl.XXXXXX")
    echo "${setting#*=}" >"$file"
    mount --bind "$file" "/proc/sys/${setting%=*}"
  done
  umount --recursive /sys/fs/cgroup
  mount -t sysfs -o ro sysfs /sys
  mount -t tmpfs -o mode=755 tmpfs /sys/fs/cgroup
  for controller in "${CONTROLLERS[@]}"; do
    mount --mkdir -t cgroup -o "$controller" cgroup "/sys/fs/cgroup/${controller#name=}"
  done
  # The programs have paths under these built in.
  for dir in /var/lib /var/log /tmp; do
    mkdir -p "$STATE/node$dir"
    mount --bind "$STATE/node$dir" "$dir"
  done
  mount --bind "$STATE/resolv.conf" /etc/resolv.conf

  hostname "$NODE"
  ip link set lo up
  ip link add cni0 address 02:00:0a:f4:00:01 type bridge
  ip address add "$NODE_IP/${POD_CIDR#*/}" dev cni0
  ip link set cni0 up
  ip route add "$SERVICE_CIDR" dev cni0 # on-link; there is no default route
  echo 1 >/proc/sys/net/ipv4/ip_forward
  # Else each pod's interface brings a link-local address, and a browser in here drops its connections at every change.
  [[ ! -d /proc/sys/net/ipv6 ]] || echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6
  echo 1 >/proc/sys/net/bridge/bridge-nf-call-iptables
  touch "$STATE/furnished"
  exec catatonit -P
}

start_sandbox() {
  printf 'nameserver %s\nsearch svc.cluster.local cluster.local\noptions ndots:3\n' \
    "$NODE_IP" >"$STATE/resolv.conf"
  make_cgroups
  (
    join_cgroups
    cd /
    exec setsid --fork unshare --net --mount --propagation private --pid --ipc --uts --cgroup \
      --fork bash "$SELF" _init
  ) </dev/null >"$STATE/log/init.log" 2>&1 9>&-
  local try
  for ((try = 0; try < 200; try++)); do
    [[ -e $STATE/furnished ]] && is_up && return
    sleep 0.1
  done
  die "could not make the namespaces: $(<"$STATE/log/init.log")"
}
