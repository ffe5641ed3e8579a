# shellcheck shell=bash disable=SC2154 # the options are set by bench/run
# Launches, beside bare pods. The programs in launch/ do the timing, and methods/launch.md has the method.

offer crowd "new users at once, beside as many bare pods"
option crowd-size 20 3 "users at once"
option crowd-rounds 5 1 "crowds of each kind"
offer warm "a launch from a warm pool"
option warm-samples 20 2 "launches"
offer launch "a cold launch to first byte, beside a bare pod"
option samples 40 2 "launches of each kind"
option warm-up-launches 200 4 "untimed launches before this, crowd, warm, apply and profile"
option seed 1 1 "decides the order and the gaps"
offer apply "from kubectl apply of an app to its being listed"
option apply-samples 15 2 "apps"
offer profile "where a launch's CPU goes in the broker, by Flight Recorder"
option profile-launches 20 2 "single launches, which two crowds follow"

namespace=
launch_timed=false

launch_needs() {
  need openssl openssl
  "$JAVA" --list-modules | grep '^jdk.compiler@' >/dev/null || die "$JAVA cannot compile; install a whole JDK"
  "$SANDBOX" installed ||
    die "launches need root and the sandbox: run 'infra/sandbox/kube-sandbox install', or only 'bench/run relay'"
}

crowd_needs() { launch_needs; }
warm_needs() { launch_needs; }
apply_needs() { launch_needs; }

profile_needs() {
  launch_needs
  [[ $("$JAVA" --version) =~ \ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 25)) || profile_launches=0
}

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

# start_role NAME ROLE
start_role() {
  start "$1" "$SANDBOX" exec env "JDK_JAVA_OPTIONS=$(pod_jvm_flags "$2")" "${BROKER[@]}" serve --roles "$2" \
    --namespace "$namespace" --auth header --port 0
  await "$1" grep -q ' is ready' "$WORK/$1.log"
}

