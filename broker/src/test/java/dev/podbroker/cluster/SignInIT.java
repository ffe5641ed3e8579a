package dev.podbroker.cluster;

import static dev.podbroker.testing.IdentityProvider.claims;
import static dev.podbroker.testing.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.Passes;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.User;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Browsers;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.IdentityProvider;
import java.io.IOException;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two gateways that share nothing but the cluster, with a provider in front and real pods behind. */
class SignInIT extends ClusterFixture {
    /** Answers a WebSocket's handshake and then keeps it open; answers anything else with the visitors of its home. */
    private static final String SERVER = """
            while read -r line; line=${line%?}; [ -n "$line" ]; do
              case $line in Sec-WebSocket-Key:*) key=${line#*: } ;; esac
            done
            if [ -z "$key" ]; then
              printf 'HTTP/1.0 200 OK\\r\\nContent-Type: text/plain\\r\\n\\r\\n'; exec cat "$HOME/visitors"
            fi
            accept=`printf %s "${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11" | sha1sum | cut -c1-40 | xxd -r -p | base64`
            printf 'HTTP/1.1 101 OK\\r\\nConnection: Upgrade\\r\\nUpgrade: websocket\\r\\nSec-WebSocket-Accept: %s\\r\\n\\r\\n' "$accept"
            cat >/dev/null
            """;

    private static IdentityProvider provider;
    private static Balancer balancer;
    private static Platform platform;
    private static Broker first;
    private static Broker second;

    @BeforeAll
    static void start() throws IOException {
        Cluster.get().requireNodeNetwork();
        provider = new IdentityProvider();
        balancer = new Balancer();
        Installation own = new Installation();
        String[] oidc = Stream.concat(
                        Stream.of("--auth=oidc", "--admin-group=platform"),
                        IdentityProvider.settings(provider.port()).stream())
                .toArray(String[]::new);
        first = new Broker(own, "gateway", Routing.HOST, balancer.url(), own.cluster.apiUrl(), oidc);
        second = new Broker(own, "gateway", Routing.HOST, balancer.url(), own.cluster.apiUrl(), oidc);
        Broker controller = new Broker(own, "controller", Routing.HOST, balancer.url(), own.cluster.apiUrl());
        platform = new Platform(own, first.awaitReady(), controller.awaitReady());
        second.awaitReady();
    }

    @AfterAll
    static void stop() throws IOException {
        if (platform != null) {
            Stream.of(first, second, platform.controller()).forEach(Broker::kill);
            platform.installation().remove();
            balancer.close();
            provider.close();
        }
    }

    @Override
    Platform platform() {
        return platform;
    }

