package dev.podbroker.metrics;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.StoreException;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.Scrape;
import dev.podbroker.testing.TestCa;
import dev.podbroker.work.Work;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The metrics of a whole broker, read over TLS. */
class ExportedMetricsTest {
    private static final int PORT = Prerequisites.freePort();
    private static final Pattern METRIC = Pattern.compile("((?:pod_broker|jvm|process)_\\w+)(?:\\{([^}]*)\\})?");
    private static final Pattern EQUALITY = Pattern.compile("\\w+=\"[^\"$]*\"");
    private static final Pattern GROUPING = Pattern.compile("by \\(([^)]*)\\)");
    private static final TestCa.Issued CERTIFICATE = TestCa.issue("localhost");

    @TempDir
    static Path folder;

    private static LocalBroker broker;
    private static HttpClient https;

    @BeforeAll
    static void start() throws IOException {
        Files.writeString(folder.resolve("tls.crt"), CERTIFICATE.chain());
        Files.writeString(folder.resolve("tls.key"), CERTIFICATE.key());
        https = HttpClient.newBuilder().sslContext(TestCa.client()).build();
        broker = new LocalBroker(
                folder, "--broker.auth=header", "--broker.metrics.port=" + PORT, "--broker.metrics.cert-dir=" + folder);
        broker.putApp("pooled", "container: {command: [sleep, '3600']}\nwarmPool: {size: 1}\n");
        await().atMost(Duration.ofMinutes(1)).until(() -> scrape().text().contains("pod_broker_pool_pods{"));
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void everyMetricAndLabelThatTheRulesAndTheDashboardNameIsExported() throws Exception {
        List<String> lines = scrape().text().lines().toList();
        List<String> queries = Stream.concat(Tools.alerts("expr").stream(), Tools.dashboardQueries().stream())
                .toList();
        assertThat(queries).hasSizeGreaterThan(30);

        for (String query : queries) {
            List<String> used = new ArrayList<>();
            for (Matcher metric = METRIC.matcher(query); metric.find(); ) {
                String name = metric.group(1);
                List<String> series = lines.stream()
                        .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
                        .toList();
                assertThat(series).as(name).isNotEmpty();
                for (Matcher label = EQUALITY.matcher(requireNonNullElse(metric.group(2), "")); label.find(); ) {
                    assertThat(String.join("\n", series)).contains(label.group());
                }
                used.addAll(series);
            }
            assertThat(used).as(query).isNotEmpty();
            for (Matcher grouping = GROUPING.matcher(query); grouping.find(); ) {
                Stream.of(grouping.group(1).split(", ", -1))
                        .filter(label -> !Set.of("namespace", "pod", "instance").contains(label))
                        .forEach(label ->
                                assertThat(String.join("\n", used)).as(query).contains(label + "=\""));
            }
        }
    }

    @Test
    void theyPassPrometheusOwnLinterAndAreAllDocumented() throws Exception {
        String text = scrape().text();

        Tools.promtool(
                text.lines().filter(line -> line.contains("pod_broker_")).collect(Collectors.joining("\n", "", "\n")),
                "check",
                "metrics");
        String page = Files.readString(Prerequisites.checkout().resolve("docs/operations.md"));
        assertThat(text.lines().filter(line -> line.startsWith("# TYPE pod_broker_")))
                .map(line -> line.split(" ", -1)[2].substring("pod_broker_".length()))
                .allSatisfy(name -> assertThat(page).contains("`" + name + "`"));
    }

    @Test
    void itTellsOfItsOwnStateAndCertificate() throws Exception {
        Scrape scrape = scrape();

        assertThat(scrape.series())
                .containsEntry("leader", 1.0)
                .containsEntry("ready{role='gateway'}", 1.0)
                .containsEntry("draining", 0.0);
        assertThat(scrape.above0("certificate_expiry").values()).containsExactly((double)
                CERTIFICATE.certificate().getNotAfter().toInstant().getEpochSecond());
        assertThat(scrape.above0("reconcile_duration_seconds_count{queue='pool'}"))
                .isNotEmpty();
    }

    @Test
    void neitherPortServesWhatTheOtherDoes() throws Exception {
        assertThat(send("GET", "/api/v1/apps").statusCode()).isEqualTo(404);
        assertThat(send("DELETE", "/metrics").statusCode()).isEqualTo(405);
        assertThatThrownBy(() -> new Client(PORT).get("/metrics")).isInstanceOf(UncheckedIOException.class);
        assertThat(broker.client().as("ada@example.com").get("/metrics").body()).doesNotContain("pod_broker_");
    }

    @Test
    void aPortInUseIsNamed() {
        assertThatThrownBy(() -> new MetricsPort(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), PORT), new Meters(), channel -> {}))
                .hasMessage("port " + PORT + " is in use; choose another with broker.metrics.port");
    }

    @Test
    void aFailedReconcileCountsAndALostRaceDoesNot() {
        Meters meters = new Meters();
        Iterator<RuntimeException> failures = List.<RuntimeException>of(
                        new StaleWriteException("web"), new StoreException("down", null))
                .iterator();
        try (Work work = new WorkMetrics(meters).open("app", 1, key -> {
            if (failures.hasNext()) {
                throw failures.next();
            }
            return Optional.empty();
        })) {
            work.add("web");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Scrape.of(meters)
                            .above0("reconcile_duration_seconds_count")
                            .containsValue(3.0));
        }

        assertThat(Scrape.of(meters).series()).containsEntry("reconcile_errors_total{queue='app'}", 1.0);
    }

    private static Scrape scrape() throws IOException, InterruptedException {
        return new Scrape(send("GET", "/metrics").body());
    }

    private static HttpResponse<String> send(String method, String path) throws IOException, InterruptedException {
        return https.send(
                HttpRequest.newBuilder(URI.create("https://localhost:" + PORT + path))
                        .method(method, HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
