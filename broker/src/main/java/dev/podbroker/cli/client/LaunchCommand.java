package dev.podbroker.cli.client;

import dev.podbroker.store.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "launch", description = "Starts or wakes a session, shows its progress, and prints its address.")
public final class LaunchCommand extends ClientCommand {
    private static final Set<String> UNDER_WAY = Set.of("Queued", "Starting");

    @Mixin
    SessionName which = new SessionName();

    @Mixin
    Waiting waiting = new Waiting();

    @Option(names = "--tier", paramLabel = "TIER", description = "The node tier. Default: the last one chosen.")
    @Nullable
    String tier;

    @Option(names = "--tag", paramLabel = "TAG", description = "The image's tag. Default: the last one chosen.")
    @Nullable
    String tag;

    @Option(
            names = {"-p", "--param"},
            paramLabel = "NAME=VALUE",
            description = "One of the app's params. May be repeated.")
    Map<String, String> params = new LinkedHashMap<>();

    @Option(names = "--open", description = "Then opens it in the browser.")
    boolean open;

    LaunchCommand() {}

    @Override
    void run(Terminal terminal) {
        Deadline deadline = waiting.deadline();
        String target = which.target("");
        Api api = api();
        ObjectNode options = options();
        boolean tooLate = !options.isEmpty() && text(api.get(target), "phase").equals("Running");
        JsonNode accepted = api.send("PUT", target, options);
        if (tooLate && !json()) {
            terminal.note(which + " is running already. The options apply at its next start.");
        }
        Waiting.Goal goal =
                new Waiting.Goal("Running", UNDER_WAY, "The start goes on. To cancel it: " + which.command("stop"));
        Consumer<String> remarks = remarks(terminal);
        JsonNode session = waiting.until(goal, api, which, accepted, deadline, new Progress(remarks), remarks);
        String phase = text(session, "phase");
        if (json()) {
            terminal.json(session);
        }
        if (UNDER_WAY.contains(phase) && !waiting.noWait) {
            throw waiting.ranOut(which, session);
        }
        if (!UNDER_WAY.contains(phase) && !phase.equals("Running")) {
            String reason = text(session, "reason");
            throw new ClientException(
                    Exit.FAILED,
                    reason.isEmpty() ? phase : reason,
                    which + " did not start. " + standing(session)
                            + (phase.equals("Failed") ? "\nIts log: " + which.command("logs") : ""));
        }
        if (!json()) {
            terminal.note(which + " is " + phase + ".");
            terminal.print(text(session, "url"));
        }
        if (open) {
            Browser.open(text(session, "url"), shell());
        }
    }

    private ObjectNode options() {
        ObjectNode options = Json.object();
        if (tier != null) {
            options.put("nodeTier", tier);
        }
        if (tag != null) {
            options.put("imageTag", tag);
        }
        params.forEach((name, value) -> options.withObjectProperty("params").put(name, value));
        return options;
    }

    private static String standing(JsonNode session) {
        String reason = text(session, "reason");
        String message = text(session, "message");
        return text(session, "phase")
                + (reason.isEmpty() ? "" : " (" + reason + ")")
                + (message.isEmpty() ? "" : ": " + message);
    }

    /** A line for each step, which reads the same in a terminal and in a job's log. */
    private static final class Progress implements Consumer<JsonNode> {
        private final Consumer<String> remarks;
        private final long began = System.nanoTime();
        private String last = "";

        Progress(Consumer<String> remarks) {
            this.remarks = remarks;
        }

        @Override
        public void accept(JsonNode session) {
            String step = standing(session);
            if (!step.equals(last)) {
                remarks.accept(String.format("%4ds  %s", (System.nanoTime() - began) / 1_000_000_000, step));
            }
            last = step;
        }
    }
}
