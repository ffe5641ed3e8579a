package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.ShutdownHook;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The scripts that run before an instance is told to end. Both back ends run them with the one command made here.
 *
 * @param limit for all of them together
 */
public record ShutdownHooks(List<Hook> hooks, Duration limit) {
    public static final String APP_CONTAINER = "app";
    static final Duration LONGEST_LIMIT = Duration.ofMinutes(10);

    private static final Duration DEFAULT_LIMIT = Duration.ofSeconds(30);

    /** How long a container may show no sign of life is a third of the limit, within these bounds. */
    private static final long SHORTEST_PATIENCE_SECONDS = 5;

    private static final long LONGEST_PATIENCE_SECONDS = 30;

    /**
     * Takes the limit, the patience, a folder, its own container, and then a container and a script for each hook. The
     * end of another container's hook shows as a file in the folder. So does a count that each runner raises every
     * second: a container whose count stands still has crashed, and its hooks are passed over. Output is dropped, since
     * a runtime waits for whoever holds it open, and a hook may outlast the limit.
     */
    private static final String RUNNER = """
            limit=$1 patience=$2 marks=$3 self=$4
            shift 4
            pulse=
            if [ -n "$marks" ]; then
              (
                count=0
                while [ "$count" -le "$limit" ]; do
                  count=$((count + 1))
                  echo "$count" >"$marks/alive.$self"
                  sleep 1
                done
              ) >/dev/null 2>&1 &
              pulse=$!
            fi
            ended() {
              case $gone in *" $1 "*) return 1 ;; esac
              seen= still=0
              until [ -e "$marks/$number" ]; do
                count=
                read -r count <"$marks/alive.$1"
                [ "$count" = "$seen" ] || seen=$count still=0
                if [ "$still" -ge "$patience" ]; then
                  gone="$gone $1 "
                  return 1
                fi
                still=$((still + 1))
                sleep 1
              done
            }
            (
              number=0 failed=0 gone=
              while [ "$#" -gt 0 ]; do
                number=$((number + 1))
                if [ "$1" = "$self" ]; then
                  sh -c "$2" || failed=$number
                  [ -z "$marks" ] || true >"$marks/$number"
                else
                  ended "$1" || failed=$number
                fi
                shift 2
              done
              exit "$failed"
            ) >/dev/null 2>&1 &
            hooks=$!
            (sleep "$limit" && kill -KILL "$hooks") >/dev/null 2>&1 &
            timer=$!
            wait "$hooks" 2>/dev/null
            outcome=$?
            kill -KILL "$timer" $pulse 2>/dev/null
            case $outcome in
              0) exit 0 ;;
              137) echo "The shutdown hooks did not finish within ${limit}s." ;;
              *) echo "Shutdown hook $outcome failed." ;;
            esac
            exit 1
            """;

    /** A script for {@code sh}, and where it runs. */
    public record Hook(String container, String script) {}

    public static ShutdownHooks of(AppSpec spec) {
        List<Hook> hooks = Stream.ofNullable(spec.shutdownHooks)
                .flatMap(List::stream)
                .map(hook -> new Hook(containerOf(hook), requireNonNullElse(hook.command, "")))
                .filter(hook -> !hook.script().isBlank())
                .toList();
        return new ShutdownHooks(
                hooks,
                Optional.ofNullable(spec.shutdownTimeout)
                        .flatMap(Durations::parse)
                        .orElse(DEFAULT_LIMIT));
    }

    public static String containerOf(ShutdownHook hook) {
        return hook.container == null || hook.container.isEmpty() ? APP_CONTAINER : hook.container;
    }

    public boolean runIn(String container) {
        return hooks.stream().anyMatch(hook -> hook.container().equals(container));
    }

    /** Without the hooks of other containers. */
    public ShutdownHooks only(String container) {
        return new ShutdownHooks(
                hooks.stream()
                        .filter(hook -> hook.container().equals(container))
                        .toList(),
                limit);
    }

    /**
     * Runs the container's own hooks in their turn, and returns when all hooks are over or the limit is reached.
     *
     * @param marks a folder that the containers share; null if there is only one
     */
    public List<String> command(String container, @Nullable String marks) {
        long patience = Math.max(SHORTEST_PATIENCE_SECONDS, Math.min(limit.toSeconds() / 3, LONGEST_PATIENCE_SECONDS));
        return command(container, marks, Duration.ofSeconds(patience));
    }

    List<String> command(String container, @Nullable String marks, Duration patience) {
        return Stream.concat(
                        Stream.of(
                                "sh",
                                "-c",
                                RUNNER,
                                "hooks",
                                Long.toString(limit.toSeconds()),
                                Long.toString(patience.toSeconds()),
                                requireNonNullElse(marks, ""),
                                container),
                        hooks.stream()
                                .flatMap(hook -> Stream.of(
                                        hook.container(), hook.container().equals(container) ? hook.script() : "")))
                .toList();
    }
}
