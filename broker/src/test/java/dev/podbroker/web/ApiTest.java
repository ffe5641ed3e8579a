package dev.podbroker.web;

import static dev.podbroker.web.Problems.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.session.SessionIndex;
import dev.podbroker.settings.FairUse;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Client.Reply;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Launching, stopping and following sessions through the API. */
class ApiTest {
    private static final String STUDIO = "/api/v1/sessions/studio";
    private static final String STUCK = "/api/v1/sessions/stuck";
    private static final String SKETCHPAD = "/api/v1/sessions/sketchpad";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static LocalBroker broker;

    /** Each test has a user of its own, and so sessions of its own. */
    private final Client user = broker.client().as(UUID.randomUUID() + "@example.com");

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        broker = new LocalBroker(folder, "--broker.auth=header");
        SampleApps.addSketchpad(broker);
        broker.putApp("studio", SampleApps.WITH_OPTIONS);
        broker.putApp("stuck", SampleApps.STUCK);
        broker.putApp("crashing", SampleApps.CRASHING);
        broker.putApp("private", SampleApps.STUCK + "authorizedUsers: [owner@example.com]");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET", "DELETE"})
    void aSessionThatWasNeverLaunchedIsStopped(String method) {
        Reply reply = user.send(method, STUDIO, null);

        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.body())
                .contains("\"phase\":\"Stopped\"", "\"name\":null", "\"reason\":null", "\"stopsAt\":null");
        assertThat(user.get("/api/v1/sessions").body()).isEqualTo("{\"items\":[]}");
    }

    @Test
    void waitsForALaunchAndForAStopWhileEventsTellEachChange() throws IOException {
        try (Events events = Events.open(user, SKETCHPAD + "/events")) {
            await().atMost(PATIENCE).until(() -> events.phases().equals(List.of("Stopped")));

            Reply running = user.send("PUT", SKETCHPAD + "?wait=90s", null);
            assertThat(running.field("phase")).isEqualTo("Running");
            assertThat(user.at(running.field("url")).get("/").body()).contains("<title>Sketchpad</title>");
            assertThat(user.send("PUT", SKETCHPAD, null).field("phase")).isEqualTo("Running");
            await().atMost(PATIENCE).until(() -> events.phases().contains("Running"));

            assertThat(user.send("DELETE", SKETCHPAD + "?wait=90", null).field("phase"))
                    .isEqualTo("Stopped");
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(events.phases())
                            .containsSubsequence("Stopped", "Starting", "Running", "Stopped"));
            for (int i = 1; i < events.received().size(); i++) {
                assertThat(events.received().get(i))
                        .isNotEqualTo(events.received().get(i - 1));
            }
        }
    }

    @Test
    void aWaitEndsWithTheCauseOfACrash() {
        Reply reply = user.send("PUT", "/api/v1/sessions/crashing?wait=90s", null);

        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.field("phase")).isEqualTo("Failed");
        assertThat(reply.field("message")).contains("exit code 3", "<b>no licence</b> found");
    }

    @Test
    void aWaitThatRunsOutGivesTheSessionAsItIs() {
        Reply reply = user.send("PUT", STUCK + "?wait=1s", null);

        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.field("phase")).isEqualTo("Starting");
    }

    @Test
    void aStopEndsTheWaitForALaunch() {
        CompletableFuture<Reply> waiting =
                CompletableFuture.supplyAsync(() -> user.send("PUT", STUCK + "?wait=5m", null));
        await().atMost(PATIENCE).until(() -> user.get(STUCK).field("phase").equals("Starting"));

        user.send("DELETE", STUCK, null);

        assertThat(waiting.join().field("phase")).isIn("Stopping", "Stopped");
    }

    @ParameterizedTest
    @ValueSource(strings = {"soon", "-1", "1.5s", ""})
    void aBadWaitLaunchesNothing(String wait) {
        assertProblem(user.send("PUT", STUCK + "?wait=" + wait, null), 400, "InvalidWait");

        assertThat(user.get(STUCK).field("phase")).isEqualTo("Stopped");
    }

    @Test
    void aWaitIsCapped() {
        assertThat(SessionActions.parseWait("7d")).isEqualTo(Duration.ofMinutes(5));
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/json; charset=utf-8", "application/x-www-form-urlencoded", "text/plain"})
    void numbersAndBooleansKeepTheirText(String type) {
        Reply reply = user.with("Content-Type", type).send("PUT", STUDIO, """
                {"nodeTier": "large", "imageTag": 1.10, "imageRepo": null, "params": {"scale": 1e+02, "sound": true}}
                """);

        assertThat(reply.body())
                .contains(
                        "\"nodeTier\":\"large\"", "\"imageTag\":\"1.10\"", "\"scale\":\"1e+02\"", "\"sound\":\"true\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"tier": "large"}                       | 400 | UnknownField      | tier
            {"nodeTier": "huge"}                    | 400 | InvalidOption     | nodeTier
            {"nodeTier": ["large"]}                 | 400 | InvalidOption     | nodeTier
            {"imageTag": "not a tag"}               | 400 | InvalidOption     | imageTag
            {"imageRepo": "example.com/other"}      | 403 | OptionNotWritable | imageRepo
            {"params": "dark"}                      | 400 | InvalidOption     | params
            {"params": {"theme": "pink"}}           | 400 | InvalidOption     | params.theme
            {"params": {"theme": {}}}               | 400 | InvalidOption     | params.theme
            {"params": {"colour": "pink"}}          | 400 | InvalidOption     | params.colour
            {"nodeTier": "large"                    | 400 | MalformedBody     | ''
            {"nodeTier": "large", "nodeTier": "x"}  | 400 | MalformedBody     | ''
            {} {}                                   | 400 | MalformedBody     | ''
            []                                      | 400 | MalformedBody     | ''
            nodeTier=large                          | 400 | MalformedBody     | ''
            """)
    void aBadBodyNamesItsFaultAndLaunchesNothing(String body, int status, String reason, String field) {
        assertThat(assertProblem(user.send("PUT", STUDIO, body), status, reason).field("field"))
                .isEqualTo(field);
        assertThat(user.get(STUDIO).field("phase")).isEqualTo("Stopped");
    }

    @Test
    void aRestartAsksForANewRunUnlessItIsRefused() {
        String id = user.send("PUT", STUDIO, null).field("id");
        Supplier<Long> run =
                () -> broker.bean(SessionIndex.class).byId(id).orElseThrow().run();

        assertProblem(user.send("POST", STUDIO + "/restart", "{\"nodeTier\": \"gpu\"}"), 403, "TierNotAllowed");
        assertProblem(user.send("POST", "/api/v1/sessions/private/restart", null), 403, "NotAuthorized");
        assertThat(run.get()).isEqualTo(1);

        Reply reply = user.send("POST", STUDIO + "/restart", "{\"nodeTier\": \"large\"}");
        assertThat(reply.field("phase")).isEqualTo("Starting");
        assertThat(reply.field("nodeTier")).isEqualTo("large");
        assertThat(run.get()).isEqualTo(2);
    }

    @Test
    void aBodyMayHold64KiB() {
        assertProblem(user.send("PUT", STUCK, "{}" + " ".repeat(64 * 1024 - 1)), 413, "BodyTooLarge");
        assertThat(user.send("PUT", STUCK, "{}" + " ".repeat(64 * 1024 - 2)).status())
                .isEqualTo(200);
    }

    @Test
    void everyRefusalIsAProblemDocument() {
        assertProblem(user.get("/api/v2/apps"), 404, "NotFound");
        assertProblem(user.get("/_broker/nothing"), 404, "NotFound");
        assertProblem(user.get("/_broker/session"), 404, "NotFound");
        assertProblem(user.get("/no-such-app/"), 404, "NotFound");
        assertProblem(
                user.with("Content-Type", "application/xml").send("PUT", STUCK, "<a/>"), 415, "UnsupportedMediaType");
        assertProblem(user.with("Content-Type", "nonsense").send("PUT", STUCK, "{}"), 415, "UnsupportedMediaType");
        assertThat(assertProblem(user.send("POST", STUCK, null), 405, "MethodNotAllowed")
                        .header("Allow"))
                .contains("GET", "PUT", "DELETE");
    }

    @Test
    void aBrowserIsRefusedWithAPage() {
        Reply reply = user.with("Accept", "text/html").get("/api/v1/sessions/%3Cb%3E");

        assertThat(reply.status()).isEqualTo(404);
        assertThat(reply.header("Content-Type")).startsWith("text/html");
        assertThat(reply.body()).contains("There is no app named &lt;b&gt;.");
    }

    @Test
    void namedSessionsStandApartAndAreTheirOwnersAlone() {
        assertThat(user.send("PUT", STUCK + "?name=thesis%20%26%20more", null).field("name"))
                .isEqualTo("thesis & more");

        assertThat(user.get(STUCK).field("phase")).isEqualTo("Stopped");
        assertThat(user.get("/api/v1/sessions").json().findValuesAsString("name"))
                .containsExactly("thesis & more");
        assertThat(user.as("other@example.com").get("/api/v1/sessions").json().path("items"))
                .isEmpty();
    }

    @Test
    void aUserHasOnlySoManyStreamsAndWaitsAndGetsThemBack() throws IOException {
        List<Events> streams = Stream.generate(() -> Events.open(user, STUCK + "/events"))
                .limit(FairUse.DEFAULTS.streams())
                .toList();
        assertThat(streams).extracting(Events::status).containsOnly(200);

        assertThat(assertProblem(user.get(STUCK + "/events"), 429, "TooManyStreams")
                        .header("Retry-After"))
                .isNotNull();
        assertProblem(user.send("PUT", STUCK + "?wait=1s", null), 429, "TooManyStreams");
        assertThat(user.get(STUCK).field("phase")).isEqualTo("Stopped");
        assertThat(user.as("other@example.com").get(STUCK + "?wait=1s").status())
                .isEqualTo(200);

        for (Events stream : streams) {
            stream.close();
        }
        await().atMost(PATIENCE).until(() -> user.get(STUCK + "?wait=1s").status() == 200);
    }

    @Test
    void aSessionThatIsNotRunningAnswers503WithItsPhaseAndCause() {
        Client host = onHostOf(user.send("PUT", "/api/v1/sessions/crashing?wait=90s", null));

        Reply reply = assertProblem(host.get("/data.json"), 503, "Crashed");

        assertThat(reply.field("phase")).isEqualTo("Failed");
        assertThat(reply.field("detail")).contains("exit code 3");
        assertThat(reply.header("Retry-After")).isNotNull();
    }

    @Test
    void aSessionsHostControlsThatSessionAndTakesNoOptions() throws IOException {
        Client host = onHostOf(user.get(STUDIO));

        assertProblem(host.send("PUT", "/_broker/session", "{\"nodeTier\": \"large\"}"), 400, "OptionsNotTaken");
        try (Events events = Events.open(host, "/_broker/session/events")) {
            assertThat(host.send("PUT", "/_broker/session", null).field("phase"))
                    .isEqualTo("Starting");
            await().atMost(PATIENCE).until(() -> events.phases().contains("Starting"));
        }
        assertThat(host.get("/_broker/session").field("app")).isEqualTo("studio");
        assertThat(host.send("DELETE", "/_broker/session?wait=90s", null).field("phase"))
                .isEqualTo("Stopped");
        assertProblem(host.as("other@example.com").get("/_broker/session"), 403, "NotYourSession");
    }

    private Client onHostOf(Reply session) {
        return user.at(session.field("url"));
    }
}
