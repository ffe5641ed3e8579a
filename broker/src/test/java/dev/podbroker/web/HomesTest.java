package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.homes.Purge;
import dev.podbroker.store.Json;
import dev.podbroker.testing.AuditLog;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.HomeApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The list of homes and their purge through the API, on real folders. */
class HomesTest {
    private static final String HOMES = "/api/v1/admin/homes";

    private static ConsoleSite site;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        site = new ConsoleSite(folder, "--broker.admin=second@example.com");
        site.broker.putApp("talker", LogsTest.TALKER);
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @Test
    void aPurgeNeedsItsOwnDryRunAndDeletesNothingElse() throws IOException {
        Path ada = stoppedHome("ada@example.com");
        Path bob = stoppedHome("bob@example.com");
        String adas = uidOf(ada);

        JsonNode plan =
                post(site.admin, "dry-run", List.of(adas, "none-such"), null).json();
        String confirm = plan.path("confirm").asString();
        assertThat(plan.path("items").findValuesAsString("user")).containsExactly("ada@example.com");
        assertThat(plan.path("kept").findValuesAsString("outcome")).containsExactly("gone");
        assertThat(List.of(
                        post(site.admin, "purge", List.of(adas), null),
                        post(site.admin, "purge", List.of(adas), "a.b.c"),
                        post(site.admin, "purge", List.of(adas, uidOf(bob)), confirm),
                        post(site.as("second@example.com"), "purge", List.of(adas), confirm)))
                .extracting(Client.Reply::refusal)
                .containsOnly("409 DryRunNeeded");
        assertThat(ada).exists();

        assertThat(purge(plan)).containsExactly("deleted");
        assertThat(ada).doesNotExist();
        assertThat(bob).exists();
        AuditLog.of(site.broker)
                .await(
                        "admin",
                        "action",
                        "purge-home",
                        "user",
                        ConsoleSite.ADMIN,
                        "target",
                        "ada@example.com",
                        "uid",
                        adas,
                        "outcome",
                        "deleted");

        stoppedHome("ada@example.com");
        assertThat(purge(plan)).as("repeated").containsExactly("gone");
        assertThat(ada).exists();
    }

    @Test
    void aHomeThatIsInUseOrHasBeenSinceTheDryRunIsKept() throws IOException {
        Client cy = site.as("cy@example.com");
        Path home = stoppedHome("cy@example.com");
        JsonNode plan = post(site.admin, "dry-run", List.of(uidOf(home)), null).json();
        Instant shown = Instant.now();

        LogsTest.talk(site, cy);
        assertThat(purge(plan)).containsExactly("inUse");
        JsonNode again = post(site.admin, "dry-run", List.of(uidOf(home)), null).json();
        assertThat(again.path("items")).isEmpty();
        assertThat(again.path("confirm").isNull()).isTrue();

        await().until(() -> Instant.now().getEpochSecond() > shown.getEpochSecond()); // A status has whole seconds.
        cy.stop("talker");
        assertThat(purge(plan)).containsExactly("used");
        assertThat(home).exists();
    }

    @Test
    void aListThatCannotBeReadWholeRefusesThePurge() throws IOException {
        Path home = stoppedHome("dee@example.com");
        JsonNode plan = post(site.admin, "dry-run", List.of(uidOf(home)), null).json();
        Path unreadable = Files.createDirectories(site.broker.data().resolve("home-ids/other-0123456789"));
        Path other = Files.createDirectories(HomeApp.home(site.broker, "other-0123456789"));
        try {
            assertThat(List.of(
                            post(site.admin, "dry-run", List.of(uidOf(home)), null),
                            post(
                                    site.admin,
                                    "purge",
                                    List.of(uidOf(home)),
                                    plan.path("confirm").asString())))
                    .extracting(Client.Reply::refusal)
                    .containsOnly("503 StoreUnavailable");
            assertThat(site.admin.get("/_broker/admin/homes").body())
                    .contains("The homes cannot be listed.")
                    .doesNotContain("No homes yet");
            assertThat(home).exists();
        } finally {
            Files.delete(other);
            Files.delete(unreadable);
        }
    }

    @Test
    void badRequestsAreRefusedByTheirField() {
        for (String query : List.of("state=Lost", "sort=colour", "unusedFor=long", "pageSize=0", "owner=ada")) {
            Client.Reply reply = site.admin.get(HOMES + "?" + query);
            assertThat(reply.status()).as(query).isEqualTo(400);
            assertThat(query).startsWith(reply.field("field") + "=");
        }
        List<String> many = IntStream.rangeClosed(0, Purge.MOST_HOMES)
                .mapToObj(String::valueOf)
                .toList();
        for (String body :
                List.of("", "{}", "{\"uids\": \"all\"}", "{\"uids\": [1]}", Json.text(Map.of("uids", many)))) {
            assertThat(site.admin.send("POST", HOMES + "/dry-run", body).field("field"))
                    .isEqualTo("uids");
        }
    }

    private static Path stoppedHome(String user) {
        Path home = LogsTest.talk(site, site.as(user)).getParent();
        site.as(user).stop("talker");
        return home;
    }

    private static String uidOf(Path home) throws IOException {
        return Files.readString(site.broker.data().resolve("home-ids").resolve(home.getFileName()))
                .strip();
    }

    private static List<String> purge(JsonNode plan) {
        return post(
                        site.admin,
                        "purge",
                        plan.path("items").findValuesAsString("uid"),
                        plan.path("confirm").asString())
                .json()
                .findValuesAsString("outcome");
    }

    private static Client.Reply post(Client client, String step, List<String> uids, String confirm) {
        return client.send(
                "POST",
                HOMES + "/" + step,
                Json.text(confirm == null ? Map.of("uids", uids) : Map.of("uids", uids, "confirm", confirm)));
    }
}
