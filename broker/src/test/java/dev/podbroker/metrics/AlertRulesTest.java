package dev.podbroker.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.ToolRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class AlertRulesTest {
    private static final Path CASES = Prerequisites.checkout().resolve("broker/src/test/resources/alerts/cases.yaml");

    @Test
    void eachAlertFiresOnItsFaultAndOnNothingElse() throws Exception {
        Tools.promtool("", "check", "rules", Tools.ALERTS.toString());
        Tools.promtool("", "test", "rules", CASES.toString());

        for (String alert : Tools.alerts("alert")) {
            assertThat(CASES).content().contains(alert);
            assertThat(Prerequisites.checkout().resolve("docs/operations.md"))
                    .content()
                    .contains("`" + alert + "`");
        }
    }

    @Test
    void theDashboardsQueriesAreWellFormed(@TempDir Path folder) throws Exception {
        List<Map<String, String>> rules = new ArrayList<>();
        for (String query : Tools.dashboardQueries()) {
            rules.add(Map.of("record", "query_" + rules.size(), "expr", query.replace("$__rate_interval", "5m")));
        }
        Path file = Files.writeString(
                folder.resolve("rules.yaml"),
                Json.text(Map.of("groups", List.of(Map.of("name", "dashboard", "rules", rules)))));

        assertThat(Tools.promtool("", "check", "rules", file.toString())).contains(rules.size() + " rules found");
    }

    @Test
    void theChartShipsBothFilesUnchangedAndScrapesByTls() throws Exception {
        String rendered = ToolRun.template(
                        "--namespace=apps",
                        "--kube-version=1.34.0",
                        "--show-only=templates/metrics.yaml",
                        "--set=metrics.tls=true,metrics.podMonitor.enabled=true,metrics.rules.enabled=true",
                        "--set=metrics.dashboard.enabled=true,metrics.rules.labels.release=watcher")
                .orFail();
        Map<String, JsonNode> objects = Stream.of(rendered.split("(?m)^---\n", -1))
                .filter(text -> text.contains("kind:"))
                .map(Tools::yaml)
                .collect(Collectors.toMap(
                        object -> object.path("kind").asString() + " "
                                + object.at("/metadata/name").asString(),
                        object -> object));

        assertThat(objects.get("PrometheusRule pod-broker").path("spec"))
                .isEqualTo(Tools.yaml(Files.readString(Tools.ALERTS)));
        assertThat(objects.get("PrometheusRule pod-broker")
                        .at("/metadata/labels/release")
                        .asString())
                .isEqualTo("watcher");
        assertThat(objects.get("ConfigMap pod-broker-dashboard")
                        .at("/data/pod-broker.json")
                        .asString())
                .isEqualToIgnoringWhitespace(Files.readString(Tools.DASHBOARD));
        JsonNode tls = objects.get("PodMonitor pod-broker").at("/spec/podMetricsEndpoints/0/tlsConfig");
        assertThat(tls.path("serverName").asString()).isEqualTo("pod-broker-metrics.apps.svc");
        assertThat(objects)
                .containsKeys(
                        "Service pod-broker-metrics",
                        "ConfigMap " + tls.at("/ca/configMap/name").asString());
    }
}
