# shellcheck shell=bash
# Starts and ends programs. Each has a name, a process group of its own, and its output in $WORK/NAME.log.

declare -A pids=()

# need PROGRAM PACKAGE
need() { command -v "$1" >/dev/null || die "$1 was not found; install $2"; }

# fail NAME MESSAGE
fail() {
  tail -n 20 "$WORK/$1.log" >&2
  if [[ $1 != broker && -n ${pids[broker]:-} ]]; then
    say "the broker's last lines:"
    tail -n 20 "$WORK/broker.log" >&2
  fi
  die "$2"
}

# start NAME COMMAND...: with aloud=true, its output goes to standard error instead.
start() {
  : >"$WORK/$1.log"
  if ${aloud:-false}; then
    setsid "${@:2}" >&2 </dev/null &
  else
    setsid "${@:2}" >>"$WORK/$1.log" 2>&1 </dev/null &
  fi
  pids[$1]=$!
}

# run NAME SECONDS COMMAND...: waits in the shell itself, so that a signal is handled at once.
run() {
  local status=0
  start "$1" timeout --kill-after 5 "$2" "${@:3}"
  wait "${pids[$1]}" || status=$?
  unset "pids[$1]"
  ((status != 124)) || fail "$1" "'$1' took more than $2 s"
  ((status == 0)) || fail "$1" "'$1' failed with status $status"
}

# await NAME CONDITION...
await() {
  local deadline=$((SECONDS + 90))
  until "${@:2}"; do
    kill -0 "${pids[$1]}" 2>/dev/null || fail "$1" "'$1' ended before it was ready"
    ((SECONDS < deadline)) || fail "$1" "'$1' was not ready after 90 s"
    sleep 0.1
  done
}

stop_all() {
  local pid deadline=$((SECONDS + 20))
  for pid in "${pids[@]}"; do kill -- "-$pid" 2>/dev/null || true; done
  for pid in "${pids[@]}"; do
    while kill -0 "$pid" 2>/dev/null && ((SECONDS < deadline)); do sleep 0.1; done
    kill -KILL -- "-$pid" 2>/dev/null || true
  done
  pids=()
}

# cpu_ticks PID: user and system time of all threads, ended ones included.
cpu_ticks() { sed 's/.*) //' "/proc/$1/stat" | awk '{ print $12 + $13 }'; }
