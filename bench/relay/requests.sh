# shellcheck shell=bash disable=SC2154 # set by bench/run, rig.sh and peers.sh

offer relay "CPU per relayed request, beside nginx and configurable-http-proxy"
option rounds 7 1 "rounds for each proxy"
option round-seconds 3 1 "length of a round"
option warm-seconds 36 2 "load on the broker beforehand"

relay_needs() {
  peers_needs
  need wrk wrk
}

# relay_load PROXY SECONDS
relay_load() {
  cost_requests "${proxy_pids[$1]}" "${proxy_ports[$1]}" / "$2" "" "Host: $session_host" "Cookie: $session_cookie"
}

relay_measure() {
  local round turn proxy
  rig_start
  rig_enter page "$RIG_USER"
  peers_start requests "$(<"$RIG_DIR/page/port")" plain

  say "relay: warming up for $warm_seconds s"
  relay_load nginx 1
  relay_load chp $(((warm_seconds + 5) / 6))
  # In parts, as the JVM compiles anew when it first sees connections close.
  for turn in 1 2 3; do relay_load broker $(((warm_seconds + 2) / 3)); done
  for ((round = 1; round <= rounds; round++)); do
    for turn in "${!PROXIES[@]}"; do
      proxy=${PROXIES[(round + turn) % ${#PROXIES[@]}]}
      relay_load "$proxy" "$round_seconds"
      echo "$cost" >>"$RIG_DIR/requests.$proxy"
      say "relay: round $round of $rounds, $proxy: $cost µs a request"
    done
  done
  peers_stop

  peers_rows "Relay CPU per request, µs" 1 "$RIG_DIR/requests" "at most 2" "at most 0.1666"
  note "Relay: $rounds rounds of $round_seconds s each after $warm_seconds s of warm-up;" \
    "$(peers_versions), $({ wrk --version 2>&1 || true; } | awk 'NR == 1 { print $1, $2 }')."
  rig_release relay
}
