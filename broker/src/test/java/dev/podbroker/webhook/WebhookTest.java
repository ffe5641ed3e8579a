package dev.podbroker.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podbroker.certs.CertificateSource;
import dev.podbroker.certs.Certificates;
import dev.podbroker.certs.TlsProfile;
import dev.podbroker.cli.ValidateCommand;
import dev.podbroker.kubernetes.ClusterFindings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.LocalBroker;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.TestCa;
import dev.podbroker.testing.TestCa.Issued;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class WebhookTest {
    private static final String SOUND = "{defaultRepo: example.com/app, container: {port: 80}}";
    private static final String FAULTY = "{defaultRepo: example.com/app, container: {port: 80}, maxAge: soon}";

    private static WebhookPort port;
    private static HttpClient client;

    @BeforeAll
    static void listen() throws IOException {
        Issued issued = TestCa.issue("localhost");
        var source = new CertificateSource("the test", () -> new CertificateSource.Pem(issued.chain(), issued.key()));
        port = new WebhookPort(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                Certificates.awaiting(source, () -> TlsProfile.INTERMEDIATE, Clock.systemUTC()),
                new AppReview(ClusterFindings::of));
        client = HttpClient.newBuilder().sslContext(TestCa.client()).build();
    }

    @AfterAll
    static void close() {
        port.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                FAULTY,
                "{container: {}, defaultTier: big, authorizedUsers: ['a(']}",
                "{defaultRepo: a, container: {port: 80}, podTemplate: {spec: {hostnam: x, priority: '1'}}}",
                "{defaultRepo: a, container: {port: 80}, provides: {secrets: [pod-broker-ca]}, authorizedGroups: []}",
                "{defaultRepo: a, container: {port: 80}, maxAge: \"\\u200b1h\\n\"}",
                "{container: {command: [serve]}}"
            })
    void itSaysWhatValidateSays(String spec, @TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("app.yaml"), yaml(spec));
        StringWriter printed = new StringWriter();
        int exit = new CommandLine(new ValidateCommand())
                .setOut(new PrintWriter(Writer.nullWriter()))
                .setErr(new PrintWriter(printed))
                .execute(file.toString());

        JsonNode response = review(app(spec), null);

        Stream<String> errors =
                response.at("/status/message").asString("").strip().lines();
        Stream<String> warnings = response.path("warnings")
                .valueStream()
                .map(each -> each.asString().replaceFirst(": ", ": warning: "));
        assertThat(response.path("allowed").asBoolean()).isEqualTo(exit == 0);
        assertThat(Stream.concat(errors, warnings))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(
                        printed.toString().replace(file + ":1", "notes").lines().toList());
    }

    @Test
    void whatAnAppNamesNeedNotExistYet() throws Exception {
        JsonNode response = review(
                app("{defaultRepo: a, container: {port: 80}, authorization: {configMapRef: {name: later}},"
                        + " provides: {secrets: [later], configMaps: [later]}, home: {storageClassName: later}}"),
                null);

        assertThat(response).isEqualTo(Json.tree(Map.of("uid", "1", "allowed", true)));
    }

    @Test
    void aFaultyAppThatIsStoredCanBeLabelledDeletedAndMendedButNotChangedOtherwise() throws Exception {
        ObjectNode labelled = app(FAULTY);
        labelled.withObject("/metadata/labels").put("team", "a");
        ObjectNode going = app(FAULTY.replace("soon", "late"));
        going.withObject("/metadata").put("deletionTimestamp", "2030-01-01T00:00:00Z");

        assertThat(allows(labelled)).isTrue();
        assertThat(allows(going)).isTrue();
        assertThat(allows(null)).isTrue();
        assertThat(allows(app(SOUND))).isTrue();
        assertThat(allows(app(FAULTY.replace("soon", "late")))).isFalse();
    }

    @Test
    void aFieldOfALaterReleaseIsOnlyAWarning() throws Exception {
        JsonNode response = review(app("{defaultRepo: a, container: {port: 80, teleport: true}}"), null);

        assertThat(response.path("allowed").asBoolean()).isTrue();
        assertThat(response.at("/warnings/0").asString()).startsWith("notes: spec.container.teleport: is newer");
    }

    @Test
    void aCallThatIsNoReviewGetsAnErrorAndLeavesNoRoomTaken() throws Exception {
        assertThat(post("/readyz", "").statusCode()).isEqualTo(404);
        for (String body : List.of("", "{", "[]", "{\"request\": {}}")) {
            assertThat(post(WebhookPort.PATH, body).statusCode()).as(body).isEqualTo(400);
        }
        for (int i = 0; i < 5; i++) {
            assertThat(post(WebhookPort.PATH, " ".repeat(WebhookPort.LARGEST_BODY + 1))
                            .statusCode())
                    .isEqualTo(413);
        }
        assertThat(allows(app(SOUND))).isTrue();
    }

    @Test
    void aBrokerIsReadyWithAnEmptyCertDirAndServesOnceThatIsFilled(@TempDir Path folder) throws Exception {
        int free = Prerequisites.freePort();
        Issued issued = TestCa.issue("localhost");
        try (var broker =
                new LocalBroker(folder, "--broker.webhook.port=" + free, "--broker.webhook.cert-dir=" + folder)) {
            assertThat(broker.client().get("/readyz").status()).isEqualTo(200);
            assertThatThrownBy(() -> TestCa.servedFor(free, "localhost")).isInstanceOf(IOException.class);

            Files.writeString(folder.resolve("tls.crt"), issued.chain());
            Files.writeString(folder.resolve("tls.key"), issued.key());

            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptionsInstanceOf(IOException.class)
                    .until(() -> TestCa.servedFor(free, "localhost"), issued.certificate()::equals);
        }
    }

    private static boolean allows(JsonNode inPlaceOfFaulty) throws Exception {
        return review(inPlaceOfFaulty, app(FAULTY)).path("allowed").asBoolean();
    }

    private static JsonNode review(JsonNode object, JsonNode oldObject) throws Exception {
        ObjectNode review = Json.object();
        review.putObject("request").put("uid", "1").set("object", object).set("oldObject", oldObject);
        HttpResponse<String> reply = post(WebhookPort.USUAL_PATH + "?timeout=5s", Json.text(review));
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
        return Json.parse(reply.body(), JsonNode.class).path("response");
    }

    private static HttpResponse<String> post(String path, String body) throws Exception {
        return client.send(
                HttpRequest.newBuilder(URI.create("https://localhost:" + port.port() + path))
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static ObjectNode app(String spec) {
        return (ObjectNode) new YAMLMapper().readTree(yaml(spec));
    }

    private static String yaml(String spec) {
        return "{apiVersion: gcp.solutions/v1, kind: BrokerAppConfig, metadata: {name: notes}, spec: " + spec + "}";
    }
}
