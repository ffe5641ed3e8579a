# shellcheck shell=bash disable=SC2154 # the options are set by bench/run
# Start to ready in the chart's pods, beside the same image with its AOT cache off. See methods/start.md.

offer start "start to ready in the image, and validate; PODBROKER_IMAGE names a sandbox-image.tar to use"
option starts 3 1 "starts of each role, with the cache and without"

START_TARGET="at most 5 CPU-s"
VALIDATE_TARGET="under 1 s"
START_APP=$CHECKOUT/apps/jupyterlab/app.yaml

start_namespace=

start_needs() {
  need nsenter util-linux
  "$SANDBOX" installed || die "start needs root and the sandbox: run 'infra/sandbox/kube-sandbox install'"
  if [[ -z ${PODBROKER_IMAGE:-} ]]; then
    need mvn Maven
  elif [[ ! -f $PODBROKER_IMAGE ]]; then
    die "PODBROKER_IMAGE names $PODBROKER_IMAGE, which is not a file"
  fi
}

start_kube() { "$SANDBOX" exec kubectl --request-timeout 30s --namespace "$start_namespace" "$@"; }

build_image() {
  say "start: building the image"
  run base-image 600 "$SANDBOX" image-jre
  run image 900 mvn -B -f "$CHECKOUT/pom.xml" -Dquick -Dmaven.test.skip -Dbuild.folder=target/bench \
    "-Dimage.sandbox-base=${KUBE_SANDBOX_DIR:-/var/tmp/kube-sandbox}/images/jre.tar" pre-integration-test
  PODBROKER_IMAGE=$CHECKOUT/broker/target/bench/sandbox-image.tar
}

install_chart() {
  say "start: installing the chart"
  "$SANDBOX" exec true 2>/dev/null || borrow_cluster
  run import 120 "$SANDBOX" image-import "$PODBROKER_IMAGE"
  start_namespace=bench-start-$$
  run chart 300 "$SANDBOX" exec helm install pod-broker "$CHECKOUT/infra/helm/pod-broker" --wait \
    --namespace "$start_namespace" --create-namespace --set image.tag=test,gateway.replicas=1,controller.replicas=1 \
    --set shutdown.delaySeconds=0,shutdown.streamGraceSeconds=1
}

# patiently WHAT CONDITION...
patiently() {
  local deadline=$((SECONDS + 90))
  until "${@:2}"; do
    ((SECONDS < deadline)) || die "start: waited 90 s for $1"
    sleep 0.05
  done
}

# find_pod NUMBER: sets pod and uid.
find_pod() {
  read -r pod uid < <(start_kube get pods --selector "start=$1" --no-headers \
    --output custom-columns=:metadata.name,:metadata.uid 2>/dev/null)
}

# Sets jvm, from among the processes of the pod's control group.
find_jvm() {
  local member
  while read -r member; do
    jvm=${member//[^0-9]/}
    if grep -qsx java "/proc/$jvm/comm"; then return; fi
  done < <(grep -ls "pod$uid" /proc/[0-9]*/cgroup)
  return 1
}

jvm_is_ready() { nsenter --target "$jvm" --net curl -fs --noproxy '*' -o /dev/null http://127.0.0.1:8080/readyz; }

# time_start ROLE auto|off NUMBER: replaces the role's pod, as a rollout does.
time_start() {
  local pod uid ticks now expected="is in use"
  start_kube patch "deployment/pod-broker-$1" --patch "spec: {template: {metadata: {labels: {start: '$3'}},
    spec: {containers: [{name: $1, env: [{name: JDK_JAVA_OPTIONS, value: '-XX:AOTMode=$2'}]}]}}}" >/dev/null
  patiently "a new $1" find_pod "$3"
  patiently "the JVM of $pod" find_jvm
  patiently "$pod to be ready" jvm_is_ready
  ticks=$(cpu_ticks "$jvm")
  read -r now _ </proc/uptime
  sed 's/.*) //' "/proc/$jvm/stat" | LC_ALL=C awk -v ticks="$ticks" -v now="$now" -v hz="$(getconf CLK_TCK)" \
    -v file="$WORK/$1-$2" '{ print ticks / hz >>(file ".cpu"); print now - $20 / hz >>(file ".wall") }'
  [[ $2 == auto ]] || expected="is not in use"
  [[ $(start_kube logs "$pod") == *"AOT cache $expected"* ]] || die "start: $pod did not say that the AOT cache $expected"
}

