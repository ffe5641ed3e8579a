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

    /**
     * Takes the limit, a folder and the hooks. An empty hook is another container's, whose end shows as a file in the
     * folder. Output is dropped, since a runtime waits for whoever holds it open, and a hook may outlast the limit.
     */
    private static final String RUNNER = """
            limit=$1 marks=$2
            shift 2
            (
              number=0 failed=0
              for hook do
                number=$((number + 1))
                if [ -n "$hook" ]; then
                  sh -c "$hook" || failed=$number
                  [ -z "$marks" ] || true >"$marks/$number"
                else
                  until [ -e "$marks/$number" ]; do sleep 1; done
                fi
              done
              exit "$failed"
            ) >/dev/null 2>&1 &
            hooks=$!
            (sleep "$limit" && kill -KILL "$hooks") >/dev/null 2>&1 &
            timer=$!
            wait "$hooks" 2>/dev/null
            outcome=$?
            kill -KILL "$timer" 2>/dev/null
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
        return Stream.concat(
                        Stream.of(
                                "sh",
                                "-c",
                                RUNNER,
                                "hooks",
                                Long.toString(limit.toSeconds()),
                                requireNonNullElse(marks, "")),
                        hooks.stream().map(hook -> hook.container().equals(container) ? hook.script() : ""))
                .toList();
    }
}
