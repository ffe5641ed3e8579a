package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** TURN credentials in local mode: the file, and the API on both hosts. */
class TurnTest {
    private static final String SECRET = "a secret of some length";
    private static final String API = "/api/v1/sessions/sketchpad/turn";
    private static final String OWN = "/_broker/session/turn";

    @TempDir
    static Path folder;

    private static LocalBroker broker;

    @BeforeAll
    static void start() throws IOException {
        broker = new LocalBroker(
                folder,
                "--broker.auth=header",
                "--broker.turn.urls=turn:127.0.0.1",
                "--broker.turn.secret=" + SECRET,
                "--broker.turn.lifetime=10s");
        SampleApps.addSketchpad(broker);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void onlyTheOwnerOfARunningSessionGetsCredentialsOnEitherHost() {
        Client ada = broker.client().as("ada@example.com");
        Client bob = broker.client().as("bob@example.com");
        assertThat(ada.get(API).field("reason")).isEqualTo("NotRunning");

        String url = ada.run("sketchpad");

        for (Client.Reply reply : List.of(ada.get(API), ada.at(url).get(OWN))) {
            assertThat(reply.json().at("/iceServers/1/username").asString())
                    .matches("\\d+:" + ada.session("sketchpad").field("id"));
            assertThat(reply.header("Cache-Control")).isEqualTo("no-store");
            assertThat(reply.body()).doesNotContain(SECRET);
        }
        assertThat(bob.get(API).status()).isEqualTo(409);
        assertThat(bob.at(url).get(OWN).status()).isEqualTo(403);
        assertThat(broker.client().get(API).status()).isEqualTo(401);
        assertThat(ada.get(API + "?name=other").status()).isEqualTo(409);
        assertThat(ada.get("/api/v1/sessions/absent/turn").field("reason")).isEqualTo("AppNotFound");
        ada.stop("sketchpad");
        assertThat(ada.get(API).status()).isEqualTo(409);
    }

    @Test
    void theFileIsRenewedUnderTheSameProcessAndGoesWithIt() throws IOException {
        Client cy = broker.client().as("cy@example.com");
        Path told = launchTelling(cy, "telling", "");
        Path file = Path.of(Files.readAllLines(told).get(0));
        String process = Files.readString(told);
        String first = usernameIn(file);

        await().atMost(Duration.ofMinutes(1)).until(() -> usernameIn(file).compareTo(first) > 0);

        assertThat(told).hasContent(process);
        assertThat(Files.getPosixFilePermissions(file))
                .allMatch(right -> right.name().startsWith("OWNER"));
        cy.stop("telling");
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.notExists(file));
    }

    @Test
    void anAppThatDeclinesGetsNeitherFileNorAnswer() throws IOException {
        Client di = broker.client().as("di@example.com");

        assertThat(Files.readAllLines(launchTelling(di, "declining", "turn: false")))
                .startsWith("$(BROKER_RTC_CONFIG)");
        assertThat(di.get("/api/v1/sessions/declining/turn").field("reason")).isEqualTo("NoTurnServer");
    }

    /** Launches an app that writes down where its file is, and its process id. */
    private static Path launchTelling(Client user, String app, String more) throws IOException {
        broker.putApp(app, """
                appEnv: [{name: WHERE, value: $(BROKER_RTC_CONFIG)}]
                container:
                  command: [sh, -c, 'printf "%%s\\n" "$WHERE" $$$$ > draft; mv draft told; exec sleep 600']
                  %s
                """.formatted(more));
        String id = user.send("PUT", "/api/v1/sessions/" + app, null).field("id");
        Path told = broker.data().resolve("homes").resolve(id).resolve("told");
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(told));
        return told;
    }

    private static String usernameIn(Path file) throws IOException {
        return Json.parse(Files.readString(file), JsonNode.class)
                .at("/iceServers/1/username")
                .asString();
    }
}
