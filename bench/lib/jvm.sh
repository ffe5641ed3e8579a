# shellcheck shell=bash
# The JVM of a broker's pod, for a process that runs outside one.

# pod_jvm_flags ROLE: the image's flags, and what a JVM makes of the chart's memory limit. Below 2 GB it takes the serial
# collector.
pod_jvm_flags() {
  local limit flags
  limit=$(sed -n "/^$1:/,/^[a-z]/s/.*limits: {memory: \([0-9]*[MG]\)i}.*/\1/p" "$CHECKOUT/infra/helm/pod-broker/values.yaml")
  flags=$(sed -n 's|.*<flag>\(-.*\)</flag>|\1|p' "$CHECKOUT/broker/pom.xml" | paste -sd' ')
  [[ -n $limit && -n $flags ]] || die "cannot find the $1's memory limit in the chart, or the image's JVM flags"
  [[ "$flags ${JAVA_OPTS:-}" == *-XX:+Use*GC* ]] || flags+=" -XX:+UseSerialGC"
  echo "-XX:MaxRAM=$limit $flags"
}