    @Test
    void aSignInEndsOnAnotherReplicaAndASignOutClosesTheStreamsOfAll() {
        String app = addServer("authorizedGroups: [science]");
        String ada = unique("ada") + "@example.com";
        try (BrowserContext browser = Browsers.open()) {
            Page tab = browser.newPage();
            balancer.sendTo(first);
            tab.navigate(balancer.url() + "/" + app + "/deep/link?x=1");
            balancer.sendTo(second);
            IdentityProvider.submit(tab, "ada", claims(ada, "groups", List.of("science")));
            // The provider is another site, so the session waits for a click.
            tab.locator("#progress")
                    .getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName("Start"))
                    .click();
            tab.getByText(ada).and(tab.locator("pre")).waitFor();
            assertThat(tab.url()).contains(app + "-" + User.of(ada).id()).endsWith("/deep/link?x=1");

            String open =
                    "() => new Promise(opened => { const socket = new WebSocket(location.origin.replace('http', 'ws'));"
                            + " socket.onopen = opened; socket.onclose = event => (window.codes ??= []).push(event.code); })";
            tab.evaluate(open);
            balancer.sendTo(first);
            tab.evaluate(open);
            String cookies = browser.cookies().stream()
                    .map(cookie -> cookie.name + "=" + cookie.value)
                    .collect(Collectors.joining("; "));
            Page launcher = browser.newPage();
            launcher.navigate(balancer.url());
            assertThat(second.client().with("Cookie", cookies).visit(tab.url()).body())
                    .contains(ada);
            assertThat(tab.evaluate("() => window.codes")).isNull();

            launcher.getByLabel("Sign out").click();

            tab.waitForFunction("() => window.codes?.length === 2");
            assertThat(tab.evaluate("() => window.codes")).isEqualTo(List.of(1008, 1008));
            for (Broker gateway : List.of(first, second)) {
                Client stale = gateway.client().with("Cookie", cookies);
                assertThat(stale.visit(tab.url()).refusal()).isEqualTo("401 SignedOut");
                assertThat(stale.get("/api/v1/me").refusal()).isEqualTo("401 SignedOut");
            }
        }
        eventually().untilAsserted(() -> {
            assertThat(second.output()).contains("\"event\":\"sign-in\",\"user\":\"" + ada);
            assertThat(first.output()).contains("\"event\":\"sign-out\",\"user\":\"" + ada);
            assertThat(platform.controller().output()).contains("\"event\":\"session-phase\",\"user\":\"" + ada);
        });
        assertThat(first.output() + second.output()).doesNotContain("the client's secret", "eyJ", "code=");
    }

    @Test
    void aRenamedUserKeepsTheirClaimAndANewHolderOfTheAddressGetsAnother() {
        String app = addServer("");
        String before = unique("ada") + "@example.com";
        String after = "new." + before;
        String token = bearer(first, "ada", before)
                .send("POST", "/api/v1/tokens", "{\"name\": \"ci\"}")
                .field("token");
        String url = second.client().with("Authorization", "Bearer " + token).run(app);
        Client platformAdmin = first.client()
                .with(
                        "Authorization",
                        "Bearer " + provider.token("admin", claims("admin@example.com", "groups", "platform")));

        eventually()
                .untilAsserted(() -> assertThat(platformAdmin
                                .send(
                                        "POST",
                                        "/api/v1/admin/users/" + before + "/rename",
                                        "{\"to\": \"" + after + "\"}")
                                .body())
                        .doesNotContain("\"status\""));

        Client renamed = bearer(first, "ada", after);
        assertThat(renamed.run(app)).isEqualTo(url);
        assertThat(renamed.visit(url).body().lines()).containsExactly(before, after);
        Client newHolder = bearer(first, "someone else", before);
        assertThat(newHolder.visit(url).refusal()).isEqualTo("403 NotYourSession");
        assertThat(newHolder.visit(newHolder.run(app)).body().lines()).containsExactly(before);
        assertThat(bearer(first, "someone else", after).get("/api/v1/me").refusal())
                .isEqualTo("403 AccountMismatch");

        renamed.send("POST", "/api/v1/sessions/" + app + "/shares", Json.text(Map.of("user", before)));
        eventually()
                .until(() -> bearer(second, "someone else", before).visit(url).status() == 200
                        && renamed.get("/api/v1/sessions/" + app + "/shares")
                                        .json()
                                        .path("connected")
                                        .size()
                                == 1);
    }

    @Test
    void aSigningKeyIsRotatedWithNoRestartAndNobodySignedOut() {
        String old = new String(
                Base64.getDecoder()
                        .decode(installation.kubectl(
                                "get", "secret", "pod-broker-keys", "-o", "jsonpath={.data.signing-keys}")),
                UTF_8);
        String fresh = Keys.randomHex(32);
        Client before = second.client().with("Cookie", signIn());
        Passes onlyFresh =
                new Passes(() -> Keys.parse(Map.of("signing-keys", fresh, "instance-key", fresh)), Clock.systemUTC());
        String scope = "oidc http://localhost:" + provider.port() + "/default";

        setSigningKeys(fresh + "\n" + old);
        String renewed = eventually()
                .ignoreExceptions()
                .until(
                        this::signIn,
                        cookie ->
                                onlyFresh.verify(scope, cookie.split("=", 2)[1]).isPresent());
        Client after = second.client().with("Cookie", renewed);
        eventually().until(() -> after.get("/api/v1/me").status() == 200);
        assertThat(before.get("/api/v1/me").status()).isEqualTo(200);

        setSigningKeys(fresh);
        eventually().until(() -> before.get("/api/v1/me").status() == 401);
        assertThat(after.get("/api/v1/me").status()).isEqualTo(200);
    }

    /** Returns the cookie. */
    private String signIn() {
        Client nobody = first.client().at(balancer.url());
        Client.Reply begun = nobody.get(SignIn.PATH);
        return nobody.with("Cookie", begun.cookie())
                .visit(provider.submit(begun.header("Location"), "rotated", claims("rotated@example.com")))
                .cookie();
    }

    private void setSigningKeys(String keys) {
        installation.kubectl(
                "patch",
                "secret",
                "pod-broker-keys",
                "-p",
                Json.text(Map.of("stringData", Map.of("signing-keys", keys))));
    }

    private static Client bearer(Broker gateway, String subject, String address) {
        return gateway.client().with("Authorization", "Bearer " + provider.token(subject, claims(address)));
    }

    private String addServer(String more) {
        String name = unique("ws");
        String start = "trap 'exit 0' TERM; echo $BROKER_USER >> $HOME/visitors; nc -ll -p 8080 -e sh -c \"$0\" & wait";
        applyApp(
                name,
                app(
                        name,
                        "defaultRepo: " + Cluster.BUSYBOX
                                + "\ndefaultTag: \"1\"\nhome: {}\ncontainer: {port: 8080, command: "
                                + Json.text(List.of("sh", "-c", start, SERVER)) + "}\n" + more));
        for (Broker gateway : List.of(first, second)) {
            Client anyone = bearer(gateway, "anyone", "anyone@example.com");
            eventually()
                    .until(() -> Set.of(200, 403).contains(anyone.session(name).status()));
        }
        return name;
    }
}
