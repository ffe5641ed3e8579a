# shellcheck shell=bash disable=SC2154 # the options are set by bench/run
# CPU per relayed request, beside nginx.

offer relay "CPU per relayed request, beside nginx"
option rounds 7 2 "rounds for each proxy"
option round-seconds 5 2 "length of a round"
option warm-seconds 35 4 "load on the broker beforehand"

RELAY_TARGET="at most 3"
CONNECTIONS=32

relay_needs() {
  need nginx nginx
  need wrk wrk
  need jq jq
  need pgrep procps
  need ss iproute2
}

# Whatever the host's name, and wherever a redirect points, the connection goes to the broker on loopback.
browse() {
  curl -q --silent --show-error --noproxy '*' --connect-to "::127.0.0.1:$broker_port" --max-time 45 --max-redirs 5 \
    --cookie "$WORK/cookies" --cookie-jar "$WORK/cookies" "$@"
}

start_local_broker() {
  mkdir "$WORK/apps" "$WORK/upstream"
  jq -n --args '{apiVersion: "gcp.solutions/v1", kind: "BrokerAppConfig", metadata: {name: "upstream"},
    spec: {container: {command: $ARGS.positional}}}' "$HERE/relay/nginx" upstream "$WORK/upstream" >"$WORK/apps/upstream.yaml"
  start broker "${BROKER[@]}" local --apps "$WORK/apps" --data "$WORK/data" --port 0 --routing host
  await_broker
  await broker grep -q '/_broker/sign-in?token=' "$WORK/broker.log"
}

# Does what a browser does, and keeps only the cookie that the hand-off ends in.
enter_session() {
  local link session url status
  link=$(grep -o -m1 'http://localhost:[0-9]*/_broker/sign-in?token=[^[:space:]]*' "$WORK/broker.log")
  browse --fail --output /dev/null "$link" || fail broker "could not sign in"
  session=$(browse -X PUT "http://localhost:$broker_port/api/v1/sessions/upstream?wait=30s") ||
    fail broker "could not launch the upstream"
  url=$(jq -er 'select(.phase == "Running").url' <<<"$session") || fail broker "the upstream did not start: $session"
  url=$(browse --fail --location --header 'Accept: text/html' --output /dev/null --write-out '%{url_effective}' "$url") ||
    fail broker "the hand-off failed"
  session_host=$(cut -d/ -f3 <<<"$url")
  session_cookie=$(awk '$6 == "podbroker-session" { print $6 "=" $7 }' "$WORK/cookies")
  [[ -n $session_cookie ]] || fail broker "the hand-off set no session cookie"

  status=$(curl -q --silent --show-error --noproxy '*' --max-time 10 --output /dev/null --write-out '%{http_code}' \
    --header "Host: $session_host" --header "Cookie: ${session_cookie}x" "http://127.0.0.1:$broker_port/")
  [[ $status == [34]* ]] || die "a spoilt cookie got status $status, so sign-in is not part of what is measured"
}

# nginx cannot take a free port by itself. These lie below the kernel's range for outgoing connections.
free_port() {
  local port
  for port in $(shuf -i 20000-29999 -n 20); do
    if [[ -z $(ss -Htan "sport = :$port") ]]; then echo "$port"; return; fi
  done
  die "found no free port for nginx"
}

has_worker() { nginx_worker=$(pgrep -P "${pids[nginx]}" -f 'nginx: worker'); }

start_nginx() {
  mkdir "$WORK/proxy"
  nginx_port=$(free_port)
  start nginx "$HERE/relay/nginx" proxy "$WORK/proxy" "$nginx_port" "$(<"$WORK/upstream/port")"
  await nginx has_worker
}

# load PROXY SECONDS: sets cost to the proxy's CPU time per request, in microseconds.
load() {
  local pid=${pids[broker]} port=$broker_port before after requests
  if [[ $1 == nginx ]]; then pid=$nginx_worker port=$nginx_port; fi
  before=$(cpu_ticks "$pid")
  run wrk $(($2 + 30)) wrk --threads 1 --connections "$CONNECTIONS" --duration "$2s" --timeout 10s \
    --script "$HERE/relay/check.lua" --header "Host: $session_host" --header "Cookie: $session_cookie" \
    "http://127.0.0.1:$port/"
  requests=$(sed -n 's/^all good: //p' "$WORK/wrk.log")
  [[ -n $requests ]] || fail wrk "not every request through $1 was answered well"
  after=$(cpu_ticks "$pid")
  ((after > before)) || die "$1 used no CPU, so the wrong process is being measured"
  cost=$(LC_ALL=C awk "BEGIN { print ($after - $before) * 1e6 / $(getconf CLK_TCK) / $requests }")
}

relay_measure() {
  local round order proxy
  say "relay: starting the broker and nginx"
  start_local_broker
  enter_session
  start_nginx

  say "relay: warming up for $warm_seconds s"
  load nginx 1
  # In two parts, as the JVM compiles anew when it first sees connections close.
  load broker $(((warm_seconds + 1) / 2))
  load broker $(((warm_seconds + 1) / 2))
  for ((round = 1; round <= rounds; round++)); do
    if ((round % 2)); then order=(broker nginx); else order=(nginx broker); fi
    for proxy in "${order[@]}"; do
      load "$proxy" "$round_seconds"
      echo "$cost" >>"$WORK/$proxy.samples"
      say "relay: round $round of $rounds, $proxy: $cost µs a request"
    done
  done
  stop_all
  relay_clean_up

  add_row "Relay CPU per request, µs" 1 "$WORK/broker.samples" nginx "$WORK/nginx.samples" "$RELAY_TARGET"
  note "Relay: $rounds rounds of $round_seconds s each after $warm_seconds s of warm-up, $CONNECTIONS connections;" \
    "$(nginx -v 2>&1 | sed 's/.*: //'), $({ wrk --version 2>&1 || true; } | awk 'NR == 1 { print $1, $2 }')."
}

# The broker ends its app, unless it was killed. nginx removes this file when it ends.
relay_clean_up() {
  local pid
  pid=$(cat "$WORK/upstream/pid" 2>/dev/null) || return 0
  if grep -qaF "$WORK/upstream" "/proc/$pid/cmdline" 2>/dev/null; then kill "$pid"; fi
}
