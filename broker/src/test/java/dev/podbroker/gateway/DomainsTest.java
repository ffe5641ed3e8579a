package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.settings.Addresses;
import dev.podbroker.testing.Client;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Further names of the launcher, and apps' own. They work under path routing too, which is the harder case. */
class DomainsTest {
    private static final String LAUNCHER = "https://apps.example.com";
    private static final String PAGE = "Accept: text/html";

    @RegisterExtension
    static final Rig rig = new Rig(
            "--broker.auth=header",
            "--broker.routing=path",
            "--broker.url=" + LAUNCHER,
            "--broker.aliases=apps.example.org");

    @Test
    void theLauncherAnswersUnderAnAliasAndSignsInThereByTheHandOff() throws IOException {
        Scripted ada = rig.run();
        String alias = "https://apps.example.org";

        String cookie = Browser.cookieFor(rig, alias + "/", ada.owner());

        assertThat(rig.get(alias + "/api/v1/me", cookie, "Origin: " + alias).body())
                .contains(ada.key().user().address());
        assertThat(ada.relay(Rig.request("GET", alias + "/app/x", cookie))
                        .request()
                        .startLine())
                .startsWith("GET /x ");
        assertThat(rig.get(LAUNCHER + "/api/v1/me", cookie).status()).isEqualTo(401);
        assertThat(rig.get(alias + "/api/v1/me", cookie, "Origin: " + LAUNCHER).refusal())
                .isEqualTo("403 ForeignOrigin");
    }

    @Test
    void onAnAppsDomainEachUserReachesTheirOwnSessionAndNothingOfTheLauncher() throws IOException {
        String url = "https://notes.example.net";
        assertThat(rig.get(url + "/").refusal()).isEqualTo("421 UnknownHost");
        rig.broker().putApp("notes", Rig.APP + "domains: [notes.example.net]");
        List<Scripted> sessions = List.of(rig.run("notes", rig.newUser()), rig.run("notes", rig.newUser()));

        for (Scripted session : sessions) {
            String cookie = Browser.cookieFor(rig, url + "/", session.owner());
            for (String path : List.of("/a?b", "/api/v1/sessions")) {
                Message seen =
                        session.relay(Rig.request("GET", url + path, cookie)).request();
                assertThat(seen.startLine()).isEqualTo("GET " + path + " HTTP/1.1");
                assertThat(seen.headerLines()).contains(session.owner());
            }
            assertThat(rig.get(url + "/_broker/session", cookie).body()).contains(session.id());
            assertThat(rig.get(url + "/_broker/account", cookie).status()).isEqualTo(404);
            assertThat(rig.get(LAUNCHER + "/api/v1/me", cookie).status()).isEqualTo(401);
        }
    }

    @Test
    void anAppOpensOnItsDomainAtItsLaunchPathAndUnderThePrefixThatItExpects() throws IOException {
        String url = "https://lab.example.net";
        rig.broker().putApp("lab", Rig.APP + "  stripPrefix: false\n  launchPath: tree\ndomains: [lab.example.net]");
        Scripted ada = rig.run("lab", rig.newUser());

        assertThat(rig.get(url + "/", ada.owner(), PAGE).header("Location")).isEqualTo(url + "/lab/tree");
        assertThat(rig.get(url + "/api?x", ada.owner()).header("Location")).isEqualTo(url + "/lab/api?x");
        assertThat(ada.relay(Rig.request("GET", url + "/lab/tree", ada.owner()))
                        .request()
                        .startLine())
                .startsWith("GET /lab/tree ");
    }

    @Test
    void theOlderAppKeepsANameAndTheNewerSaysSoUntilItIsFree() throws IOException {
        String url = "https://taken.example.net";
        String user = "X-Forwarded-Email: " + rig.newUser();
        rig.broker().putApp("z-older", Rig.APP + "domains: [taken.example.net]");
        rig.broker().putApp("a-newer", Rig.APP + "domains: [taken.example.net, free.example.net]");
        String cookie = Browser.cookieFor(rig, url + "/", user);

        assertThat(rig.get(url + "/_broker/session", cookie).body()).contains("z-older");
        assertThat(statusOf("a-newer").domains).containsExactly("free.example.net");
        assertThat(conditionOf("a-newer"))
                .isEqualTo("False DomainTaken taken.example.net belongs to the older app z-older.");

        rig.broker().putApp("z-older", Rig.APP);

        assertThat(rig.get(url + "/_broker/session", user).body()).contains("a-newer");
        assertThat(rig.get(url + "/_broker/session", cookie).status()).isEqualTo(401);
        await().atMost(Wire.LONGEST_WAIT).until(() -> conditionOf("a-newer").startsWith("True"));
    }

    @Test
    void aLaunchersNameOrOneUnderTheSessionDomainIsRefused() throws IOException {
        rig.broker().putApp("greedy", Rig.APP + "domains: [apps.example.com, apps.example.org, localhost]");
        Addresses byHost = new Addresses(URI.create(LAUNCHER), "s.example.com");

        assertThat(statusOf("greedy").domains).isNull();
        assertThat(conditionOf("greedy")).startsWith("False DomainReserved").contains("apps.example.org", "localhost");
        assertThat(rig.get(LAUNCHER + "/api/v1/me", "X-Forwarded-Email: a@example.com")
                        .status())
                .isEqualTo(200);
        assertThat(List.of("s.example.com", "x.s.example.com", "y.x.s.example.com"))
                .allMatch(byHost::isReserved);
        assertThat(byHost.isReserved("xs.example.com")).isFalse();
    }

    @Test
    void theLauncherVouchesForNoHostButOurs() throws IOException {
        for (String host : List.of(
                "other.example", "apps.example.com", "apps.example.org:1", "apps.example.org%2F@other.example")) {
            String vouch = LAUNCHER + HandOff.VOUCH_PATH + "?nonce=" + "0".repeat(32) + "&host=" + host;

            assertThat(rig.get(vouch, "X-Forwarded-Email: a@example.com").status())
                    .as(host)
                    .isEqualTo(403);
        }
    }

    @Test
    void underPathRoutingNothingIsSharedAndNoTokenIsMade() throws IOException {
        Client ada = rig.broker().client().as(rig.run().key().user().address());

        assertThat(ada.send("POST", "/api/v1/sessions/app/shares", "{\"group\": \"g\"}")
                        .refusal())
                .isEqualTo("403 SharingOff");
        assertThat(ada.send("POST", "/api/v1/tokens", "{\"name\": \"ci\"}").refusal())
                .isEqualTo("403 TokensOff");
    }

    private static AppStatus statusOf(String app) {
        return rig.bean(Catalog.class).find(app).orElseThrow().stored().status();
    }

    private static String conditionOf(String app) {
        return statusOf(app).conditions.stream()
                .filter(condition -> condition.type.equals("DomainsAccepted"))
                .map(condition -> condition.status + " " + condition.reason + " " + condition.message)
                .findFirst()
                .orElseThrow();
    }
}
