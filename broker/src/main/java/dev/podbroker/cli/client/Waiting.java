package dev.podbroker.cli.client;

import static dev.podbroker.cli.client.ClientCommand.text;

import dev.podbroker.catalog.Durations;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** How {@code launch} and {@code stop} follow a session until it is what was asked for. */
final class Waiting {
    /** The stream may come from another gateway than the one that took the wish, and whose cache is a moment behind. */
    private static final Duration LAG = Duration.ofSeconds(2);

    @Option(names = "--no-wait", description = "Returns as soon as the broker has taken the request.")
    boolean noWait;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "The longest wait, such as 90s or 1h, where 0 is no limit. Default: 15m.")
    String timeout = "15m";

    /** To be asked before anything is changed, since it also checks the option. */
    Deadline deadline() {
        Duration time = Durations.parse(timeout)
                .orElseThrow(
                        () -> ClientException.usage("--timeout is a time such as 90s or 1h, not '" + timeout + "'."));
        return time.isZero() ? Deadline.never() : Deadline.in(time);
    }

    /**
     * What is waited for.
     *
     * @param phases those on the way to it
     * @param interrupted what the user is told on Ctrl-C
     */
    record Goal(String phase, Set<String> phases, String interrupted) {}

    /** The session once it has left the goal's phases, or as it is at the deadline. */
    JsonNode until(
            Goal goal,
            Api api,
            SessionName which,
            JsonNode start,
            Deadline deadline,
            Consumer<JsonNode> seen,
            Consumer<String> remarks) {
        JsonNode session = api.having("phase", start);
        try (LastWords last = new LastWords(() -> remarks.accept(goal.interrupted()));
                Events events = new Events(
                        api, () -> which.target("/events"), remark -> last.unlessSaid(() -> remarks.accept(remark)))) {
            while (!noWait && goal.phases().contains(text(session, "phase"))) {
                JsonNode shown = session;
                last.unlessSaid(() -> seen.accept(shown));
                Events.Event event = events.next(deadline);
                if (event == null) {
                    break;
                }
                session = api.having("phase", event.data());
                String phase = text(session, "phase");
                if (event.first()
                        && !phase.equals(goal.phase())
                        && !goal.phases().contains(phase)) {
                    Events.Event correction = events.next(deadline.orWithin(LAG));
                    session = correction == null ? session : correction.data();
                }
            }
        }
        return session;
    }

    ClientException ranOut(SessionName which, JsonNode session) {
        return new ClientException(
                Exit.TIMED_OUT,
                "TimedOut",
                which + " is still " + text(session, "phase") + " after " + timeout + ", and goes on.");
    }
}