# time_command SERIES COMMAND...
time_command() {
  local began=$EPOCHREALTIME
  "${@:2}" >"$WORK/validate.log" 2>&1 </dev/null || fail validate "the command for $1 failed"
  LC_ALL=C awk "BEGIN { print ${EPOCHREALTIME/,/.} - ${began/,/.} }" >>"$WORK/$1"
}

# time_validate NAME COMMAND...
time_validate() {
  time_command "$1.validate" "${@:2}"
  grep -q ': OK$' "$WORK/validate.log" || fail validate "validate did not pass the app"
}

# In the files of the last pod, with its command up to the subcommand.
time_validates() {
  local round entry_point
  mapfile -d '' entry_point < <(sed -z '/^serve$/Q' "/proc/$jvm/cmdline")
  cp "$START_APP" "/proc/$jvm/root/tmp/app.yaml"
  local in_image=(nsenter --target "$jvm" --mount --pid "${entry_point[@]}")
  time_validate first "${BROKER[@]}" validate "$START_APP"
  for ((round = 0; round < starts; round++)); do
    time_validate auto env -u JAVA_TOOL_OPTIONS "${in_image[@]}" validate /tmp/app.yaml
    time_command auto.version env -u JAVA_TOOL_OPTIONS "${in_image[@]}" --version
    time_validate off env JAVA_TOOL_OPTIONS=-XX:AOTMode=off "${in_image[@]}" validate /tmp/app.yaml
    time_validate checkout "${BROKER[@]}" validate "$START_APP"
  done
}

start_measure() {
  local round role mode jvm number=0 runner=./podbroker
  [[ -n ${PODBROKER_IMAGE:-} ]] || build_image
  install_chart
  for ((round = 1; round <= starts; round++)); do
    say "start: round $round of $starts"
    for mode in off auto; do
      for role in gateway controller; do time_start "$role" "$mode" $((++number)); done
    done
  done
  run rollout 100 "$SANDBOX" exec kubectl rollout status deployments --namespace "$start_namespace"
  time_validates
  start_clean_up

  for role in gateway controller; do
    add_row "Start to ready, $role, CPU-s" 1 "$WORK/$role-auto.cpu" "cache off" "$WORK/$role-off.cpu" "$START_TARGET"
    add_row "Start to ready, $role, s" 1 "$WORK/$role-auto.wall" "cache off" "$WORK/$role-off.wall" none
  done
  add_row "\`validate\` in the image, s" 2 "$WORK/auto.validate" "cache off" "$WORK/off.validate" "$VALIDATE_TARGET"
  add_figure "\`--version\` in the image, s" 2 "$WORK/auto.version" none
  [[ -z ${PODBROKER_JAR:-} ]] || runner="java -jar"
  add_figure "\`validate\` by \`$runner\`, s" 2 "$WORK/checkout.validate" "$VALIDATE_TARGET"
  note "Start: $starts samples of each kind, with the chart's default resources and the image's own JVM."
}

start_clean_up() {
  if [[ -n $start_namespace ]] && ! $cluster_is_ours; then
    say "start: deleting $start_namespace"
    # Out of reach of a second Ctrl-C.
    setsid --wait "$SANDBOX" exec helm uninstall pod-broker --namespace "$start_namespace" --ignore-not-found >/dev/null ||
      say "could not uninstall the release in $start_namespace"
    setsid --wait "$SANDBOX" exec kubectl delete --timeout 90s "namespace/$start_namespace" >/dev/null ||
      say "could not delete $start_namespace"
  fi
  start_namespace=
  return_cluster
  cluster_is_ours=false
}