# Times all of this file's benchmarks that were asked for, with one broker. A second call does nothing.
time_launches() {
  if $launch_timed; then return; fi
  launch_timed=true
  local each wanted=()
  for each in "crowd=$crowd_rounds" "warm=$warm_samples" "launch=$samples" "apply=$apply_samples" \
    "profile=$profile_launches"; do
    [[ " ${benchmarks[*]} " != *" ${each%=*} "* || $each == *=0 ]] || wanted+=("$each")
  done

  say "launch: starting the broker"
  run compile 120 "$JAVA" -XX:TieredStopAtLevel=1 --module jdk.compiler/com.sun.tools.javac.Main \
    -d "$WORK/classes" "$HERE"/launch/*.java
  # A cluster that is up is not ours to replace, even when it looks unwell.
  "$SANDBOX" exec true 2>/dev/null || borrow_cluster
  export_kubeconfig
  namespace=bench-$(openssl rand -hex 5)
  run install 120 "$SANDBOX" exec "${BROKER[@]}" install --namespace "$namespace"
  start_role controller controller
  start_role broker gateway
  broker_port=$(sed -n 's|.*http://localhost:\([1-9][0-9]*\).*|\1|p;T;q' "$WORK/broker.log")
  await broker "$SANDBOX" exec curl --silent --fail --noproxy '*' --output /dev/null "http://localhost:$broker_port/readyz"

  # The client compiles little, to leave the cores to what it measures.
  local singles=$((warm_samples + 3 * samples + apply_samples + profile_launches))
  aloud=true run timing $((540 + warm_up_launches + 240 * crowd_rounds + 30 * singles)) \
    "$SANDBOX" exec "$JAVA" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "$WORK/classes" launch.Main \
    "$WORK" "$(kubeconfig '.clusters[0].cluster.server')" "$namespace" "$broker_port" "$seed" "$crowd_size" \
    "$warm_up_launches" "${pids[broker]},${pids[controller]}" "${wanted[@]}"
  note "Launches: seed $seed, after a first crowd, which took $(cell 0 "$WORK/crowd-first.samples") ms," \
    "and $warm_up_launches untimed launches; $(kube get node sandbox \
    --output 'jsonpath=Kubernetes {.status.nodeInfo.kubeletVersion}, {.status.nodeInfo.containerRuntimeVersion}')."
  stop_all
  launch_clean_up
}

crowd_measure() {
  time_launches
  add_row "$crowd_size new users at once, until the last answers, ms" 0 "$WORK/crowd-new.samples" \
    "$crowd_size bare pods" "$WORK/crowd-floor.samples" "at most 1.3"
  add_row "The whole machine's CPU meanwhile, ms" 0 "$WORK/crowd-new-cpu.samples" \
    "$crowd_size bare pods" "$WORK/crowd-floor-cpu.samples" none
  add_row "The control plane's and the kubelet's part of that, ms" 0 "$WORK/crowd-new-cpu-kubernetes.samples" \
    "$crowd_size bare pods" "$WORK/crowd-floor-cpu-kubernetes.samples" none
  add_figure "The broker's part, ms" 0 "$WORK/crowd-new-cpu-broker.samples" none
  add_figure "Its JIT compiler's part of that, ms" 0 "$WORK/crowd-new-cpu-compiler.samples" none
  note "Crowd: $crowd_rounds rounds."
}

warm_measure() {
  time_launches
  # By nearest rank.
  LC_ALL=C sort -g "$WORK/warm.samples" | sed -n "$(((95 * warm_samples + 99) / 100))p" >"$WORK/warm-95.samples"
  add_figure "Warm launch to first byte, ms" 0 "$WORK/warm.samples" "at most 75 ms"
  add_figure "Warm launch to first byte, 95th percentile, ms" 0 "$WORK/warm-95.samples" "at most 200 ms"
  note "Warm: $warm_samples samples."
}

launch_measure() {
  time_launches
  local each
  for each in "returning=at most 1.10" "new=at most 1.25"; do
    add_row "Cold launch to first byte, ${each%=*} user, ms" 0 "$WORK/cold-${each%=*}-evened.samples" \
      "bare pod" "$WORK/cold-floor-evened.samples" "${each#*=}"
    add_figure "The broker's share of that, ms" 0 "$WORK/cold-${each%=*}-share.samples" none
  done
  note "Cold: $samples samples of each kind, each with its wait for the kubelet's cycle replaced by the mean wait." \
    "The ratios' 95% intervals: returning user $(<"$WORK/cold-returning.interval"), new user $(<"$WORK/cold-new.interval")." \
    "As timed: returning user $(cell 0 "$WORK/cold-returning.samples"), new user $(cell 0 "$WORK/cold-new.samples")," \
    "bare pod $(cell 0 "$WORK/cold-floor.samples")."
}

apply_measure() {
  time_launches
  add_row "From starting \`kubectl apply\` to the app's being listed, ms" 0 "$WORK/apply-kubectl.samples" \
    "kubectl's own run" "$WORK/apply-kubectl-own.samples" "at most 200 ms"
  add_row "From sending an apply request to the app's being listed, ms" 0 "$WORK/apply-request.samples" \
    "the request alone" "$WORK/apply-request-own.samples" "at most 200 ms"
  note "Apply: $apply_samples samples of each kind."
}

profile_measure() {
  if ((profile_launches == 0)); then
    note "Profile: left out, as it needs JDK 25."
    return
  fi
  time_launches
  local kind layer
  for kind in "returning=A returning user's launch" "crowd=One launch of a crowd"; do
    for layer in "client=the Kubernetes client, with HTTP and TLS" "json=JSON" "server=Netty, Reactor and Spring" \
      "own=the broker's own code" "other=the rest"; do
      add_figure "${kind#*=}: CPU in ${layer#*=}, ms" 0 "$WORK/profile-${kind%%=*}-${layer%%=*}.samples" none
    done
  done
  note "Profile: means of $profile_launches single launches, and of two crowds."
}

# The broker never deletes a user's or a pool's namespace, but labels it with its own.
launch_clean_up() {
  [[ -z $start_namespace ]] || return 0 # the cluster is that benchmark's to return
  if [[ -n $namespace ]] && ! $cluster_is_ours; then
    say "launch: deleting $namespace and its users' namespaces"
    local users
    mapfile -t users < <(kube get namespaces --selector "app.broker/broker=$namespace" --output name)
    # Out of reach of a second Ctrl-C.
    setsid --wait "$SANDBOX" exec kubectl delete --ignore-not-found --timeout 180s \
      "namespace/$namespace" "${users[@]}" >/dev/null ||
      say "could not delete $namespace and the namespaces labelled app.broker/broker=$namespace"
  fi
  namespace=
  return_cluster
  cluster_is_ours=false
}
