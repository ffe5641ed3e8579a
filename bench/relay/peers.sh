# shellcheck shell=bash disable=SC2154,SC2034 # shares its variables with bench/run and the files beside it
# The proxies that the relay is held against.

PROXIES=(broker nginx chp)
declare -A proxy_pids=() proxy_ports=()

peers_needs() {
  rig_needs
  need nginx nginx
  need pgrep procps
  need configurable-http-proxy "it from conda-forge or npm, and put it on PATH"
}

peer_has_worker() { proxy_pids[nginx]=$(pgrep -P "${pids[nginx]}" -f 'nginx: worker'); }

peer_listens() { [[ -n $(ss -Htln "sport = :${proxy_ports[$1]}") ]]; }

# peers_start requests|streams APP_PORT plain|tls: sets proxy_pids and proxy_ports, the broker's too.
peers_start() {
  local dir tls=() chp_tls=()
  if [[ $3 == tls ]]; then
    tls=("$RIG_DIR/tls.crt" "$RIG_DIR/tls.key")
    chp_tls=(--ssl-cert "${tls[0]}" --ssl-key "${tls[1]}" --ssl-protocol TLS)
  fi
  dir=$(mktemp -d -p "$RIG_DIR")
  proxy_ports=([broker]=$broker_port [nginx]=$(rig_free_port) [chp]=$(rig_free_port))
  start nginx "$HERE/relay/nginx" "$1" "$dir" "${proxy_ports[nginx]}" "$2" "${tls[@]}"
  start chp env "CONFIGPROXY_AUTH_TOKEN=$(openssl rand -hex 16)" configurable-http-proxy --log-level warn \
    --ip 127.0.0.1 --port "${proxy_ports[chp]}" --api-ip 127.0.0.1 --api-port "$(rig_free_port)" \
    --default-target "http://127.0.0.1:$2" "${chp_tls[@]}"
  proxy_pids=([broker]=${pids[broker]} [chp]=${pids[chp]})
  await nginx peer_has_worker
  await chp peer_listens chp
}

peers_stop() {
  local peer
  for peer in nginx chp; do
    kill -- "-${pids[$peer]}"
    wait "${pids[$peer]}" || true
    unset "pids[$peer]"
  done
}

# peers_rows MEASURE DECIMALS SAMPLES NGINX_TARGET CHP_TARGET: each proxy's samples are in the file SAMPLES.PROXY.
peers_rows() {
  add_row "$1" "$2" "$3.broker" nginx "$3.nginx" "$4"
  add_row "$1" "$2" "$3.broker" configurable-http-proxy "$3.chp" "$5"
}

peers_versions() {
  echo "$(nginx -v 2>&1 | sed 's/.*: //'), configurable-http-proxy $(configurable-http-proxy --version)"
}
