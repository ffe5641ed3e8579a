package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who gets through when every session shares the launcher's host, and what each side then sees. */
class PathRoutingTest {
    @RegisterExtension
    static final Rig rig = Rig.byPath();

    @Test
    void theSameLinkLeadsEachUserToTheirOwnSession() throws IOException {
        Scripted ada = rig.run();
        Scripted bob = rig.run();

        for (String path :
                List.of("/", "/../" + ada.id() + "/", "/%2e%2e/" + ada.id(), "/?name=" + ada.id(), "//" + ada.id())) {
            Message seen = bob.relay(bob.request(
                            "GET",
                            path,
                            "X-Forwarded-User: " + ada.key().user(),
                            "X_Forwarded_Email: " + ada.key().user(),
                            "X-Forwarded-Host: " + ada.id() + ".localhost",
                            "Cookie: podbroker-session=" + ada.id()))
                    .request();
            assertThat(seen.headerLines())
                    .contains(bob.owner())
                    .noneMatch(line -> line.contains(ada.key().user().id())
                            || line.contains(ada.key().user().address()));
        }
        assertThat(rig.get(rig.launcher() + "/" + ada.id() + "/", bob.owner()).status())
                .isEqualTo(404);
        assertThat(rig.get(ada.url("/"), "X-Forwarded-Email: " + rig.newUser()).refusal())
                .isEqualTo("503 NotRunning");
        assertThat(rig.get(ada.url("/"), ada.owner(), bob.owner()).refusal()).isEqualTo("401 SignedOut");
        assertThat(ada.call("GET", "/first").seen().startLine()).startsWith("GET /first");
    }

    @Test
    void aMalformedAddressOfOurOwnIsRefusedWithItsCause() throws IOException {
        assertThat(rig.get(rig.launcher() + "/api/v1/apps?name=%zz", "X-Forwarded-Email: " + rig.newUser())
                        .refusal())
                .isEqualTo("400 BadRequest");
    }

    @Test
    void eachRequestOnAProxysConnectionIsJudgedAnew() throws IOException {
        Scripted ada = rig.run();
        Scripted bob = rig.run();
        Scripted.Call call = ada.call("GET", "/");
        call.app().answer("ada's");
        call.client().read();

        call.client().send(bob.request("GET", "/"));
        bob.accept().answer("bob's");
        assertThat(call.client().read().body()).isEqualTo("bob's");
        call.client().send(Rig.request("GET", ada.url("/")) + Rig.request("GET", rig.launcher() + "/api/v1/sessions"));
        assertThat(call.client().read().status()).isEqualTo(401);
        assertThat(call.client().read().status()).isEqualTo(401);
    }

    @Test
    void aRequestNeedsOneKnownHostAndAPath() throws IOException {
        Scripted session = rig.run();

        for (String host : List.of("other.example", session.id() + ".localhost", "localhost.other.example")) {
            assertThat(rig.get("http://" + host + "/app/", session.owner()).refusal())
                    .isEqualTo("421 UnknownHost");
        }
        for (String request : List.of(
                Wire.head("GET /app/ HTTP/1.1", session.owner()),
                Rig.request("GET", "http://localhost:1@other.example/app/", session.owner()),
                session.request("GET", "/", "Host: localhost"),
                session.request("GET", "/").replace("GET /", "GET http://localhost/"))) {
            assertThat(rig.send(request).read().status()).as(request).isEqualTo(400);
        }
        assertThat(rig.get(rig.launcher() + Visits.PATH, session.owner()).status())
                .isEqualTo(404);
    }

    @Test
    void probesNeedNeitherSignInNorAKnownHost() throws IOException {
        assertThat(rig.get("http://pod-address.example/healthz").status()).isEqualTo(200);
        assertThat(rig.get("http://pod-address.example/readyz?verbose").status())
                .isEqualTo(200);
    }

    @Test
    void anAppsNameGetsItsSlash() throws IOException {
        String user = "X-Forwarded-Email: " + rig.newUser();

        assertThat(rig.get(rig.launcher() + "/app?a=%2F", user).header("Location"))
                .isEqualTo("/app/?a=%2F");
        assertThat(rig.send(Rig.request("POST", rig.launcher() + "/app", user))
                        .read()
                        .status())
                .isEqualTo(307);
    }

    @Test
    void aBrokenAccessRuleRefusesTheOwnerOfARunningSession() throws IOException {
        rig.broker().putApp("guarded", Rig.APP + "authorizedUsers: ['.*@example.com']\n");
        Scripted session = rig.run("guarded", rig.newUser());
        String uid = session.instance().uid();
        session.relay(session.request("GET", "/"));

        rig.broker().putApp("guarded", Rig.APP + "authorizedUsers: []\n");
        assertThat(rig.get(session.url("/"), session.owner()).refusal()).isEqualTo("403 InvalidAccessRule");

        rig.broker().putApp("guarded", Rig.APP);
        session.relay(session.request("GET", "/"));
        assertThat(session.instance().uid()).isEqualTo(uid);
    }

    @Test
    void pathAndQueryPassByteForByte() throws IOException {
        Scripted session = rig.run();

        for (String target : List.of(
                "/",
                "/?",
                "/a%2Fb/%2e%2e/../c;v=1//d/?x=%zz&y=a+b&&z=|{}[]^`\"",
                "/caf\303\251?\377=%ff",
                "/_broker/session",
                "/app/")) {
            assertThat(session.relay(session.request("GET", target)).request().startLine())
                    .isEqualTo("GET " + target + " HTTP/1.1");
        }
    }

