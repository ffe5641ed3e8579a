package dev.podbroker.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.Samples;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The chart's files for Prometheus and Grafana, and the programs that check them. */
final class Tools {
    static final Path CHART = Prerequisites.checkout().resolve("infra/helm/pod-broker");
    static final Path ALERTS = CHART.resolve("files/alerts.yaml");
    static final Path DASHBOARD = CHART.resolve("files/dashboard.json");

    private Tools() {}

    /** Insists that it succeeds, and returns its output. */
    static String run(String input, String program, String... arguments) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(Prerequisites.program(program).toString()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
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
