# shellcheck shell=bash
# Messages for the person at the terminal. They go to stderr, as stdout belongs to the programs run.

say() { echo "${PROGRAM:-kube-sandbox}: $*" >&2; }

die() {
  say "$*"
  exit 1
}
