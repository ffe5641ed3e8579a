# shellcheck shell=bash disable=SC2154 # the options are set by bench/run
# Launch to first byte, beside a bare pod. Launch.java does the timing.

offer launch "a cold launch to first byte, beside a bare pod"
offer warm "a launch from a warm pool"
option samples 20 2 "launches of each kind"
option warm-launches 3 1 "untimed launches of each kind beforehand"
option seed 1 1 "decides the order and the gaps"

LAUNCH_TARGET="at most 1.25"
WARM_TARGET="at most 100 ms"
IMAGE=localhost/busybox:1
# Serves the pod's name, so that a reply shows who sent it. httpd as PID 1 would ignore SIGTERM.
COMMAND='["sh", "-c", "trap exit TERM; hostname >/tmp/index.html; httpd -f -p 8080 -h /tmp & wait"]'

namespace=

launch_needs() {
  need openssl openssl
  "$JAVA" --list-modules | grep '^jdk.compiler@' >/dev/null || die "$JAVA cannot compile; install a whole JDK"
  "$SANDBOX" installed ||
    die "launch needs root and the sandbox: run 'infra/sandbox/kube-sandbox install', or only 'bench/run relay'"
}

warm_needs() { launch_needs; }

kube() { "$SANDBOX" exec kubectl --request-timeout 30s "$@"; }

kubeconfig() { kube config view --raw --minify --output "jsonpath={$1}"; }

# What the sandbox gives every client, in the form that the JDK reads.
export_kubeconfig() {
  kubeconfig '.clusters[0].cluster.certificate-authority-data' | base64 -d >"$WORK/ca.crt"
  {
    kubeconfig '.users[0].user.client-key-data' | base64 -d
    kubeconfig '.users[0].user.client-certificate-data' | base64 -d
  } >"$WORK/client.pem"
  openssl pkcs12 -export -in "$WORK/client.pem" -passout pass:bench -out "$WORK/client.p12"
}

# write_manifests APP POOL_SIZE
write_manifests() {
  cat >"$WORK/app.yaml" <<END
apiVersion: gcp.solutions/v1
kind: BrokerAppConfig
metadata: {name: $1}
spec:
  defaultRepo: ${IMAGE%:*}
  defaultTag: "${IMAGE##*:}"
  container: {port: 8080, command: $COMMAND}
  warmPool: {size: $2}
END
  cat >"$WORK/pod.yaml" <<END
apiVersion: v1
kind: Pod
metadata: {name: floor}
spec:
  automountServiceAccountToken: false
  enableServiceLinks: false
  restartPolicy: Never
  terminationGracePeriodSeconds: 10
  securityContext: {seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: app
      image: $IMAGE
      command: $COMMAND
      ports: [{containerPort: 8080}]
      securityContext: {allowPrivilegeEscalation: false}
END
}

start_cluster_broker() {
  run install 120 "$SANDBOX" exec "${BROKER[@]}" install --namespace "$namespace"
  kube create --namespace "$namespace" --filename "$WORK/app.yaml" >/dev/null
  start broker "$SANDBOX" exec "${BROKER[@]}" serve --namespace "$namespace" --auth header --port 0
  await_broker
  run app-ready 100 "$SANDBOX" exec kubectl wait --namespace "$namespace" --timeout 90s \
    --for condition=Ready brokerappconfig --all
}

# time_launches KINDS POOL_SIZE [APP]: the app is named after the run unless it is given.
time_launches() {
  local server
  say "launch: starting the broker"
  # A cluster that is up is not ours to replace, even when it looks unwell.
  "$SANDBOX" exec true 2>/dev/null || borrow_cluster
  export_kubeconfig
  namespace=bench-$(openssl rand -hex 5)
  write_manifests "${3:-$namespace}" "$2"
  rm -f "$WORK/floor.samples"
  start_cluster_broker
  server=$(kubeconfig '.clusters[0].cluster.server')
  versions=$(kube get node sandbox \
    --output 'jsonpath=Kubernetes {.status.nodeInfo.kubeletVersion}, {.status.nodeInfo.containerRuntimeVersion}')

  # The client compiles little, to leave the cores to what it measures.
  aloud=true run timing $((60 + 90 * (warm_launches + samples))) \
    "$SANDBOX" exec "$JAVA" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
    "$HERE/Launch.java" "$WORK" "$server" "$namespace" "$broker_port" "$warm_launches" "$samples" "$seed" "$1"
  stop_all
  launch_clean_up
}

launch_measure() {
  local kind versions
  time_launches floor,returning,new 0 httpd
  for kind in returning new; do
    add_row "Launch to first byte, $kind user, ms" 0 "$WORK/$kind.samples" "bare pod" "$WORK/floor.samples" "$LAUNCH_TARGET"
  done
  note "Launch: $samples samples of each kind after $warm_launches untimed, seed $seed; $versions."
}

warm_measure() {
  local versions
  time_launches floor,warm 2
  add_row "Warm launch to first byte, new user, ms" 0 "$WORK/warm.samples" "bare pod" "$WORK/floor.samples" "$WARM_TARGET"
  note "Warm: $samples samples of each kind after $warm_launches untimed, seed $seed; $versions."
}

# The broker never deletes a user's or a pool's namespace, but labels it with its own.
launch_clean_up() {
  if [[ -n $namespace ]] && ! $cluster_is_ours; then
    say "launch: deleting $namespace and its users' namespaces"
    local users
    mapfile -t users < <(kube get namespaces --selector "app.broker/broker=$namespace" --output name)
    # Out of reach of a second Ctrl-C.
    setsid --wait "$SANDBOX" exec kubectl delete --ignore-not-found --timeout 90s \
      "namespace/$namespace" "${users[@]}" >/dev/null ||
      say "could not delete $namespace and the namespaces labelled app.broker/broker=$namespace"
  fi
  namespace=
  return_cluster
  cluster_is_ours=false
}
