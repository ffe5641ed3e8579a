package dev.podbroker.podapi;

import static dev.podbroker.testing.HomeApp.home;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.facade.Facade;
import dev.podbroker.gateway.Gateway;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionViews;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.HomeApp;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PodPortTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private LocalBroker broker;

    /** A running instance, and the client that calls as it. */
    private record Pod(Client owner, String user, String id, String secret, Client api) {}

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        broker = new LocalBroker(folder, "--broker.auth=header");
        broker.putApp("app", HomeApp.spec());
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    @Test
    void aSecretSpeaksForItsOwnInstanceAndOnlyWhileThatLasts() throws IOException {
        Pod one = run("app");
        Pod other = run("app");
        assertThat(one.api().get("/v1/session").field("user")).isEqualTo(one.user());
        assertThat(other.api().get("/v1/session").field("user")).isEqualTo(other.user());
        assertThat(one.api()
                        .as(other.user())
                        .get("/v1/session?user=" + other.user())
                        .field("user"))
                .isEqualTo(one.user());
        assertThat(one.api().get("/v1/session").field("stopsAt"))
                .isEqualTo(one.owner().session("app").field("stopsAt"))
                .isNotEmpty();

        one.owner().stop("app");
        assertThat(one.api().send("POST", "/v1/activity", null).status()).isEqualTo(401);
        one.owner().run("app");
        assertThat(one.api().send("POST", "/v1/activity", null).status()).isEqualTo(401);
        String next = Files.readString(home(broker, one.id()).resolve("secret"));
        assertThat(one.api()
                        .with("Authorization", "bearer " + next)
                        .send("POST", "/v1/activity", null)
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aSecretOpensNeitherTheApiNorASessionAndThePortServesNothingElse() throws IOException {
        Pod pod = run("app");
        Client withSecret = broker.client().with("Authorization", "Bearer " + pod.secret());
        assertThat(withSecret.get("/api/v1/sessions").status()).isEqualTo(401);
        assertThat(withSecret.visit(pod.owner().session("app").field("url")).status())
                .isEqualTo(401);

        assertThat(pod.api().as(pod.user()).get("/api/v1/sessions").status()).isEqualTo(404);
        assertThat(pod.api().get("/v1/activity").header("Allow")).isEqualTo("POST");
        Client anonymous = new Client(pod.api().port()).as(pod.user());
        for (Client unknown : List.of(
                anonymous,
                anonymous.with("Authorization", "Bearer"),
                anonymous.with("Authorization", pod.secret()),
                anonymous.with("Authorization", "Bearer " + pod.secret().substring(1)))) {
            assertThat(unknown.get("/v1/session").field("reason")).isEqualTo("UnknownSecret");
        }
    }

    @Test
    void connectionsBeyondTheLimitAreClosedAndTheirPlacesComeFree() throws IOException {
        List<Socket> silent = new ArrayList<>();
        // No call runs out of time here, so only the limit can close a connection.
        try (PodPort port = listen(Duration.ofDays(1))) {
            for (int i = 0; i <= PodPort.MOST_PER_ADDRESS; i++) {
                silent.add(connect(port));
            }
            assertThat(silent.get(PodPort.MOST_PER_ADDRESS).getInputStream().read())
                    .isEqualTo(-1);

            Socket lastWithin = silent.get(PodPort.MOST_PER_ADDRESS - 1);
            lastWithin.getOutputStream().write("GET /v1/session HTTP/1.1\r\nHost: broker\r\n\r\n".getBytes(UTF_8));
            assertThat(new String(lastWithin.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 401");

            Client next = new Client(port.port());
            await().atMost(PATIENCE)
                    .ignoreExceptions()
                    .until(() -> next.get("/v1/session").status() == 401);
        } finally {
            for (Socket socket : silent) {
                socket.close();
            }
        }
    }

    @Test
    void aSilentConnectionIsClosedWhenItsTimeIsUp() throws IOException {
        try (PodPort port = listen(Duration.ofMillis(100));
                Socket silent = connect(port)) {
            assertThat(silent.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void aPodsWordIsRecordedWhereItCountsAndTrafficIsNotOnceItIsTurnedOff() throws IOException {
        broker.putApp("chatty", HomeApp.spec() + "idle: {traffic: false}");
        broker.putApp("probed", HomeApp.spec() + "idle: {probe: {path: status, field: busy}}");
        Pod chatters = run("chatty");
        Pod speaks = run("chatty");
        Pod probed = run("probed");

        String url = chatters.owner().session("chatty").field("url");
        assertThat(chatters.owner().at(url).send("POST", "/secret", null).body())
                .isEqualTo(chatters.secret());
        assertThat(speaks.api().send("POST", "/v1/activity", null).field("phase"))
                .isEqualTo("Running");
        assertThat(probed.api().send("POST", "/v1/activity", null).field("phase"))
                .isEqualTo("Running");
        broker.bean(Gateway.class).close(); // Writes whatever it was holding back.

        Function<Pod, Session> stored =
                pod -> broker.bean(SessionIndex.class).byId(pod.id()).orElseThrow();
        await().atMost(PATIENCE).untilAsserted(() -> {
            assertThat(stored.apply(speaks).activeAt()).isPresent();
            assertThat(stored.apply(probed).inUseAt()).isPresent();
        });
        assertThat(stored.apply(chatters).activeAt()).isEmpty();
    }

    private PodPort listen(Duration longestCall) {
        PodCalls calls = new PodCalls(
                broker.bean(Backend.class),
                broker.bean(SessionIndex.class),
                broker.bean(SessionViews.class),
                instance -> {});
        return new PodPort(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                calls,
                broker.bean(Facade.class),
                longestCall);
    }

    private static Socket connect(PodPort port) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port.port());
        socket.setSoTimeout((int) PATIENCE.toMillis());
        return socket;
    }

    private Pod run(String app) throws IOException {
        String user = UUID.randomUUID() + "@example.com";
        Client owner = broker.client().as(user);
        owner.run(app);
        String id = owner.session(app).field("id");
        String secret = Files.readString(home(broker, id).resolve("secret"));
        URI address = URI.create(Files.readString(home(broker, id).resolve("pod-api")));
        assertThat(address.getHost()).isEqualTo("127.0.0.1");
        return new Pod(
                owner, user, id, secret, new Client(address.getPort()).with("Authorization", "Bearer " + secret));
    }
}
