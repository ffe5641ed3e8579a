package dev.podbroker.web;

import static dev.podbroker.web.Problems.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Backend;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Stored;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Client.Reply;
import dev.podbroker.testing.HomeApp;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sleeping, extending and deleting, through the API of a whole broker. */
class UpkeepTest {
    private static final String APP = "/api/v1/sessions/app";
    private static final String PROBE = "probe: {path: status, field: busy}";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static LocalBroker broker;

    private final String address = UUID.randomUUID() + "@example.com";
    private final Client user = broker.client().as(address);

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        broker = new LocalBroker(folder, "--broker.auth=header");
        broker.putApp("app", HomeApp.spec() + "idle: {timeout: 1h}\nmaxAge: 5h");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void aBusyAppRunsToMaxAgeWhileTheOthersSleepAndEveryStopRunsTheHooks() throws IOException {
        String spec = HomeApp.spec() + "shutdownHooks: [{command: 'echo $BROKER_USER >> hooks'}]\n";
        broker.putApp("probed", spec + "idle: {timeout: '0', " + PROBE + "}");
        Client idle = broker.client().as("idle@example.com");
        Client broken = broker.client().as("broken@example.com");
        List.of(user, idle, broken).forEach(each -> each.run("probed"));
        Files.writeString(home(user.session("probed")).resolve("status"), "{\"busy\": true}");
        Files.writeString(home(idle.session("probed")).resolve("status"), "{\"busy\": false}");

        broker.putApp("probed", spec + "idle: {timeout: 2s, " + PROBE + "}");
        awaitEnd(idle, "Sleeping Idle");
        awaitEnd(broken, "Sleeping Idle");
        assertThat(user.session("probed").field("phase")).isEqualTo("Running");

        broker.putApp("probed", spec + "idle: {timeout: 2s, " + PROBE + "}\nmaxAge: 1s");
        awaitEnd(user, "Stopped MaxAge");
        assertThat(home(user.session("probed")).resolve("hooks")).hasContent(address);
        assertThat(home(idle.session("probed")).resolve("hooks")).hasContent("idle@example.com");
    }

    @Test
    void extendingPutsOffSleepUpToMaxAgeAndLastsForOneRun() {
        assertProblem(user.send("POST", APP + "/extend", null), 409, "NotRunning");
        String url = user.run("app");
        Instant first = stopsAt(user.session("app"));

        assertThat(stopsAt(user.send("POST", APP + "/extend", null))).isEqualTo(first.plusSeconds(3600));
        assertThat(stopsAt(user.send("POST", APP + "/extend?for=1m", null))).isEqualTo(first.plusSeconds(3600));
        assertThat(stopsAt(user.at(url).send("POST", "/_broker/session/extend", null)))
                .isEqualTo(first.plusSeconds(7200));
        for (String wrong : List.of("soon", "0", "-1h", "")) {
            assertProblem(user.send("POST", APP + "/extend?for=" + wrong, null), 400, "InvalidDuration");
        }

        Reply longest = user.send("POST", APP + "/extend?for=99999d", null);
        assertThat(stopsAt(longest)).isEqualTo(first.plusSeconds(4 * 3600));
        assertThat(longest.field("stopReason")).isEqualTo("MaxAge");
        assertProblem(user.send("POST", APP + "/extend", null), 409, "CannotExtend");

        user.stop("app");
        assertThat(user.launch("app").field("stopReason")).isEqualTo("Idle");
    }

    @Test
    void aHomeGoesOnlyWhenItIsNamedAndNotInUse(@TempDir Path elsewhere) throws IOException {
        assertProblem(delete("/home?confirm=x"), 404, "SessionNotFound");
        String url = user.run("app");
        Path home = home(user.session("app"));
        String uid = homeUid(user.session("app"));
        Path kept = Files.writeString(elsewhere.resolve("kept"), "not part of the home");
        Files.createSymbolicLink(home.resolve("link"), elsewhere);
        Path locked = Files.createDirectory(home.resolve("locked"));
        Files.writeString(locked.resolve("work"), "mine");
        Files.setPosixFilePermissions(locked, PosixFilePermissions.fromString("r-x------"));

        assertProblem(delete("/home?confirm=" + uid), 409, "SessionRunning");
        user.stop("app");
        assertProblem(delete("/home"), 400, "ConfirmationNeeded");
        assertProblem(delete("/home?confirm=true"), 409, "WrongHome");
        assertProblem(
                broker.client().as("other@example.com").send("DELETE", APP + "/home?confirm=" + uid, null),
                404,
                "SessionNotFound");
        assertProblem(user.at(url).send("DELETE", "/_broker/session/home?confirm=" + uid, null), 404, "NotFound");
        assertThat(locked.resolve("work")).hasContent("mine");

        assertThat(homeUid(delete("/home?confirm=" + uid))).isEmpty();
        assertThat(home).doesNotExist();
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(home.getParent()).isDirectoryNotContaining("glob:**/.deleted-*"));
        assertThat(kept).exists();
        assertProblem(delete("/home?confirm=" + uid), 404, "HomeNotFound");

