# shellcheck shell=bash disable=SC2154 # set by bench/run and rig.sh

offer status "session status requests a second"
option status-rounds 5 1 "rounds of 2 s"
option status-warm 40 1 "seconds of load beforehand"

status_needs() {
  rig_needs
  need wrk wrk
}

status_load() {
  cost_requests "${pids[broker]}" "$broker_port" /api/v1/sessions/page "$1" '"phase":"Running"' "Host: $RIG_HOST" \
    "X-Forwarded-Email: $RIG_USER"
}

status_measure() {
  local round
  rig_start
  rig_enter page "$RIG_USER"
  say "status: warming up for $status_warm s"
  status_load "$status_warm"
  for ((round = 1; round <= status_rounds; round++)); do
    status_load 2
    echo "$rate" >>"$RIG_DIR/status"
    echo "$cost" >>"$RIG_DIR/status-cost"
    say "status: round $round of $status_rounds: $rate a second, $cost µs each"
  done
  add_figure "Session status requests a second" 0 "$RIG_DIR/status" "at least 2,000"
  add_figure "CPU per session status request, µs" 0 "$RIG_DIR/status-cost" none
  note "Status: $status_rounds rounds of 2 s after $status_warm s of warm-up."
  rig_release status
}
