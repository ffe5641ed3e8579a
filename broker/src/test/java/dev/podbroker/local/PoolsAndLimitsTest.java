package dev.podbroker.local;

import static dev.podbroker.testing.Waits.withinAMinute;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Variables;
import dev.podbroker.identity.Keys;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Limits and warm pools through the API, on real processes. */
class PoolsAndLimitsTest {
    @TempDir
    static Path folder;

    private static LocalBroker broker;
    private final String app = "app-" + Keys.randomHex(3);
    private final Client ada = broker.client().as("ada-" + app + "@example.com");
    private final Client bob = broker.client().as("bob-" + app + "@example.com");

    @BeforeAll
    static void start() throws IOException {
        broker = new LocalBroker(folder, "--broker.auth=header", "--broker.routing=path", "--broker.limits.per-user=1");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void theApiRefusesPastAUsersLimitAndGivesThePlacePastASharedOne() throws Exception {
        putApp(app, "maxSessions: 1");
        putApp(app + "-other", "");
        ada.run(app);

        Client.Reply refused = ada.launch(app + "-other");
        assertThat(refused.status() + " " + refused.field("reason")).isEqualTo("409 UserLimitReached");
        assertThat(refused.field("detail")).contains(app);

        bob.send("PUT", "/api/v1/sessions/" + app, null);
        Client.Reply queued = withinAMinute()
                .until(() -> bob.session(app), reply -> reply.field("phase").equals("Queued"));
        assertThat(queued.json().path("queuePosition").asInt()).isEqualTo(1);
        assertThat(bob.get("/_broker/launch/" + app).body()).contains("You are next in the queue.");

        ada.stop(app);
        withinAMinute().until(() -> bob.session(app).field("phase"), "Running"::equals);
    }

    @Test
    void eachWarmInstanceHasASecretThatOutlastsItsClaimAndOpensNothingOfAnothers() throws Exception {
        putApp(app, "warmPool: {size: 3}");
        withinAMinute()
                .until(() -> broker.bean(Catalog.class)
                        .find(app)
                        .map(each -> each.stored().status().warmPool)
                        .filter(pool -> pool.ready == 3)
                        .isPresent());
        Backend backend = broker.bean(Backend.class);
        List<Instance> spares = backend.workloads().spares().all();
        List<String> secrets = spares.stream()
                .map(spare -> spare.secret(backend.keys().keys()))
                .toList();

        ada.run(app);
        bob.run(app);

        String adas = file(ada, "secret");
        assertThat(secrets).doesNotHaveDuplicates().contains(adas, file(bob, "secret"));
        assertThat(adas).isNotEqualTo(file(bob, "secret"));
        Client podPort = new Client(URI.create(file(ada, "api")).getPort());
        assertThat(secrets)
                .map(secret -> podPort.with("Authorization", "Bearer " + secret).get("/v1/session"))
                .map(reply -> reply.status() == 200 ? reply.field("user") : "refused with " + reply.status())
                .containsExactlyInAnyOrder(
                        "ada-" + app + "@example.com", "bob-" + app + "@example.com", "refused with 401");
        Client asPod = broker.client().with("Authorization", "Bearer " + adas);
        assertThat(asPod.get("/api/v1/sessions").status()).isEqualTo(401);
        assertThat(asPod.get("/" + app + "/secret").status()).isEqualTo(401);

        Path worked = Path.of(file(ada, "folder"));
        assertThat(worked).isDirectory();
        ada.stop(app);
        assertThat(worked).doesNotExist();
    }

    private static String file(Client owner, String name) {
        String url = owner.get("/api/v1/sessions").json().at("/items/0/url").asString();
        return owner.visit(url + name).body().strip();
    }

    private static void putApp(String name, String more) throws Exception {
        String classes = Path.of(HomeServer.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
        String script = "echo $BROKER_SECRET > secret; echo $BROKER_POD_API > api; pwd > folder; exec \"$@\"";
        List<String> command = Stream.of(
                        "sh", "-c", script, "sh", LocalFixture.JAVA, "-cp", classes, HomeServer.class.getName())
                .map(Variables::literal)
                .toList();
        broker.putApp(name, "container: {command: " + Json.text(command) + "}\n" + more);
    }
}
