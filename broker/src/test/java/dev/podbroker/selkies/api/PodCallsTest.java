package dev.podbroker.selkies.api;

import static dev.podbroker.selkies.api.ApiFixture.json;
import static dev.podbroker.selkies.api.ApiFixture.said;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.audit.Audit;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Domains;
import dev.podbroker.identity.Gate;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.User;
import dev.podbroker.podapi.PodCalls;
import dev.podbroker.podapi.PodPort;
import dev.podbroker.quota.Quotas;
import dev.podbroker.selkies.BundleSessions;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.selkies.routing.Cases;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionViews;
import dev.podbroker.session.Wishes;
import dev.podbroker.settings.Addresses;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Selkies' API on the pods' port. The sessions are processes, and the test says which bundle's run each stands for. */
class PodCallsTest {
    private static final String STUCK = "container: {command: [sleep, '600']}\n";
    private static final InetAddress HERE = InetAddress.getLoopbackAddress();

    private static LocalBroker broker;
    private final Runs runs = new Runs();
    private PodPort port;
    private Client pod;

    private static final class Runs implements BundleSessions {
        private final Map<String, BundleSession> byId = new ConcurrentHashMap<>();
        private final Map<InetAddress, PoolPod> pool = new ConcurrentHashMap<>();

        @Override
        public Optional<BundleSession> find(String sessionId) {
            return Optional.ofNullable(byId.get(sessionId));
        }

        @Override
        public Optional<BundleSession> byCookie(String app, String value) {
            return byId.values().stream()
                    .filter(run -> run.app().equals(app) && run.cookieValue().equals(value))
                    .findFirst();
        }

        @Override
        public Optional<PoolPod> poolPodAt(InetAddress address) {
            return Optional.ofNullable(pool.get(address));
        }

        @Override
        public int freePods(String app) {
            return 0;
        }
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        broker = new LocalBroker(folder, "--broker.auth=header", "--broker.network.trusted-proxies=127.0.0.1");
        broker.putApp("vdi", STUCK);
        broker.putApp("other", STUCK);
        broker.putApp("pool", STUCK + "type: deployment");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    /** A second API over the same store, as another replica is. */
    @BeforeEach
    void listen() {
        Backend backend = broker.bean(Backend.class);
        SessionIndex index = broker.bean(SessionIndex.class);
        SessionViews views = broker.bean(SessionViews.class);
        SelkiesApi api = new SelkiesApi(new SelkiesApi.Parts(
                SelkiesSettings.NONE,
                backend,
                runs,
                broker.bean(Addresses.class),
                broker.bean(Gate.class),
                broker.bean(Catalog.class),
                broker.bean(Domains.class),
                index,
                views,
                broker.bean(Wishes.class),
                broker.bean(Quotas.class),
                broker.bean(Audit.class)));
        port = new PodPort(new InetSocketAddress(HERE, 0), new PodCalls(backend, index, views, instance -> {}), api);
        pod = new Client(port.port()).with("Host", "broker.example.com");
    }

    @AfterEach
    void close() {
        port.close();
    }

    @Test
    void aCookieValueAloneGivesItsSessionsStatusAndShutsItDown() {
        BundleSessions.BundleSession run = launch("vdi");
        BundleSessions.BundleSession neighbour = launch("vdi");
        Client watchdog = pod.with("Cookie", "a=b; broker_vdi=" + run.cookieValue());

        assertThat(watchdog.get("/broker/vdi/").json()).isEqualTo(json("""
                {"code": 200, "status": "waiting", "session_keys": ["abc-defg-hij"],
                 "broker_objects": ["Service", "StatefulSet"], "creation_timestamp": "2023-11-14T22:13:20Z",
                 "nodes": ["node-1"], "pod_ips": ["10.0.0.5"], "pod_status": {"ready": 0, "waiting": 1},
                 "containers": {"desktop": "containerd://1"}, "images": {"desktop": "example.com/desktop:1"}}"""));
        assertThat(watchdog.as(neighbour.user()).get("/broker/vdi/session/").json())
                .isEqualTo(json("""
                {"ip": "10.0.0.5", "session_key": "abc-defg-hij", "user": "%s", "session_start": "1700000000",
                 "user_params": null}""".formatted(run.user())));
        assertThat(pod.get("/broker/vdi/session?broker_vdi=" + run.cookieValue())
                        .field("user"))
                .isEqualTo(run.user());

        assertThat(said(watchdog.send("DELETE", "/broker/vdi/", null))).isEqualTo("202 terminating");
        assertThat(stored(run).wanted()).isFalse();
        assertThat(stored(neighbour).wanted()).isTrue();
    }

