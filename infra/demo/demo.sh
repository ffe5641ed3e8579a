# shellcheck shell=bash
# The demo, on any cluster: the chart, the desktop app and a sign-in link. A script that sources it defines
#   prepare_images   builds the broker's image and localhost/desktop:1, and sets broker_tag
#   make_cluster     and unmake_cluster, which leaves alone one that was there before
#   load_images
#   in_cluster       runs kubectl or helm against it
#   reach_port       leads 127.0.0.1:$port of this machine to that of in_cluster, if they differ
# and calls run_demo.

PROGRAM=demo
CHECKOUT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
NAMESPACE="pod-broker-system"
USAGE="usage: demo [--port N]   (default 8080)"

# shellcheck source=SCRIPTDIR/../sandbox/lib/messages.sh
source "$CHECKOUT/infra/sandbox/lib/messages.sh"

port=8080
broker_tag=
scratch=
process_groups=()

parse_arguments() {
  case $#:${1:-} in
    0:) ;;
    1:-h | 1:--help) echo "$USAGE"; exit ;;
    2:--port) port=$2 ;;
    *) die "$USAGE" ;;
  esac
  [[ $port =~ ^[1-9][0-9]{0,4}$ && $port -le 65535 ]] || die "'$port' is not a port from 1 to 65535"
  if port_answers; then die "port $port is in use; choose another with --port"; fi
}

port_answers() { (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; }

require_programs() {
  local program
  for program; do command -v "$program" >/dev/null || die "$program is needed, and is not on PATH"; done
}

# Apart from the tests' build, so that neither disturbs the other.
build_broker() {
  say "building the broker's image; the first time takes a few minutes"
  mvn -B -Dquick -Dmaven.test.skip -Dbuild.folder=target/demo "$@" >"$scratch/build.log" 2>&1 </dev/null && return
  tail -n 40 "$scratch/build.log" >&2
  die "the build failed"
}

# Each gets a process group of its own, so that its children can be ended with it.
start() {
  set -m
  "$@" </dev/null &
  set +m
  process_groups+=($!)
}

deploy() {
  say "installing the chart"
  # The tag stays the same from build to build, so the label is what replaces pods of an earlier run.
  in_cluster helm upgrade --install pod-broker infra/helm/pod-broker --namespace "$NAMESPACE" --create-namespace \
    --values infra/demo/values.yaml --set "url=http://localhost:$port" \
    --set-string "image.tag=$broker_tag,podLabels.demo-run=$$" --wait --timeout 10m >/dev/null
  in_cluster kubectl apply --namespace "$NAMESPACE" -f apps/desktop/app.yaml >&2
}

announce_link() {
  local pod link deadline=$((SECONDS + 60))
  pod=$(in_cluster kubectl get pods --namespace "$NAMESPACE" --output name \
    --selector "app.kubernetes.io/component=gateway,demo-run=$$")
  start in_cluster kubectl port-forward --namespace "$NAMESPACE" --address 127.0.0.1 "$pod" "$port:8080" \
    >"$scratch/forward.log" 2>&1
  reach_port
  until grep -qs ^Forwarding "$scratch/forward.log" && port_answers &&
    link=$(in_cluster kubectl logs --namespace "$NAMESPACE" "$pod" | grep -o 'http[^ "]*token=[0-9a-f]*'); do
    ((SECONDS < deadline)) || die "the broker cannot be reached: $(cat "$scratch/forward.log")"
    sleep 0.2
  done
  printf '\nOpen this link and click the desktop. Ctrl-C ends the demo.\n\n  %s\n\n' "$link"
}

# shellcheck disable=SC2317 # called by the trap
clean_up() {
  trap '' HUP INT TERM PIPE
  local group
  for group in ${process_groups[@]+"${process_groups[@]}"}; do kill -- "-$group" 2>/dev/null || true; done
  unmake_cluster
  rm -rf "$scratch"
}

run_demo() {
  parse_arguments "$@"
  cd "$CHECKOUT" || exit
  scratch=$(mktemp -d)
  trap clean_up EXIT
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 143' TERM

  prepare_images
  make_cluster
  load_images
  deploy
  announce_link
  wait "${process_groups[0]}" || true
  die "the way to the broker has closed: $(tail -n 1 "$scratch/forward.log")"
}
