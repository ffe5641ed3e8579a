package dev.podbroker.selkies.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.identity.User;
import dev.podbroker.session.Backend;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.HomeApp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Selkies' API as users and their scripts call it. */
class UserCallsTest extends ApiFixture {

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
}