    @Test
    void aCookieValueIsGoodForNothingElseAndSignsNoBrowserIn() {
        BundleSessions.BundleSession run = launch("vdi");
        String cookie = "broker_vdi=" + run.cookieValue();
        Client own = pod.with("Cookie", cookie + "; broker_other=" + run.cookieValue());

        assertThat(own.send("POST", "/broker/vdi/", null).status()).isEqualTo(401);
        assertThat(own.get("/broker/vdi/config").status()).isEqualTo(401);
        assertThat(own.get("/broker/other/").status()).isEqualTo(401);
        assertThat(own.get("/broker/").status()).isEqualTo(400);
        assertThat(own.get("/broker/none/").status()).isEqualTo(404);
        assertThat(own.get("/broker/pool/").status()).isEqualTo(302);
        assertThat(own.get("/broker/vdi/?r=/vdi/").header("Location")).isNull();
        assertThat(own.get("/v1/session").status()).isEqualTo(401);
        assertThat(pod.as(run.user()).get("/broker/vdi/").status()).isEqualTo(400);
        assertThat(pod.with("Cookie", "broker_vdi=" + run.user() + "#00")
                        .get("/broker/vdi/")
                        .status())
                .isEqualTo(401);
        assertThat(broker.client().with("Cookie", cookie).get("/broker/vdi/").status())
                .isEqualTo(400);
        assertThat(broker.client().with("Cookie", cookie).get("/vdi/").status()).isEqualTo(401);
    }

    @Test
    void aPodsShutdownNeverEndsALaterRun() {
        BundleSessions.BundleSession run = launch("vdi");
        Wishes wishes = broker.bean(Wishes.class);
        wishes.stop(stored(run).key());
        broker.client().as(run.user()).send("POST", "/broker/vdi/", null);

        wishes.stopRun(stored(run).key(), 1);

        assertThat(stored(run).wanted()).isTrue();
    }

    @Test
    void aPoolPodIsKnownByTheAddressThatItConnectsFromAndNotByAHeader() throws IOException {
        BundleSessions.BundleSession claim = launch("pool");
        BundleSessions.PoolPod claimed = new BundleSessions.PoolPod("pool", "pool", "pool-a", "uid", claim.sessionId());
        runs.pool.put(InetAddress.getByName("10.0.0.5"), claimed);
        Client stranger =
                pod.with("X-Forwarded-For", "10.0.0.5").with("Cookie", "broker_session=session@localhost#deadbeef");
        assertThat(stranger.get("/reservation-broker/session/").status()).isEqualTo(404);
        assertThat(stranger.send("DELETE", "/reservation-broker/session/", null).status())
                .isEqualTo(404);
        assertThat(stranger.get("/reservation-broker/pool/").status()).isEqualTo(401);
        assertThat(stored(claim).wanted()).isTrue();

        runs.pool.put(HERE, claimed);

        for (String name : List.of("session", "metadata", "shutdown")) {
            Client.Reply reply = pod.get("/reservation-broker/" + name + "/");
            assertThat(reply.field("user")).isEqualTo(claim.user());
            assertThat(reply.json().path("user_params")).isEqualTo(json("{\"theme\": \"dark\"}"));
        }
        assertThat(said(pod.get("/reservation-broker/pool/"))).isEqualTo("201 waiting");
        assertThat(pod.send("POST", "/reservation-broker/session/", null).status())
                .isEqualTo(400);
        assertThat(said(pod.send("DELETE", "/reservation-broker/session/", null)))
                .isEqualTo("200 shutdown");
        assertThat(stored(claim).wanted()).isFalse();
    }

    @Test
    void aFreePoolPodLearnsThatItIsFree() {
        runs.pool.put(HERE, new BundleSessions.PoolPod("pool", "pool", "pool-a", "uid", null));

        assertThat(pod.get("/reservation-broker/pool/").status()).isEqualTo(204);
        assertThat(pod.send("POST", "/reservation-broker/pool/", null).status()).isEqualTo(400);
        assertThat(pod.get("/reservation-broker/session/").status()).isEqualTo(404);
        assertThat(said(pod.send("DELETE", "/reservation-broker/session/", null)))
                .startsWith("501 ")
                .contains("no right");
    }

    private BundleSessions.BundleSession launch(String app) {
        SessionKey key = new SessionKey(app, User.of(UUID.randomUUID() + "@example.com"), null);
        broker.client().as(key.user().address()).send("PUT", "/api/v1/sessions/" + app, null);
        await().atMost(Duration.ofMinutes(1))
                .until(() ->
                        broker.bean(Backend.class).instances().find(key.id()).isPresent());
        Pod desktop = Cases.pod("desktop-0", "10.0.0.5", Map.of())
                .edit()
                .editMetadata()
                .withCreationTimestamp("2023-11-14T22:13:20Z")
                .addToAnnotations("app.broker/session-key", "abc-defg-hij")
                .addToAnnotations("app.broker/last-applied-object-types", "Service,StatefulSet")
                .endMetadata()
                .editSpec()
                .withNodeName("node-1")
                .endSpec()
                .editStatus()
                .addNewContainerStatus()
                .withName("desktop")
                .withContainerID("containerd://1")
                .withImage("example.com/desktop:1")
                .endContainerStatus()
                .endStatus()
                .build();
        BundleSessions.BundleSession run = new BundleSessions.BundleSession(
                key.id(),
                app,
                key.user().address(),
                "user-" + key.user().id(),
                "abc-defg-hij",
                Keys.randomHex(20),
                Map.of("theme", "dark"),
                List.of("Service", "StatefulSet"),
                Instant.ofEpochSecond(1_700_000_000),
                List.of(desktop));
        runs.byId.put(key.id(), run);
        return run;
    }

    private static Session stored(BundleSessions.BundleSession run) {
        return broker.bean(SessionIndex.class).byId(run.sessionId()).orElseThrow();
    }
}
