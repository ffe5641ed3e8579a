package dev.podbroker.web;

import static dev.podbroker.web.Problems.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Which apps the API offers to whom, and what it tells of them. */
class OffersTest {
    private static final String STUDIO = "/api/v1/sessions/studio";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static LocalBroker broker;

    /** Each test has a user of its own, and so sessions of its own. */
    private final Client user = broker.client().as(UUID.randomUUID() + "@example.com");

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        broker = new LocalBroker(folder, "--broker.auth=header");
        SampleApps.addSketchpad(broker);
        broker.putApp("studio", SampleApps.WITH_OPTIONS);
        broker.putApp("missing", SampleApps.NOT_INSTALLED);
        broker.putApp("private", SampleApps.STUCK + "authorizedUsers: [owner@example.com]");
        broker.putApp("disabled", SampleApps.STUCK + "disabled: true");
        broker.putApp("invalid", SampleApps.INVALID);
        broker.putApp("locked", SampleApps.WITH_OPTIONS + "enableUserConfigAuth: true\nuserWritableParams: [theme]");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void listsOnlyTheAppsOnOffer() {
        assertThat(user.get("/api/v1/apps").json().path("items").values())
                .extracting(app -> app.path("name").asString())
                .contains("sketchpad", "studio", "missing")
                .doesNotContain("private", "disabled", "invalid");
    }

    @Test
    void describesAnAppWithoutItsSecrets() {
        assertThat(offer(user, "studio")).isEqualTo(Json.parse("""
                {"name": "studio", "displayName": "Studio", "description": "Has every kind of option.", "icon": null,
                 "metadata": {"category": "Science"},
                 "nodeTiers": [
                   {"name": "small", "resources": {"requests": {"cpu": "500m", "memory": "2Gi"}, "limits": {}}, "costPerHour": null},
                   {"name": "large", "resources": {"requests": {"cpu": "8", "memory": "32Gi"}, "limits": {}}, "costPerHour": 0.4}],
                 "defaultTier": "small", "defaultTag": "1.0",
                 "params": [
                   {"name": "theme", "displayName": "Theme", "type": "string", "default": "dark", "regexp": "dark|light", "writable": true},
                   {"name": "scale", "displayName": "Scale", "type": "string", "default": "1", "regexp": null, "writable": true},
                   {"name": "sound", "displayName": "Sound", "type": "bool", "default": "false", "regexp": null, "writable": true}],
                 "writable": {"nodeTier": true, "imageTag": true},
                 "ready": true, "reason": null, "message": null}
                """, JsonNode.class));
    }

    @Test
    void offersATierToItsGroupOnly() {
        assertThat(offer(user.with("X-Forwarded-Groups", "hidden-group"), "studio")
                        .path("nodeTiers")
                        .findValuesAsString("name"))
                .containsExactly("small", "large", "gpu");
        assertThat(assertProblem(user.send("PUT", STUDIO, "{\"nodeTier\": \"gpu\"}"), 403, "TierNotAllowed")
                        .field("field"))
                .isEqualTo("nodeTier");
    }

    @Test
    void saysWhatIsNotWritable() {
        JsonNode locked = offer(user, "locked");

        assertThat(locked.path("writable").toString()).isEqualTo("{\"nodeTier\":false,\"imageTag\":false}");
        assertThat(locked.path("nodeTiers").findValuesAsString("name")).containsExactly("small");
        assertThat(locked.path("params").findValuesAsString("writable")).containsExactly("true", "false", "false");
    }

    @Test
    void anAppWhoseProgramIsMissingIsNotReadyAndCannotBeLaunched() {
        await().atMost(PATIENCE)
                .until(() -> !offer(user, "missing").path("ready").asBoolean());

        assertThat(offer(user, "missing").path("message").asString()).contains("no-such-program");
        assertProblem(user.send("PUT", "/api/v1/sessions/missing", null), 409, "ProgramNotInstalled");
    }

    @ParameterizedTest
    @CsvSource({"GET,''", "PUT,''", "DELETE,''", "GET,/events"})
    void refusesAppsThatAreNotOnOffer(String method, String suffix) {
        assertProblem(user.send(method, "/api/v1/sessions/nothing" + suffix, null), 404, "AppNotFound");
        assertProblem(user.send(method, "/api/v1/sessions/No%20Such%2FApp" + suffix, null), 404, "AppNotFound");
        assertProblem(user.send(method, "/api/v1/sessions/private" + suffix, null), 403, "NotAuthorized");
        assertProblem(user.send(method, "/api/v1/sessions/disabled" + suffix, null), 403, "AppDisabled");
    }

    private static JsonNode offer(Client client, String name) {
        return client.get("/api/v1/apps")
                .json()
                .path("items")
                .valueStream()
                .filter(app -> app.path("name").asString().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
