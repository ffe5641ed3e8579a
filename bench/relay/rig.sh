# shellcheck shell=bash disable=SC2154,SC2034 # shares its variables with bench/run and the files beside it
# The broker that the relay's benchmarks share, its two apps, and the way into them.

RIG_BENCHMARKS=" relay streams status sockets "
RIG_HOST=bench.localhost
RIG_USER=user1@example.com
RIG_DIR=

rig_needs() {
  need jq jq
  need ss iproute2
  need openssl openssl
  "$JAVA" --list-modules | grep '^jdk.compiler@' >/dev/null || die "$JAVA cannot compile; install a whole JDK"
}

# For programs that cannot take a free port by themselves. These lie below the kernel's range for outgoing connections.
rig_free_port() {
  local port
  for port in $(shuf -i 20000-29999 -n 20); do
    if [[ -z $(ss -Htan "sport = :$port") ]] && mkdir "$RIG_DIR/taken-$port" 2>/dev/null; then
      echo "$port"
      return
    fi
  done
  die "found no free port"
}

# Whatever the host's name, and wherever a redirect points, the connection goes to the broker on loopback.
rig_curl() {
  curl -q --silent --show-error --noproxy '*' --connect-to "::127.0.0.1:$broker_port" --max-time 45 --max-redirs 5 \
    --cacert "$RIG_DIR/tls.crt" "$@"
}

# rig_app NAME COMMAND...
rig_app() {
  printf '%s\n' "${@:2}" | jq -Rn --arg name "$1" '{apiVersion: "gcp.solutions/v1", kind: "BrokerAppConfig",
    metadata: {name: $name}, spec: {container: {command: [inputs]}}}' >"$RIG_DIR/apps/$1.yaml"
}

rig_ready() { rig_curl --fail --output /dev/null "http://localhost/readyz" 2>/dev/null; }

rig_start() {
  [[ -z $RIG_DIR ]] || return 0
  local flags quick=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
  say "relay: starting the broker"
  RIG_DIR=$(mktemp -d -p "$WORK")
  mkdir "$RIG_DIR/apps" "$RIG_DIR/page"
  run javac 120 "$JAVA" "${quick[@]}" -m jdk.compiler/com.sun.tools.javac.Main -d "$RIG_DIR/classes" "$HERE"/relay/*.java
  run openssl 30 openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj "/CN=$RIG_HOST" \
    -addext "subjectAltName=DNS:$RIG_HOST,DNS:*.$RIG_HOST" -keyout "$RIG_DIR/tls.key" -out "$RIG_DIR/tls.crt"
  rig_app page "$HERE/relay/nginx" upstream "$RIG_DIR/page"
  rig_app stream "$JAVA" "${quick[@]}" -Xmx64m -cp "$RIG_DIR/classes" relay.StreamApp

  flags=$(pod_jvm_flags gateway)
  broker_port=$(rig_free_port)
  start broker env "JDK_JAVA_OPTIONS=$flags" "${BROKER[@]}" local --apps "$RIG_DIR/apps" --data "$RIG_DIR/data" \
    --port "$broker_port" --auth header --url "https://$RIG_HOST" --session-domain "$RIG_HOST" \
    --broker.network.trusted-proxies=127.0.0.1 \
    "--broker.tls.files[0].certificate=$RIG_DIR/tls.crt" "--broker.tls.files[0].key=$RIG_DIR/tls.key"
  await broker rig_ready
  note "The gateway's JVM had \`$flags\`."
}

# rig_enter APP USER: does what a browser does, and sets session_host and the session_cookie that the hand-off ends in.
rig_enter() {
  local session url status jar=$RIG_DIR/cookies-$1-$2
  session=$(rig_curl --header "X-Forwarded-Email: $2" -X PUT "https://$RIG_HOST/api/v1/sessions/$1?wait=30s") ||
    fail broker "could not launch $1"
  url=$(jq -er 'select(.phase == "Running").url' <<<"$session") || fail broker "$1 did not start: $session"
  session_host=$(cut -d/ -f3 <<<"$url")

  # Only the launcher is told who the user is, so the session's host has nothing but its cookie to go by.
  local step=(rig_curl --fail --cookie "$jar" --cookie-jar "$jar" --header 'Accept: text/html' --output /dev/null
    --write-out '%{redirect_url}')
  if [[ ! -f $jar ]]; then
    { url=$("${step[@]}" "$url") && url=$("${step[@]}" --header "X-Forwarded-Email: $2" "$url") &&
      "${step[@]}" "$url" >/dev/null; } || fail broker "the hand-off failed"
  fi
  session_cookie=$(awk '$6 == "__Host-podbroker-session" { print $6 "=" $7 }' "$jar")
  [[ -n $session_cookie ]] || fail broker "the hand-off set no session cookie"

  status=$(rig_curl --output /dev/null --write-out '%{http_code}' --header "Cookie: ${session_cookie}x" \
    "https://$session_host/")
  [[ $status == 401 ]] || die "a spoilt cookie got status $status, so sign-in is not part of what is measured"
}

# rig_release BENCHMARK: leaves the broker running only if the next benchmark shares it.
rig_release() {
  local rest=" ${benchmarks[*]} "
  rest=${rest#*" $1 "}
  [[ -n $rest && $RIG_BENCHMARKS == *" ${rest%% *} "* ]] && return
  stop_all
  rig_clean_up
}

# The broker ends its apps, unless it was killed. The stream app then ends by itself. nginx removes this file at its end.
rig_clean_up() {
  local pid dir=$RIG_DIR
  RIG_DIR=
  [[ -n $dir ]] && pid=$(cat "$dir/page/pid" 2>/dev/null) || return 0
  if grep -qaF "$dir/page" "/proc/$pid/cmdline" 2>/dev/null; then kill "$pid"; fi
}
