# shellcheck shell=bash disable=SC2154,SC2034 # shares its variables with bench/run and the files beside it
# Requests from wrk, and what they cost a process.

# send_requests PORT PATH SECONDS TEXT HEADER...: sets requests and rate. Every reply must hold TEXT, or if that is empty be
# the page. The requests look as if a load balancer had ended their TLS.
send_requests() {
  local header headers=()
  for header in "${@:5}" "X-Forwarded-Proto: https" "X-Forwarded-For: 192.0.2.1"; do headers+=(--header "$header"); done
  run wrk $(($3 + 30)) wrk --threads 1 --connections 32 --duration "$3s" --timeout 10s \
    --script "$HERE/relay/check.lua" "${headers[@]}" "http://127.0.0.1:$1$2" -- "$4"
  read -r requests rate < <(sed -n 's/^all good: //p' "$WORK/wrk.log") ||
    fail wrk "not every request to port $1 was answered well"
}

# cost_requests PID ARGUMENT...: runs send_requests, and sets cost to the process's CPU time per request, in microseconds.
cost_requests() {
  local before after
  before=$(cpu_ticks "$1")
  send_requests "${@:2}"
  after=$(cpu_ticks "$1")
  ((after > before)) || die "what listens on port $2 used no CPU, so the wrong process is being measured"
  cost=$(LC_ALL=C awk "BEGIN { print ($after - $before) * 1e6 / $(getconf CLK_TCK) / $requests }")
}
