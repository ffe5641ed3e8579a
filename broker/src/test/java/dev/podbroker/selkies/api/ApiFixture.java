package dev.podbroker.selkies.api;

import static org.awaitility.Awaitility.await;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.identity.User;
import dev.podbroker.session.SessionKey;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A broker with an app and a pool, and a new user for each test. */
abstract class ApiFixture {
    static final Duration PATIENCE = Duration.ofMinutes(1);
    static final String LAUNCHER = "https://apps.example.com";
    static final String STUCK = "container: {command: [sleep, '600']}\n";
    static final String OPTIONS = """
            defaultRepo: example.com/studio
            defaultTag: "1.0"
            nodeTiers: [{name: small}, {name: large}]
            userParams:
              - {name: theme, displayName: Theme, type: string, default: dark, regexp: "dark|light"}
              - {name: sound, type: bool}
              - {name: note}
            """;

    static LocalBroker broker;
    String user;
    Client ada;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        broker = new LocalBroker(
                folder,
                "--broker.auth=header",
                "--broker.url=" + LAUNCHER,
                "--broker.session-domain=s.example.com",
                "--POD_BROKER_PARAM_Title=Lab",
                "--POD_BROKER_PARAM_MetadataFilterPattern=^lab/");
        Files.writeString(
                broker.apps().resolve("studio.yaml"),
                """
                apiVersion: gcp.solutions/v1
                kind: BrokerAppConfig
                metadata: {name: studio, annotations: {lab/room: "7", lab/floor: "1", other: x}}
                spec:
                """
                        + (STUCK + OPTIONS
                                        + "editors: [ada@example.com]\nmetadata: {lab/floor: '2'}\ndomains: [studio.example.net]")
                                .indent(2));
        broker.putApp(
                "pool",
                STUCK + OPTIONS + "type: deployment\nuserWritableParams: [theme]\nauthorizedUsers: ['.*@example.com']");
        await().atMost(PATIENCE)
                .until(() -> broker.bean(Catalog.class).find("studio").isPresent());
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @BeforeEach
    void signIn() {
        user = UUID.randomUUID() + "@example.com";
        ada = broker.client().as(user);
    }

    static String said(Client.Reply reply) {
        return reply.status() + " " + reply.field("status");
    }

    static JsonNode json(String text) {
        return Json.parse(text, JsonNode.class);
    }

    SessionKey key(String app) {
        return new SessionKey(app, User.of(user), null);
    }

    static Optional<JsonNode> entry(Client.Reply list, String app) {
        return list.json()
                .path("apps")
                .valueStream()
                .filter(each -> each.path("name").asString().equals(app))
                .findFirst();
    }
}
