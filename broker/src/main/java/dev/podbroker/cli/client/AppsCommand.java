package dev.podbroker.cli.client;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

@Command(name = "apps", description = "Lists the apps that you may launch, with their tiers and params.")
public final class AppsCommand extends ClientCommand {
    AppsCommand() {}

    @Override
    void run(Terminal terminal) {
        Api api = api();
        JsonNode reply = api.having("items", api.get("apps"));
        if (json()) {
            terminal.json(reply);
            return;
        }
        if (reply.path("items").isEmpty()) {
            terminal.note("There is no app that you may launch.");
            return;
        }
        List<List<String>> rows = new ArrayList<>(List.of(List.of("APP", "TITLE", "STATUS", "TIERS", "PARAMS")));
        for (JsonNode app : reply.path("items")) {
            rows.add(List.of(
                    text(app, "name"),
                    text(app, "displayName"),
                    app.path("ready").asBoolean(false) ? "Ready" : text(app, "reason"),
                    joined(app.path("nodeTiers"), tier -> text(tier, "name")),
                    joined(app.path("params"), param -> text(param, "name") + "=" + text(param, "default"))));
        }
        terminal.table(rows);
    }

    private static String joined(JsonNode list, Function<JsonNode, String> word) {
        return list.valueStream().map(word).collect(Collectors.joining(","));
    }
}