        assertThat(homeUid(user.launch("app"))).isNotEmpty().isNotEqualTo(uid);
        user.stop("app");
        assertProblem(delete("/home?confirm=" + uid), 409, "WrongHome");
        assertThat(locked).doesNotExist();
    }

    @Test
    void deletingASessionIsOneChangeSoNoLimitStopsItHalfway(@TempDir Path folder) throws IOException {
        try (LocalBroker strict =
                new LocalBroker(folder, "--broker.auth=header", "--broker.fair-use.changes-per-minute=1")) {
            SessionSpec spec = new SessionSpec();
            spec.appName = "gone";
            spec.user = address;
            spec.state = SessionSpec.State.STOPPED;
            strict.bean(Backend.class).store().sessions().create("left-over", spec);
            Client owner = strict.client().as(address);

            Reply reply = owner.send(
                    "DELETE",
                    "/api/v1/sessions/gone/record?confirm="
                            + owner.session("gone").field("id"),
                    null);

            assertThat(reply.status()).as("%s", reply).isEqualTo(200);
            assertThat(owner.get("/api/v1/sessions").json().path("items")).isEmpty();
        }
    }

    @Test
    void aSessionGoesOnlyTogetherWithItsHomeAndTakesNoOther() {
        Reply usual = user.launch("app");
        Reply named = user.send("PUT", APP + "?name=a%26b&wait=120s", null);
        String record = "/record?name=a%26b&confirm=" + named.field("id");
        assertProblem(delete(record + "&home=" + homeUid(named)), 409, "SessionRunning");
        delete("?name=a%26b&wait=120s");

        assertProblem(delete("/record?name=a%26b"), 400, "ConfirmationNeeded");
        assertProblem(delete("/record?name=a%26b&confirm=" + usual.field("id")), 400, "ConfirmationNeeded");
        assertProblem(delete(record), 409, "HasHome");
        assertProblem(delete(record + "&home=" + homeUid(usual)), 409, "WrongHome");
        assertThat(home(named)).exists();

        assertThat(delete(record + "&home=" + homeUid(named)).status()).isEqualTo(200);
        assertThat(user.get("/api/v1/sessions").json().path("items").findValuesAsString("id"))
                .containsExactly(usual.field("id"));
        assertThat(home(named)).doesNotExist();
        assertThat(home(usual)).exists();
        assertProblem(delete(record), 404, "SessionNotFound");
    }

    @Test
    void deletingTheResourceKeepsTheHomeAndTheSameNameFindsItAgain() {
        Reply named = user.send("PUT", APP + "?name=thesis&wait=120s", null);
        String id = named.field("id");

        edit(id, stored -> sessions().delete(stored));
        await().atMost(PATIENCE)
                .until(() -> broker.bean(Backend.class).instances().find(id).isEmpty());

        assertThat(homeUid(user.send("PUT", APP + "?name=thesis&wait=120s", null)))
                .isEqualTo(homeUid(named));
    }

    @Test
    void aWishWrittenIntoTheResourceWaitsUntilTheSessionIsStopped() {
        Reply running = user.launch("app");

        edit(running.field("id"), stored -> sessions().updateSpec(stored, spec -> spec.deleteHome = homeUid(running)));
        await().atMost(PATIENCE)
                .until(() -> user.session("app").json().at("/home/reason").asString(""), "InUse"::equals);
        assertThat(user.session("app").field("phase")).isEqualTo("Running");
        assertThat(home(running)).exists();

        user.stop("app");
        await().atMost(PATIENCE).until(() -> homeUid(user.session("app")).isEmpty());
        assertThat(home(running)).doesNotExist();
    }

    private Reply delete(String rest) {
        return user.send("DELETE", APP + rest, null);
    }

    private static Shelf<SessionSpec, SessionStatus> sessions() {
        return broker.bean(Backend.class).store().sessions();
    }

    private static void edit(String id, Consumer<Stored<SessionSpec, SessionStatus>> change) {
        await().pollDelay(Duration.ZERO)
                .atMost(PATIENCE)
                .ignoreException(StaleWriteException.class)
                .untilAsserted(() -> change.accept(sessions().get(id).orElseThrow()));
    }

    private static void awaitEnd(Client owner, String phaseAndReason) {
        await().atMost(PATIENCE).untilAsserted(() -> {
            Reply session = owner.session("probed");
            assertThat(session.field("phase") + " " + session.field("reason")).isEqualTo(phaseAndReason);
        });
    }

    private static Instant stopsAt(Reply session) {
        assertThat(session.status()).as("%s", session).isEqualTo(200);
        return Instant.parse(session.field("stopsAt"));
    }

    private static String homeUid(Reply session) {
        assertThat(session.status()).as("%s", session).isEqualTo(200);
        return session.json().at("/home/uid").asString("");
    }

    private static Path home(Reply session) {
        return HomeApp.home(broker, session.field("id"));
    }
}