    @Test
    void theAppSeesItsOwnHeadersAndOursButNoCredential() throws IOException {
        Scripted session = rig.run();
        String host = "localhost:" + rig.broker().port();

        Message seen = session.relay(session.request(
                        "GET",
                        "/",
                        "Cookie: theme=dark; podbroker-user=x; _oauth2_proxy_0=x; __Host-podbroker-session=x; json={\"a\": \"b=c\"}",
                        "Cookie: GCP_IAAP_AUTH_TOKEN_1=x; __Host-GCP_IAP_UID=x; corp_sso_id=x",
                        "Authorization: Bearer x",
                        "Authorization: basic eDp4",
                        "Proxy-Authorization: Basic eDp4",
                        "X-Goog-IAP-JWT-Assertion: x",
                        "X-Goog-Authenticated-User-Email: x",
                        "X-Auth-Request-Access-Token: x",
                        "X-Forwarded-Access-Token: x",
                        "X-Amzn-Oidc-Data: x",
                        "Cf-Access-Jwt-Assertion: x",
                        "X-Broker-Proxy-Secret: x",
                        "X-Forwarded-Groups: x",
                        "X-Forwarded-For: x",
                        "X-Forwarded-Proto: x",
                        "X_Forwarded_Prefix: x",
                        "Forwarded: for=x",
                        "X-Real-IP: x",
                        "Connection: X-Hop, X-Forwarded-Email, Host",
                        "X-Hop: x",
                        "Keep-Alive: x",
                        "TE: trailers",
                        "X-Own: one",
                        "X-Own: caf\303\251"))
                .request();

        assertThat(seen.headerLines())
                .containsExactlyInAnyOrder(
                        "Host: " + host,
                        "Cookie: theme=dark; json={\"a\": \"b=c\"}",
                        "X-Own: one",
                        "X-Own: caf\303\251",
                        "X-Forwarded-For: 127.0.0.1",
                        "X-Forwarded-Host: " + host,
                        "X-Forwarded-Proto: http",
                        "X-Forwarded-Prefix: /app",
                        session.owner());
        assertThat(session.relay(session.request("GET", "/", "Authorization: token own"))
                        .request()
                        .header("Authorization"))
                .isEqualTo("token own");
    }

    @Test
    void anAppThatKnowsItsPrefixKeepsItAndGetsItsSecret() throws IOException {
        rig.broker()
                .putApp(
                        "lab",
                        Rig.APP + "  stripPrefix: false\n  headers: {Authorization: 'token $(BROKER_SECRET)'}\n");
        Scripted session = rig.run("lab", rig.newUser());
        Path file = rig.broker().data().resolve("homes").resolve(session.id()).resolve("secret");
        await().until(() -> Files.exists(file) && Files.size(file) > 32);

        Scripted.Seen seen =
                session.relay(session.request("GET", "/tree", "Authorization: token guess"), "Location: /login");

        assertThat(seen.request().startLine()).isEqualTo("GET /lab/tree HTTP/1.1");
        assertThat(seen.request().header("Authorization"))
                .isEqualTo("token " + Files.readString(file).strip());
        assertThat(seen.request().header("X-Forwarded-Prefix")).isNull();
        assertThat(seen.reply().header("Location")).isEqualTo("/login");
    }

    @Test
    void anAppsReplyCanAffectOnlyItsOwnSession() throws IOException {
        Scripted session = rig.run();

        Message reply = session.relay(
                        session.request("GET", "/"),
                        "Set-Cookie: a=1; Expires=Wed, 21 Oct 2065 07:28:00 GMT; HttpOnly",
                        "Set-Cookie: podbroker-user=x",
                        "Set-Cookie: __HOST-PodBroker-session=x",
                        "Set-Cookie: =podbroker-user=x",
                        "Set-Cookie: _oauth2_proxy=x",
                        "Set-Cookie: corp_sso=x",
                        "Set-Cookie: domain=2; Domain=localhost; Path=/x;dOmAiN = example.com",
                        "Service-Worker-Allowed: /",
                        "Clear-Site-Data: \"*\"",
                        "X-Accel-Redirect: /internal",
                        "Keep-Alive: timeout=5",
                        "X-Own: kept")
                .reply();

        assertThat(reply.headers("Set-Cookie"))
                .containsExactly("a=1; Expires=Wed, 21 Oct 2065 07:28:00 GMT; HttpOnly", "domain=2; Path=/x");
        assertThat(reply.headerLines())
                .map(line -> line.split(":", -1)[0].toLowerCase(Locale.ROOT))
                .containsOnly("set-cookie", "content-length", "x-own");
    }

    @Test
    void aRedirectGetsOnePrefix() throws IOException {
        Scripted session = rig.run();
        String own = rig.launcher();

        for (Map.Entry<String, String> redirect : Map.of(
                        "/login?next=/",
                        "/app/login?next=/",
                        "/app/login",
                        "/app/login",
                        "/app#top",
                        "/app#top",
                        "/apple",
                        "/app/apple",
                        "login",
                        "login",
                        own + "/login",
                        own + "/app/login",
                        own + "?a",
                        own + "/app/?a",
                        own + "0/login",
                        own + "0/login",
                        "//other.example/",
                        "//other.example/",
                        "https://other.example/",
                        "https://other.example/")
                .entrySet()) {
            assertThat(session.relay(session.request("GET", "/"), "Location: " + redirect.getKey())
                            .reply()
                            .header("Location"))
                    .isEqualTo(redirect.getValue());
        }
    }
}
