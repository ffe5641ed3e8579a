# shellcheck shell=bash
# Gathers the report, which is printed only when every measurement has succeeded.

rows=()
notes=()
rows_told=0
notes_told=0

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

median() { quartiles "$1" | cut -d' ' -f3; }

# cell DECIMALS FILE
cell() {
  quartiles "$2" | LC_ALL=C awk -v f="%.$1f" '
    $1 == $5 { printf "**" f "**", $3 }
    $1 != $5 { printf "**" f "** (" f " to " f "; " f " to " f ")", $3, $2, $4, $1, $5 }'
}

# judge VALUE TARGET: prints the last two cells. A target is "at most N", "at least N", "under N" or "none".
judge() {
  LC_ALL=C awk -v value="$1" -v target="$2" 'BEGIN {
    if (target == "none") { printf "none | "; exit }
    bound = target
    gsub(/^[a-z ]+|,/, "", bound)
    met = target ~ /^at most/ ? value + 0 <= bound + 0 : target ~ /^at least/ ? value + 0 >= bound + 0 : value + 0 < bound + 0
    printf "%s | %s", target, met ? "met" : "missed"
  }'
}

# add_row MEASURE DECIMALS BROKER_FILE PEER PEER_FILE TARGET: a target with a unit is for the median, else for the ratio.
add_row() {
  [[ -s $3 && -s $5 ]] || die "no samples for: $1"
  local ours ratio judged
  ours=$(median "$3")
  ratio=$(LC_ALL=C awk "BEGIN { print $ours / $(median "$5") }")
  if [[ $6 =~ [0-9]$ ]]; then judged=$ratio; else judged=$ours; fi
  rows+=("| $1 | $(cell "$2" "$3") | $4: $(cell "$2" "$5") | $(LC_ALL=C printf %.2f "$ratio") | $(judge "$judged" "$6") |")
}

# add_figure MEASURE DECIMALS FILE TARGET: for what has no peer. The target is for the median.
add_figure() {
  [[ -s $3 ]] || die "no samples for: $1"
  rows+=("| $1 | $(cell "$2" "$3") | | | $(judge "$(median "$3")" "$4") |")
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

# So that a benchmark that fails does not take the results of those before it along.
tell_progress() {
  printf '%s\n' "${rows[@]:rows_told}" "${notes[@]:notes_told}" >&2
  rows_told=${#rows[@]}
  notes_told=${#notes[@]}
}

print_report() {
  echo "| Measure | Pod Broker | Peer | Ratio | Target | Result |"
  echo "|---|---|---|---|---|---|"
  printf '%s\n' "${rows[@]}" "" "Cells show the **median** (middle half; whole range). The ratio is of the medians." ""
  printf '%s\n' "${notes[@]}"
}
