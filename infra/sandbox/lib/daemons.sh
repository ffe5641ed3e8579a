# shellcheck shell=bash
# Starts the cluster's programs and notices when one stops.

# daemon NAME CMD...: the PID it records is the one seen inside the sandbox.
daemon() {
  local name=$1
  shift
  # Go's collector runs less often, which trades memory for the few cores that the cluster shares with its users.
  # shellcheck disable=SC2016 # expanded by the inner shell
  inside env GOGC=300 setsid --fork sh -c 'echo $$ >"$0"; exec "$@"' "$STATE/pids/$name" "$@" \
    </dev/null >"$STATE/log/$name.log" 2>&1
}

dead_daemons() {
  local file
  for file in "$STATE"/pids/*; do
    [[ ! -s $file || -d /proc/$INIT/root/proc/$(<"$file") ]] || basename "$file"
  done
}

wait_for() {
  local what=$1 deadline=$((SECONDS + 120))
  shift
  until "$@" >/dev/null 2>&1; do
    [[ -z $(dead_daemons) ]] || die "stopped while waiting for $what: $(dead_daemons | xargs)"
    ((SECONDS < deadline)) || die "timed out waiting for $what"
    sleep 0.3
  done
}
