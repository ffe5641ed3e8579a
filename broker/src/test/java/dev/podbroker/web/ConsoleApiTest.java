package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.session.Backend;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.testing.AuditLog;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Client.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The console's API. In the app lab, Ada and Bob hold the two places, and Cy waits. */
class ConsoleApiTest {
    private static final String API = "/api/v1/admin/";

    private static ConsoleSite site;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        site = new ConsoleSite(folder);
        site.broker.putApp("studio", SampleApps.WITH_OPTIONS);
        site.broker.putApp("lab", SampleApps.STUCK + """
                maxSessions: 2
                defaultTier: small
                nodeTiers: [{name: small, costPerHour: 0.1}, {name: big, nodeLabel: gpu, costPerHour: 0.2, maxSessions: 5}]
                """);
        launch("ada", "lab", "{}", "Starting");
        launch("bob", "lab", "{\"nodeTier\": \"big\"}", "Starting");
        launch("cy", "lab", "{\"nodeTier\": \"big\"}", "Queued");
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sort=-user             | cy bob ada
            sort=-phase            | cy ada bob
            phase=queued           | cy
            phase=Queued,Starting  | ada bob cy
            tier=big               | bob cy
            nodeLabel=gpu&q=appfull | cy
            user=Bob@Example.com   | bob
            q=LAB+ada              | ada
            pageSize=2&page=2      | cy
            page=2                 | ''
            """)
    void filtersAndOrdersPickTheseSessions(String query, String users) {
        assertThat(String.join(" ", get("sessions?app=lab&" + query).findValuesAsString("user")))
                .isEqualTo(users.replaceAll("(\\w+)", "$1@example.com"));
    }

    @ParameterizedTest
    @CsvSource({"phase=Dozing,phase", "sort=size,sort", "page=0,page", "pageSize=10001,pageSize", "usr=ada,usr"})
    void aQueryThatMakesNoSenseIsRefusedByName(String query, String field) {
        Reply reply = site.admin.get(API + "sessions?" + query);

        assertThat(reply.refusal()).isEqualTo("400 InvalidQuery");
        assertThat(reply.field("field")).isEqualTo(field);
    }

    @Test
    void tiersCountWhatHoldsRoomAndWhatWaits() {
        JsonNode use = get("tiers");

        assertThat(use.path("items")
                        .valueStream()
                        .filter(tier -> tier.path("app").asString().equals("lab")))
                .extracting(tier -> tier.path("name").asString() + " " + tier.path("load"))
                .containsExactly(
                        "small {\"inUse\":1,\"limit\":null,\"queued\":0,\"costPerHour\":0.1}",
                        "big {\"inUse\":1,\"limit\":5,\"queued\":1,\"costPerHour\":0.2}");
        assertThat(use.at("/nodeLabels/0/nodeLabel").asString()).isEqualTo("gpu");
        assertThat(use.at("/nodeLabels/0/load/inUse").asInt()).isEqualTo(1);
        assertThat(get("apps/lab").path("inUse").asInt()).isEqualTo(2);
    }

    @Test
    void noSecretOfAnAppIsShown() {
        for (String path : List.of(API + "apps", API + "apps/studio", "/_broker/admin/apps/studio")) {
            assertThat(site.admin.get(path).body()).contains("Studio").doesNotContain("hidden-env", "hidden-header");
        }
    }

    @Test
    void aStopIsAuditedAndItsOwnerIsToldUntilTheNextLaunch() {
        String id = launch("dee", "studio", "{}", "Starting");
        Client dee = site.as("dee@example.com");

        assertThat(site.admin.send("DELETE", API + "sessions/" + id, null).field("stoppable"))
                .isEqualTo("false");

        AuditLog.of(site.broker)
                .await("admin", "action", "stop", "user", ConsoleSite.ADMIN, "session", id, "outcome", "done");
        assertThat(dee.session("studio").field("message")).isEqualTo("An admin stopped this session.");
        launch("dee", "studio", "{}", "Starting");
        dee.stop("studio");
        assertThat(dee.session("studio").field("reason")).isNotEqualTo("StoppedByAdmin");
    }

    @Test
    void aStopOfManySaysWhatBecameOfEach() {
        String running = launch("eli", "studio", "{}", "Starting");
        String stopped = launch("fay", "studio", "{}", "Starting");
        site.as("fay@example.com").stop("studio");

        assertThat(stopMany(List.of(running, "none-such", stopped, running))
                        .json()
                        .findValuesAsString("outcome"))
                .containsExactly("stopped", "notFound", "unchanged");
        assertThat(site.as("fay@example.com").session("studio").field("reason")).isNotEqualTo("StoppedByAdmin");
    }

    @Test
    void aSessionWhoseStopCannotBeStoredHoldsUpNoOther() throws IOException {
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            ids.add(Crowd.sleeper(site.broker.data().getParent(), "studio", i + "@sleepers.example", 5));
        }
        await().atMost(Duration.ofMinutes(1))
                .until(() -> get("sessions?q=sleepers").path("total").asInt() == ids.size());
        Shelf<?, ?> shelf = site.broker.bean(Backend.class).store().sessions();
        Path damaged = site.broker.data().resolve("sessions/" + ids.get(0) + ".json");
        // Until no write of the controller's has put the file right again.
        await().until(() -> {
            Files.writeString(damaged, "{");
            return shelf.fetch(ids.get(0)).isPresent() && Files.size(damaged) == 1;
        });

        List<String> outcomes = stopMany(ids).json().findValuesAsString("outcome");

        assertThat(outcomes.get(0)).isEqualTo("failed");
        assertThat(outcomes.subList(1, ids.size())).containsOnly("stopped");
        AuditLog.of(site.broker).await("admin", "session", ids.get(0), "outcome", "failed");
    }

    @Test
    void aStopOfNoneOrOfTooManyStopsNothing() {
        String ada = site.as("ada@example.com").session("lab").field("id");
        List<String> tooMany = IntStream.rangeClosed(0, AdminStopsController.MOST_AT_ONCE)
                .mapToObj(i -> i == 0 ? ada : "lab-" + i)
                .toList();

        assertThat(List.of(stopMany(List.of()), stopMany(tooMany), stopMany(List.of(ada, 7)), stopMany(ada)))
                .extracting(Reply::refusal)
                .containsOnly("400 InvalidField");
        assertThat(site.admin.send("POST", API + "sessions/stop", null).refusal())
                .isEqualTo("400 InvalidField");
        assertThat(site.admin.send("DELETE", API + "sessions/none-such", null).refusal())
                .isEqualTo("404 SessionNotFound");
        assertThat(get("sessions/" + ada).path("stoppable").asBoolean()).isTrue();
    }

    private static Reply stopMany(Object ids) {
        return site.admin.send("POST", API + "sessions/stop", Json.text(Map.of("ids", ids)));
    }

    private static JsonNode get(String target) {
        return site.admin.get(API + target).json();
    }

    /** Waits until the controller has acted on it, and returns its id. */
    private static String launch(String who, String app, String body, String phase) {
        String id = site.as(who + "@example.com")
                .send("PUT", "/api/v1/sessions/" + app, body)
                .field("id");
        await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> get("sessions/" + id),
                        session -> session.path("phase").asString().equals(phase)
                                && session.hasNonNull(phase.equals("Queued") ? "queuePosition" : "instance"));
        return id;
    }
}
