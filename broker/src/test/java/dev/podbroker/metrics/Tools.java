package dev.podbroker.metrics;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.Samples;
import dev.podbroker.testing.ToolRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The chart's files for Prometheus and Grafana, and the program that checks them. */
final class Tools {
    static final Path CHART = Prerequisites.checkout().resolve("infra/helm/pod-broker");
    static final Path ALERTS = CHART.resolve("files/alerts.yaml");
    static final Path DASHBOARD = CHART.resolve("files/dashboard.json");

    private Tools() {}

    /** Insists that it succeeds, and returns its output. */
    static String promtool(String input, String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(Prerequisites.program("promtool").toString()));
        command.addAll(List.of(arguments));
        return ToolRun.run(command, Map.of(), input).orFail();
    }

    static JsonNode yaml(String text) {
        return Json.tree(Samples.yaml(text));
    }

    static List<String> alerts(String field) throws IOException {
        return yaml(Files.readString(ALERTS)).findValuesAsString(field);
    }

    static List<String> dashboardQueries() throws IOException {
        return Json.parse(Files.readString(DASHBOARD), JsonNode.class).findValuesAsString("expr");
    }
}
