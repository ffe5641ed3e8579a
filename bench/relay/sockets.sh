# shellcheck shell=bash disable=SC2154 # set by bench/run and rig.sh

offer sockets "a gateway's memory with many WebSockets open"
option sockets 5000 200 "how many"
option hold-seconds 10 2 "how long all stay open, without TLS and then with it"

# Within the limits on one user, one address and one session.
SOCKETS_PER_USER=500

sockets_needs() {
  rig_needs
  local most wanted=$((2 * sockets + 1000))
  most=$(ulimit -Hn)
  [[ $most == unlimited ]] || ((most >= wanted)) || die "$sockets sockets need $wanted descriptors; ulimit -Hn is $most"
}

sockets_measure() {
  local user transport kind users=$(((sockets + SOCKETS_PER_USER - 1) / SOCKETS_PER_USER))
  rig_start
  say "sockets: launching the sessions of $users users"
  for ((user = 1; user <= users; user++)); do
    rig_enter stream "user$user@example.com"
    echo "$session_host $session_cookie" >>"$RIG_DIR/sessions"
  done
  for transport in plain tls; do
    kind="$sockets open WebSockets"
    [[ $transport == plain ]] || kind+=", TLS"
    say "sockets: $kind"
    aloud=true run crowd $((60 + hold_seconds + sockets / 20)) "$JAVA" -XX:+UseSerialGC -cp "$RIG_DIR/classes" \
      relay.Crowd "$transport" "$RIG_DIR/tls.crt" "$RIG_DIR/sessions" "$sockets" "$hold_seconds" "$RIG_DIR/crowd" \
      "broker:${pids[broker]}:$broker_port"
    add_figure "$kind: most resident, MB" 0 "$RIG_DIR/crowd.resident" "under 512"
    add_figure "$kind: dropped" 0 "$RIG_DIR/crowd.dropped" "at most 0"
  done
  note "Sockets: of $users users, held for $hold_seconds s."
  rig_release sockets
}
