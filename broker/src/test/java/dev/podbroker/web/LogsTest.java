package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.testing.AuditLog;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.HomeApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Logs and events through the API, of real processes. */
class LogsTest {
    /** Prints whatever is added to the file {@code say} in its home. */
    static final String TALKER = """
            container:
              command: [sh, -c, 'echo "token=$BROKER_SECRET"; : > say; exec tail -s 0.05 -n +1 -f say']
            """;

    private static ConsoleSite site;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        site = new ConsoleSite(folder);
        site.broker.putApp("talker", TALKER);
        site.broker.putApp("crashing", """
                container:
                  command: [sh, -c, 'seq 100; printf "\\033[31m%s\\033[0m, no newline" "$BROKER_SECRET"; exit 3']
                """);
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @Test
    void theOwnerReadsOnFromACursorAndGetsEachLineOnce() throws IOException {
        Client ada = site.as("ada@example.com");
        Path say = talk(site, ada);
        JsonNode first = ada.get("/api/v1/sessions/talker/logs").json();
        assertThat(first.path("source").asString()).isEqualTo("live");
        assertThat(lines(first)).containsExactly("token=[secret]");

        Files.writeString(say, "one\none\nhalf", StandardOpenOption.APPEND);
        JsonNode second = awaitAfter(ada, first);
        assertThat(lines(second)).containsExactly("one", "one");

        Files.writeString(say, " and half\n", StandardOpenOption.APPEND);
        JsonNode third = awaitAfter(ada, second);
        assertThat(lines(third)).containsExactly("half and half");
        assertThat(third.path("truncated").asBoolean()).isFalse();

        JsonNode end = ada.get("/api/v1/sessions/talker/logs?tail=2").json();
        assertThat(lines(end)).containsExactly("one", "half and half");
        assertThat(end.path("truncated").asBoolean()).isTrue();
    }

    @Test
    void aFailedRunsLogOutlivesItsProcessAndItsSecretShowsNowhere() {
        Client bob = site.as("bob@example.com");
        Client.Reply failed = bob.launch("crashing");
        JsonNode log = await().until(
                        () -> bob.get("/api/v1/sessions/crashing/logs").json(),
                        read -> read.path("source").asString().equals("saved"));

        assertThat(lines(log)).hasSize(101).startsWith("1").endsWith("[secret], no newline");
        assertThat(failed.field("message")).endsWith("[secret], no newline");
        JsonNode events = site.admin
                .get("/api/v1/admin/sessions/" + failed.field("id") + "/events")
                .json();
        assertThat(events.findValuesAsString("reason")).endsWith("Failed");
        assertThat(events.toString()).contains("[secret]").doesNotContainPattern("[0-9a-f]{64}");
    }

    @Test
    void aFollowedLogEndsWithItsRunAndMissesNothing() throws IOException {
        Client cy = site.as("cy@example.com");
        Path say = talk(site, cy);
        try (Events stream = Events.open(cy, "/api/v1/sessions/talker/logs?follow=true")) {
            JsonNode before = cy.get("/api/v1/sessions/talker/logs").json();
            Files.writeString(say, "last words\n", StandardOpenOption.APPEND);
            awaitAfter(cy, before);
            cy.stop("talker");

            await().until(() -> stream.received().stream()
                    .anyMatch(event -> event.path("reason").asString("").equals("Ended")));
            assertThat(stream.received().stream().flatMap(event -> lines(event).stream()))
                    .containsExactly("token=[secret]", "last words");
        }
    }

    @Test
    void aGuestGetsNoLogAndAnAdminsReadingIsAuditedOnce() throws IOException {
        Client dee = site.as("dee@example.com");
        Client guest = site.as("guest@example.com");
        talk(site, dee);
        String id = dee.session("talker").field("id");
        assertThat(dee.send("POST", "/api/v1/sessions/talker/shares", "{\"user\": \"guest@example.com\"}")
                        .status())
                .isEqualTo(200);

        assertThat(guest.get("/api/v1/sessions/talker/logs").field("source")).isEqualTo("none");
        assertThat(guest.get("/api/v1/admin/sessions/" + id + "/logs").refusal())
                .isEqualTo("403 NotAdmin");

        String cursor = dee.get("/api/v1/sessions/talker/logs").field("cursor");
        site.admin.get("/api/v1/admin/sessions/" + id + "/logs?after=" + cursor);
        AuditLog audit = AuditLog.of(site.broker);
        audit.await(
                "admin", "action", "read-log", "user", ConsoleSite.ADMIN, "session", id, "target", "dee@example.com");
        assertThat(lines(
                        site.admin.get("/api/v1/admin/sessions/" + id + "/logs").json()))
                .containsExactly("token=[secret]");
        dee.stop("talker");
        audit.await("stop", "session", id);
        assertThat(audit.text().lines().filter(line -> line.contains("read-log") && line.contains(id)))
                .hasSize(1);
    }

    @Test
    void whateverShowsAnAdminTheLastLinesOfACrashIsAudited() {
        for (String route : List.of(
                "/_broker/admin/sessions/%s",
                "/_broker/admin/sessions/%s/history", "/api/v1/admin/sessions/%s/events")) {
            String id = site.as("user" + route.length() + "@example.com")
                    .launch("crashing")
                    .field("id");
            for (String unaudited :
                    List.of("/_broker/admin", "/api/v1/admin/sessions", "/api/v1/admin/sessions/" + id)) {
                assertThat(site.admin.get(unaudited).body())
                        .contains(id, "exit code 3")
                        .doesNotContain("no newline");
            }

            await().until(() -> site.admin.get(route.formatted(id)).body().contains("no newline"));

            AuditLog.of(site.broker).await("admin", "action", "read-log", "session", id);
        }
    }

    @Test
    void aBadQueryIsRefusedByItsField() {
        Client eve = site.as("eve@example.com");
        talk(site, eve);

        for (String query : List.of(
                "tail=0",
                "tail=5001",
                "after=x",
                "after=0123456789-9999999999999999999",
                "container=db",
                "follow=yes")) {
            Client.Reply reply = eve.get("/api/v1/sessions/talker/logs?" + query);
            assertThat(reply.status()).as(query).isEqualTo(400);
            assertThat(query).startsWith(reply.field("field") + "=");
        }
        assertThat(eve.get("/api/v1/sessions/none-such/logs").refusal()).isEqualTo("404 AppNotFound");
    }

    /** Starts the user's talker, and returns the file that it prints. */
    static Path talk(ConsoleSite site, Client user) {
        String id = user.send("PUT", "/api/v1/sessions/talker", null).field("id");
        Path say = HomeApp.home(site.broker, id).resolve("say");
        await().until(() -> Files.exists(say)
                && !lines(user.get("/api/v1/sessions/talker/logs").json()).isEmpty());
        return say;
    }

    private static JsonNode awaitAfter(Client user, JsonNode earlier) {
        String target =
                "/api/v1/sessions/talker/logs?after=" + earlier.path("cursor").asString();
        return await().until(() -> user.get(target).json(), log -> !lines(log).isEmpty());
    }

    private static List<String> lines(JsonNode log) {
        return log.path("lines").valueStream().map(JsonNode::asString).toList();
    }
}
