# shellcheck shell=bash disable=SC2154 # the options are set by bench/run
# Few sessions and then many, on an API server of its own. scale/Scale.java runs everything.

offer scale "launches, memory, restarts and rest with few sessions, and then with many"
option few 500 10 "sessions at first"
option many 5000 40 "sessions after that"
option rest-seconds 31 3 "how long the broker is watched at rest"
option scale-samples 30 2 "timed launches at each size, after as many untimed"

SCALE_TOOLS=${KUBE_SANDBOX_DIR:-/var/tmp/kube-sandbox}/tools/bin

scale_needs() {
  local program
  for program in etcd kube-apiserver kubectl; do
    PATH=$SCALE_TOOLS:$PATH need "$program" "it, or run 'infra/sandbox/kube-sandbox install'"
  done
  need openssl openssl
  need "${JAVA%java}javac" "a whole JDK"
  need "${JAVA%java}jcmd" "a whole JDK"
  ((few > 1 && few + 4 * scale_samples + 3 < many)) ||
    die "--few must exceed 1, and --many must exceed --few by more than four times --scale-samples, plus 3"
}

# scale_row MEASURE DECIMALS FIGURE TARGET: with many sessions, beside the same with few.
scale_row() {
  add_row "$many sessions: $1" "$2" "$WORK/scale/$many.$3" "$few sessions" "$WORK/scale/$few.$3" "$4"
}

# scale_figure MEASURE DECIMALS FIGURE TARGET: for what is measured only with many sessions.
scale_figure() { add_figure "$many sessions: $1" "$2" "$WORK/scale/$many.$3" "$4"; }

# scale_slope MEASURE DECIMALS FIGURE FACTOR: what each further session adds in the upper half of the range, beside the
# lower. Totals are mostly the JVM's own, and would hide a square, which makes this ratio 2.4 at the default sizes.
scale_slope() {
  local middle=$(((few + many) / 2)) half
  for half in "$few:$middle" "$middle:$many"; do
    LC_ALL=C awk "BEGIN { print $4 * ($(median "$WORK/scale/${half#*:}.$3") - $(median "$WORK/scale/${half%:*}.$3")) \
      / (${half#*:} - ${half%:*}) }" >"$WORK/scale/$half.$3"
  done
  add_row "Each session from $middle to $many adds to $1" "$2" "$WORK/scale/$middle:$many.$3" \
    "from $few to $middle" "$WORK/scale/$few:$middle.$3" "at most 1.5"
}

# scale_count MEASURE FIGURE: for what must be zero, and so has no ratio.
scale_count() {
  cat "$WORK"/scale/*."$2" | awk '{ sum += $1 } END { print sum }' >"$WORK/scale/$2"
  add_figure "$few to $many sessions: $1" 0 "$WORK/scale/$2" "at most 0"
}

scale_measure() {
  local role state linear
  linear="at most $(LC_ALL=C awk "BEGIN { printf \"%g\", $many / $few }")"
  mkdir -p "$WORK/scale/classes"
  run compile 120 "${JAVA%java}javac" -d "$WORK/scale/classes" "$HERE"/scale/*.java
  PATH=$SCALE_TOOLS:$PATH aloud=true run scale $((600 + 2 * rest_seconds + many / 4)) \
    "$JAVA" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "$WORK/scale/classes" \
    "-Dgateway.flags=$(pod_jvm_flags gateway)" "-Dcontroller.flags=$(pod_jvm_flags controller)" Scale \
    "$WORK/scale" "$CHECKOUT" "$few" "$many" "$rest_seconds" "$scale_samples" "${BROKER[@]}"

  scale_row "launch to first byte, new user, ms" 0 launch "at most 1.5"
  for role in gateway controller; do
    scale_row "$role's live heap, MiB" 0 "$role-heap" "$linear"
    scale_row "$role's resident memory, MiB" 0 "$role-resident" "$linear"
    scale_row "$role's restart to ready, s" 1 "$role-ready" "$linear"
    scale_slope "the $role's live heap, KiB" 1 "$role-heap" 1024
    scale_slope "the $role's restart, ms" 2 "$role-ready" 1000
  done
  scale_row "controller's restart to a launch's first byte, s" 1 controller-serving "$linear"
  scale_figure "API calls for 1,000 status requests" 0 status-calls "at most 0"
  scale_figure "writes at rest, other than Leases" 0 rest-writes "at most 0"
  scale_count "writes that restarts cause, other than Leases and the copies' meters" restart-writes
  scale_figure "API reads a minute at rest, with reopened watches" 0 rest-reads none
  for role in gateway controller; do
    scale_figure "$role's CPU at rest, ms a second" 1 "$role-cpu" none
  done
  scale_row "a user's launcher, ms" 1 launcher none
  scale_row "a user's progress page, ms" 1 progress none
  scale_row "the console's sessions, ms" 1 console none
  scale_row "the usage page, ms" 1 usage none
  scale_row "the controller's metrics, ms" 1 metrics none
  scale_figure "API calls for a user's first launch" 0 first-launch-calls none
  scale_figure "API calls for a stop" 0 stop-calls none
  scale_figure "API calls for a later launch" 0 later-launch-calls none
  for state in running stopped; do
    scale_figure "objects in etcd for a user with one $state session" 0 "$state-objects" none
    scale_figure "bytes in etcd for a user with one $state session" 0 "$state-bytes" none
  done
  note "Scale: $scale_samples launches after as many untimed, $rest_seconds s of rest, $((1 + scale_samples / 15)) restarts of each role;" \
    "$(PATH=$SCALE_TOOLS:$PATH kube-apiserver --version)."
}
