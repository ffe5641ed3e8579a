package dev.podbroker.selkies.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Choices;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.User;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionViews;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.HomeApp;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Selkies' API as users and their scripts call it. */
class UserCallsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final String LAUNCHER = "https://apps.example.com";
    private static final String STUCK = "container: {command: [sleep, '600']}\n";
    private static final String OPTIONS = """
            defaultRepo: example.com/studio
            defaultTag: "1.0"
            nodeTiers: [{name: small}, {name: large}]
            userParams:
              - {name: theme, displayName: Theme, type: string, default: dark, regexp: "dark|light"}
              - {name: sound, type: bool}
              - {name: note}
            """;

    private static LocalBroker broker;
    private String user;
    private Client ada;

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

    @Test
    void theListDescribesTheCallersAppsAndEditorsMatchWhole() {
        Client.Reply list = broker.client().as("ada@example.com").get("/broker/");

        assertThat(list.field("brokerName")).isEqualTo("Lab");
        assertThat(list.field("user")).isEqualTo("ada@example.com");
        assertThat(list.field("logoutURL")).isEqualTo(LAUNCHER + "/_gcp_iap/clear_login_cookie");
        assertThat(entry(list, "studio")).contains(json("""
                {"name": "studio", "type": "statefulset", "displayName": "studio", "description": "", "icon": "",
                 "launchURL": "/studio/", "defaultRepo": "example.com/studio", "defaultTag": "1.0",
                 "nodeTiers": ["small", "large"], "defaultTier": "small", "editable": true, "disableOptions": false,
                 "metadata": {"lab/room": "7", "lab/floor": "2"},
                 "params": [{"name": "theme", "displayName": "Theme", "type": "string", "default": "dark", "regexp": "dark|light"},
                            {"name": "sound", "displayName": "sound", "type": "bool", "default": "false"},
                            {"name": "note", "displayName": "note", "type": "string", "default": ""}]}"""));
        Client.Reply nadas = broker.client().as("nada@example.com.test").get("/broker/");
        assertThat(entry(nadas, "studio").orElseThrow().path("editable").asBoolean())
                .isFalse();
        assertThat(entry(nadas, "pool")).isEmpty();
    }

    @Test
    void aSessionIsLaunchedWatchedAndShutDown() throws IOException {
        broker.putApp("home", HomeApp.spec());
        assertThat(ada.get("/broker/home/").json()).isEqualTo(json("""
                {"code": 200, "status": "shutdown", "session_keys": [], "broker_objects": [], "creation_timestamp": ""}"""));
        assertThat(ada.get("/broker/home/session").field("session_start")).isEmpty();
        assertThat(said(ada.send("DELETE", "/broker/home/", null))).isEqualTo("202 terminating");

        Client.Reply created = ada.send("POST", "/broker/home/", null);
        Client.Reply ready =
                await().atMost(PATIENCE).until(() -> ada.get("/broker/home/"), reply -> reply.status() == 200);

        assertThat(created.json()).isEqualTo(json("""
                {"code": 202, "status": "created", "session_keys": null, "broker_objects": null, "creation_timestamp": ""}"""));
        assertThat(said(ready)).isEqualTo("200 ready");
        assertThat(ready.json().path("pod_status")).isEqualTo(json("{\"ready\": 1, \"waiting\": 0}"));
        assertThat(ready.json().at("/pod_ips/0").asString()).isEqualTo("127.0.0.1");
        assertThat(ada.get("/broker/home/session/").json()).isEqualTo(json("""
                        {"ip": "127.0.0.1", "session_key": "", "user": "%s", "session_start": "%d", "user_params": null}""".formatted(
                        user, Instant.parse(ready.field("creation_timestamp")).getEpochSecond())));
        assertThat(said(ada.send("POST", "/broker/home/", null))).isEqualTo("201 created");
        assertThat(ready.header("Set-Cookie"))
                .matches("broker_home=[0-9a-f]{40}; Max-Age=432000; Path=/home/; HttpOnly; SameSite=Lax; Secure");
        assertThat(ready.cookie()).isNotEqualTo(created.cookie());

        assertThat(ada.send("DELETE", "/broker/home/", null).header("Set-Cookie"))
                .startsWith("broker_home=; Max-Age=0; Path=/home/");
        await().atMost(PATIENCE).until(() -> said(ada.get("/broker/home/")).equals("200 shutdown"));
    }

    @Test
    void aLaunchDuringAShutdownIsCarriedOut() {
        ada.send("POST", "/broker/studio/", null);
        Client.Reply waiting = ada.get("/broker/studio/");
        assertThat(said(waiting)).isEqualTo("201 waiting");
        assertThat(waiting.field("code")).isEqualTo("200");
        assertThat(waiting.header("Set-Cookie")).isNull();

        ada.send("DELETE", "/broker/studio/", null);
        assertThat(said(ada.send("POST", "/broker/studio/", null))).isEqualTo("202 created");

        await().atMost(PATIENCE)
                .until(() -> broker.bean(Backend.class)
                        .instances()
                        .find(key("studio").id())
                        .filter(instance -> instance.alive() && instance.stamp().run() == 2)
                        .isPresent());
    }

    @Test
    void checksComeInSelkiesOrderAndUnknownAppsAndMethodsAreSaidToBe() throws IOException {
        broker.putApp("off", STUCK + "disabled: true");
        broker.putApp("missing", "container: {command: [no-such-program]}");
        Client nobody = broker.client();

        assertThat(nobody.get("/broker/").status()).isEqualTo(400);
        assertThat(nobody.get("/broker/none/").status()).isEqualTo(404);
        assertThat(nobody.get("/broker/pool/config").header("Location")).isEqualTo("/reservation-broker/pool/");
        assertThat(nobody.get("/broker/studio/").field("code")).isEqualTo("400");
        assertThat(nobody.get("/reservation-broker/pool/").status()).isEqualTo(401);
        assertThat(nobody.get("/reservation-broker/healthz").status()).isEqualTo(200);
        for (String path : List.of(
                "/broker/off/",
                "/broker/studio/x",
                "/reservation-broker/none/",
                "/reservation-broker/studio/",
                "/reservation-broker")) {
            assertThat(ada.get(path).field("code")).as(path).isEqualTo("404");
        }
        for (String path : List.of(
                "/broker/",
                "/broker/studio/",
                "/broker/studio/config",
                "/broker/studio/session",
                "/reservation-broker/pool/")) {
            assertThat(ada.send("PUT", path, null).header("Allow")).as(path).startsWith("GET");
            assertThat(ada.send("OPTIONS", path, null).status()).as(path).isEqualTo(405);
        }
        assertThat(said(ada.send("POST", "/broker/missing/", null)))
                .startsWith("500 ")
                .contains("no-such-program");
        assertThat(said(ada.send("POST", "/publish/studio/", "{}")))
                .startsWith("501 ")
                .contains("Docker socket");
        assertThat(ada.with("Origin", "https://other.example")
                        .send("POST", "/broker/studio/", null)
                        .status())
                .isEqualTo(403);
    }

    @Test
    void neitherTheCookieNorItsQueryParameterNamesTheCaller() {
        String real = ada.send("POST", "/broker/studio/", null).cookie();

        for (String cookie : List.of(real, "broker_studio=" + user + "#0000")) {
            String query = "?" + cookie.replace("#", "%23");
            Client withCookie = broker.client().with("Cookie", cookie);
            assertThat(withCookie.get("/broker/studio/" + query).status()).isEqualTo(400);
            assertThat(withCookie.get("/studio/").status()).isEqualTo(401);
            assertThat(withCookie
                            .as("bob@example.com")
                            .get("/broker/studio/session" + query)
                            .field("user"))
                    .isEqualTo("bob@example.com");
        }
    }

    @Test
    void aRedirectLeadsOnlyToOurHostsAndTheApps() {
        String sessionHost = "https://" + key("studio").id() + ".s.example.com";
        for (String target :
                List.of("/studio/?a=b", LAUNCHER + "/studio/", sessionHost + "/", "https://studio.example.net/x")) {
            Client.Reply reply = ada.get("/broker/studio/?r=" + URLEncoder.encode(target, UTF_8));
            assertThat(reply.status() + " " + reply.header("Location")).isEqualTo("307 " + target);
        }
        for (String target : List.of(
                "https://other.example/",
                "//other.example/",
                "/\\other.example",
                "/\t/other.example",
                LAUNCHER + "@other.example/",
                LAUNCHER + ".other.example/",
                LAUNCHER + ":8443/",
                "http://apps.example.com/",
                "https://studio-0123456789.s.example.com/",
                "javascript:alert(1)",
                LAUNCHER + "/\r\nX: y")) {
            assertThat(ada.get("/broker/studio/?r=" + URLEncoder.encode(target, UTF_8))
                            .status())
                    .as(target)
                    .isEqualTo(400);
        }
    }

    @Test
    void oneCheckOfTheWholeAddressGuardsBothTypesAndAMissingListClosesTheApp() throws IOException {
        broker.putApp("private", STUCK + "authorizedUsers: [ada@example.com]");
        broker.putApp("unlisted", STUCK + "authorization: {configMapRef: {name: gone}}");
        Client nada = broker.client().as("nada@example.com.test");

        assertThat(broker.client().as("ada@example.com").get("/broker/private/").status())
                .isEqualTo(200);
        assertThat(nada.send("POST", "/broker/private/", null).status()).isEqualTo(401);
        assertThat(nada.send("POST", "/reservation-broker/pool/", null).status())
                .isEqualTo(401);
        assertThat(said(ada.send("POST", "/broker/unlisted/", null)))
                .startsWith("401 ")
                .contains("closed to all");
        assertThat(broker.bean(SessionIndex.class).of(User.of("nada@example.com.test")))
                .isEmpty();
    }

    @Test
    void optionsAreStoredWithoutStartingAnythingAndDefaultsAreNotPinned() {
        ObjectNode config = (ObjectNode) ada.get("/broker/studio/config/").json();
        assertThat(config).isEqualTo(json("""
                {"appName": "studio", "user": "%s", "imageRepo": "example.com/studio", "imageTag": "1.0", "tags": [],
                 "nodeTier": "small", "params": {"theme": "dark", "sound": "false", "note": ""}}""".formatted(user)));
        config.put("nodeTier", "large").withObject("/params").put("theme", "light");

        assertThat(said(ada.with("Content-Type", "application/json; charset=utf-8")
                        .send("POST", "/broker/studio/config", Json.text(config))))
                .isEqualTo("200 user config updated");
        ada.send("POST", "/broker/studio/config", "{\"nodeTier\": \"\", \"params\": {\"theme\": \"\"}}");

        assertThat(ada.get("/broker/studio/config").json()).isEqualTo(config);
        Session stored = broker.bean(SessionIndex.class).find(key("studio")).orElseThrow();
        assertThat(stored.choices()).isEqualTo(new Choices("large", null, null, Map.of("theme", "light")));
        assertThat(stored.wanted()).isFalse();
        ada.send("POST", "/broker/studio/", null);
        assertThat(ada.session("studio").field("nodeTier")).isEqualTo("large");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"params\": {\"theme\": \"darkish\"}}",
                "{\"params\": {\"sound\": \"yes\"}}",
                "{\"params\": {\"note\": \"a\\nhostNetwork: true\"}}",
                "{\"params\": {\"other\": \"x\"}}",
                "{\"params\": []}",
                "{\"nodeTier\": \"huge\"}",
                "{\"imageRepo\": \"example.com/studio-too\"}",
                "{\"imageTag\": \"a b\"}",
                "{\"imageTag\": 1.10}",
                "[]",
                "{",
                ""
            })
    void aBadOptionIsRefusedAndNothingIsStored(String body) {
        assertThat(ada.send("POST", "/broker/studio/config", body).field("code"))
                .isEqualTo("400");
        assertThat(broker.bean(SessionIndex.class).find(key("studio"))).isEmpty();
    }

    @Test
    void aBundleIsGivenNoTextThatCouldBecomeYamlAndItsEmptyPoolStoresNothing() throws IOException {
        String bundle = "bundle: {configMapRef: {name: b}}\nserviceName: web\n" + OPTIONS;
        broker.putApp("bundled", bundle);
        broker.putApp("drained", bundle + "type: deployment");

        assertThat(said(ada.send("POST", "/broker/bundled/config", "{\"params\": {\"note\": \"a: {b}\"}}")))
                .startsWith("400 note may not hold");
        assertThat(said(ada.send("POST", "/reservation-broker/drained/", null))).startsWith("404 no pod");
        assertThat(broker.bean(SessionIndex.class).of(User.of(user))).isEmpty();
    }

    @Test
    void lockedOptionsAreRefused() throws IOException {
        broker.putApp("fixed", STUCK + OPTIONS + "disableOptions: true");
        broker.putApp("strict", STUCK + OPTIONS + "enableUserConfigAuth: true\nuserWritableParams: [sound]");

        assertThat(ada.send("POST", "/broker/fixed/config", "{}").status()).isEqualTo(400);
        assertThat(ada.send("POST", "/broker/strict/config", "{\"nodeTier\": \"large\"}")
                        .status())
                .isEqualTo(400);
        assertThat(ada.send(
                                "POST",
                                "/broker/strict/config",
                                "{\"nodeTier\": \"small\", \"params\": {\"sound\": \"true\"}}")
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aClaimTakesOnlyCheckedWritableParamsAndOnlyItsOwn() {
        String pool = "/reservation-broker/pool/";
        assertThat(ada.get(pool + "config").field("user")).isEmpty();
        assertThat(ada.send("POST", pool + "?theme=dark%3Breboot", null).status())
                .isEqualTo(400);

        Client.Reply claimed = ada.send("POST", pool + "?theme=light&sound=true", null);

        assertThat(said(claimed)).isEqualTo("200 assigned pod: " + key("pool").id());
        assertThat(claimed.header("Set-Cookie")).isNull();
        assertThat(ada.session("pool").json().path("params")).isEqualTo(json("{\"theme\": \"light\"}"));
        assertThat(said(ada.send("POST", pool, null)))
                .isEqualTo("200 pod for " + user + ": " + key("pool").id());
        assertThat(said(ada.get(pool))).isEqualTo("201 waiting");
        assertThat(said(ada.send("DELETE", pool, null))).isEqualTo("200 shutdown");

        assertThat(said(ada.send("POST", pool, null))).startsWith("200 assigned pod");
        assertThat(ada.session("pool").json().at("/params/theme").asString()).isEqualTo("dark");
    }

    @Test
    void aClaimThatGetsNoPodLeavesNoWishBehind() throws IOException {
        broker.putApp("full", STUCK + "type: deployment\nmaxSessions: 1");
        broker.client().as("first@example.com").send("POST", "/reservation-broker/full/", null);

        assertThat(ada.send("POST", "/reservation-broker/full/", null).status()).isEqualTo(404);
        await().atMost(PATIENCE)
                .until(() -> broker.bean(SessionViews.class).of(key("full")).phase() == Phase.STOPPED);
    }

    @Test
    void theListIsWholeWhileAnotherAppIsBeingRewritten() {
        CompletableFuture<Void> edits = CompletableFuture.runAsync(() -> {
            try {
                for (int i = 0; i < 3; i++) {
                    broker.putApp("edited", STUCK + "description: v" + i);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(5)).until(() -> {
            assertThat(entry(ada.get("/broker/"), "studio")).isPresent();
            return edits.isDone();
        });
        edits.join();
    }

    static String said(Client.Reply reply) {
        return reply.status() + " " + reply.field("status");
    }

    static JsonNode json(String text) {
        return Json.parse(text, JsonNode.class);
    }

    private SessionKey key(String app) {
        return new SessionKey(app, User.of(user), null);
    }

    private static Optional<JsonNode> entry(Client.Reply list, String app) {
        return list.json()
                .path("apps")
                .valueStream()
                .filter(each -> each.path("name").asString().equals(app))
                .findFirst();
    }
}
