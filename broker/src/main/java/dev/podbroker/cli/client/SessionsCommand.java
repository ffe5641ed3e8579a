package dev.podbroker.cli.client;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

@Command(name = "sessions", description = "Lists your sessions.")
public final class SessionsCommand extends ClientCommand {
    SessionsCommand() {}

    @Override
    void run(Terminal terminal) {
        Api api = api();
        JsonNode reply = api.having("items", api.get("sessions"));
        if (json()) {
            terminal.json(reply);
            return;
        }
        if (reply.path("items").isEmpty()) {
            terminal.note("You have no sessions. Start one: podbroker launch APP");
            return;
        }
        List<List<String>> rows =
                new ArrayList<>(List.of(List.of("APP", "NAME", "PHASE", "REASON", "TIER", "STOPS", "URL")));
        for (JsonNode session : reply.path("items")) {
            rows.add(Stream.of("app", "name", "phase", "reason", "nodeTier", "stopsAt", "url")
                    .map(field -> text(session, field))
                    .toList());
        }
        terminal.table(rows);
    }
}
