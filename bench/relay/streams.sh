# shellcheck shell=bash disable=SC2154 # set by bench/run, rig.sh and peers.sh

offer streams "CPU per GB of WebSocket, beside the same two"
option stream-rounds 5 1 "rounds of 2 s for each proxy and kind of stream"
option stream-warm 15 1 "seconds of each kind through the broker beforehand"

streams_needs() { peers_needs; }

# streams_compare KIB plain|tls TARGET
streams_compare() {
  local proxy measured=() samples=$RIG_DIR/streams-$1-$2 kind="$1 KiB frames"
  [[ $2 == plain ]] || kind+=", TLS"
  say "streams: $kind"
  peers_start streams "$(<"$RIG_DIR/data/homes/${session_host%%.*}/port")" "$2"
  for proxy in "${PROXIES[@]}"; do measured+=("$proxy:${proxy_pids[$proxy]}:${proxy_ports[$proxy]}"); done
  aloud=true run throughput $((60 + 2 * stream_warm + 10 * stream_rounds)) \
    "$JAVA" -XX:+UseSerialGC -cp "$RIG_DIR/classes" relay.Throughput "$2" "$RIG_DIR/tls.crt" \
    "$session_host" "$session_cookie" $(($1 * 1024)) "$stream_warm" "$stream_rounds" "$samples" "${measured[@]}"
  peers_stop
  peers_rows "Relay CPU per GB of WebSocket, $kind, s" 2 "$samples" "$3" none
}

streams_measure() {
  rig_start
  rig_enter stream "$RIG_USER"
  streams_compare 64 plain "at most 1.15"
  streams_compare 1 plain none
  streams_compare 64 tls none
  note "Streams: $stream_rounds rounds of 2 s each after $stream_warm s of warm-up; $(peers_versions)."
  rig_release streams
}
