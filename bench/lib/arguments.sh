# shellcheck shell=bash
# The command line. Each file in measures/ declares its benchmarks and their options.

offered=()
benchmarks=()
help=()
declare -A trial_values=()

# offer NAME HELP: NAME_needs checks the machine, NAME_measure adds rows, and any *_clean_up runs at the end.
offer() {
  offered+=("$1")
  help+=("$(printf '%-23s %s' "$1" "$2")")
}

# option NAME DEFAULT TRIAL_VALUE HELP: a number, kept in the variable NAME with _ for -.
option() {
  printf -v "${1//-/_}" %s "$2"
  trial_values[$1]=$3
  help+=("$(printf '  %-21s %s (%s)' "--$1 N" "$4" "$2")")
}

usage() {
  printf '%s\n' "Usage: bench/run [BENCHMARK...] [OPTION...]     all by default" \
    "  --trial               short settings that show only that it works; later options override them" \
    "${help[@]}" \
    "PODBROKER_JAR names a jar to run in place of ./podbroker. JAVA_HOME and JAVA_OPTS apply to either."
}

parse_arguments() {
  local name
  while (($#)); do
    name=${1#--}
    if [[ $1 == -h || $1 == --help ]]; then
      usage
      exit
    elif [[ $1 == --trial ]]; then
      for name in "${!trial_values[@]}"; do printf -v "${name//-/_}" %s "${trial_values[$name]}"; done
      note "**A trial: too short for its figures to mean anything.**"
    elif [[ $1 == --?* && -n ${trial_values[$name]:-} ]]; then
      [[ ${2:-} =~ ^[1-9][0-9]{0,4}$ ]] || die "$1 takes a number from 1 to 99999, not '${2:-}'"
      printf -v "${name//-/_}" %s "$2"
      shift
    elif [[ $1 != *" "* && " ${offered[*]} " == *" $1 "* ]]; then
      [[ " ${benchmarks[*]} " == *" $1 "* ]] || benchmarks+=("$1")
    else
      die "unknown argument '$1'; see bench/run --help"
    fi
    shift
  done
  ((${#benchmarks[@]})) || benchmarks=("${offered[@]}")
}
