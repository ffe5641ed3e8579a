package dev.podbroker.cli.client;

import static java.util.Objects.requireNonNull;

import dev.podbroker.logs.LogQuery;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "logs", description = "Prints what a session's app has written, or the log of its last run.")
public final class LogsCommand extends ClientCommand {
    @Mixin
    SessionName which = new SessionName();

    @Option(
            names = {"-f", "--follow"},
            description = "Goes on printing new lines until the run ends.")
    boolean follow;

    @Option(
            names = "--tail",
            paramLabel = "N",
            description = "How many of the last lines, up to " + LogQuery.MOST_LINES + ". Default: "
                    + LogQuery.USUAL_LINES + ".")
    int tail = LogQuery.USUAL_LINES;

    @Option(
            names = {"-c", "--container"},
            paramLabel = "NAME",
            description = "The container. Default: the app's own, or the one that failed.")
    @Nullable
    String container;

    /** Where a stream that was cut resumes. */
    private @Nullable String cursor;

    LogsCommand() {}

    @Override
    void run(Terminal terminal) {
        cursor = null;
        if (follow) {
            follow(terminal);
            return;
        }
        Api api = api();
        JsonNode log = api.having("lines", api.get(target()));
        if (json()) {
            terminal.json(log);
        } else {
            print(log, terminal);
            if (text(log, "source").equals("none")) {
                terminal.note(which + " has no log.");
            }
        }
    }

    private void follow(Terminal terminal) {
        try (Events events = new Events(api(), this::target, remarks(terminal))) {
            while (!terminal.closed()) {
                Events.Event event = requireNonNull(events.next(Deadline.never()));
                JsonNode data = event.data();
                if (event.type().equals("log")) {
                    if (json()) {
                        terminal.jsonLine(data);
                    } else {
                        print(data, terminal);
                    }
                    cursor = text(data, "cursor").isEmpty() ? cursor : text(data, "cursor");
                } else if (event.type().equals("end") && text(data, "reason").equals("Ended")) {
                    return;
                }
                // After any other end the stream is opened again, which either carries on or is refused with a status.
            }
        }
    }

    private void print(JsonNode log, Terminal terminal) {
        if (cursor != null && log.path("truncated").asBoolean(false)) {
            terminal.note("podbroker: some lines were left out here.");
        }
        log.path("lines").forEach(line -> terminal.print(line.asString("")));
    }

    private String target() {
        // On resuming, the cursor bounds what comes, and the tail must not cut it short.
        int lines = cursor == null ? tail : LogQuery.MOST_LINES;
        return which.target(
                "/logs",
                "tail",
                String.valueOf(lines),
                "container",
                container,
                "after",
                cursor,
                "follow",
                follow ? "true" : null);
    }
}
