# shellcheck shell=bash
# Gathers the report, which is printed only when every measurement has succeeded.

rows=()
notes=()

# quartiles FILE: of one number a line, prints least, first quartile, median, third quartile and greatest.
quartiles() {
  LC_ALL=C sort -g "$1" | LC_ALL=C awk '
    function at(share,  place, below) {
      place = 1 + share * (NR - 1)
      below = int(place)
      return value[below] + (place - below) * (value[below + 1] - value[below])
    }
    { value[NR] = $1 }
    END { if (NR == 0) exit 1; print at(0), at(0.25), at(0.5), at(0.75), at(1) }'
}

# add_row MEASURE DECIMALS BROKER_FILE PEER PEER_FILE TARGET: a target with a unit is for the median, else for the ratio.
add_row() {
  local ours theirs row
  ours=$(quartiles "$3") || die "no samples for: $1"
  theirs=$(quartiles "$5") || die "no samples for: $4"
  row=$(LC_ALL=C awk -v measure="$1" -v f="%.$2f" -v peer="$4" -v target="$6" '
    function cell(i) {
      return sprintf("**" f "** (" f " to " f "; " f " to " f ")", $(i + 2), $(i + 1), $(i + 3), $i, $(i + 4))
    }
    {
      printf "| %s | %s | %s: %s | %.2f | at most %s | %s |\n",
        measure, cell(1), peer, cell(6), $3 / $8, target, ((target ~ / / ? $3 : $3 / $8) <= target + 0 ? "met" : "missed")
    }' <<<"$ours $theirs")
  rows+=("$row")
}

note() { notes+=("- $*"); }

note_machine() {
  local cpu memory source
  cpu=$(sed -n 's/^model name[^:]*: //p;T;q' /proc/cpuinfo)
  memory=$(awk '/^MemTotal/ { printf "%.0f", $2 / 1048576 }' /proc/meminfo)
  note "Machine: $(nproc) cores (${cpu:-unknown model}), $memory GiB, $(uname -srm);" \
    "load average $(cut -d' ' -f1 /proc/loadavg) at the start, on $(date -u +%F)."
  if [[ -n ${PODBROKER_JAR:-} ]]; then
    source="a given jar"
  else
    source="commit $(git -C "$CHECKOUT" describe --always --dirty 2>/dev/null || echo unknown)"
  fi
  note "Broker: $(tail -n 1 "$WORK/version.log"), from $source," \
    "on $("$JAVA" --version | sed -n 1p)${JAVA_OPTS:+ with $JAVA_OPTS}."
}

print_report() {
  echo "| Measure | Pod Broker | Peer | Ratio | Target | Result |"
  echo "|---|---|---|---|---|---|"
  printf '%s\n' "${rows[@]}" "" "Cells show the **median** (middle half; whole range). The ratio is of the medians." ""
  printf '%s\n' "${notes[@]}"
}
