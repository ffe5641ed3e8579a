package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Gate;
import dev.podbroker.identity.HeaderSignIn;
import dev.podbroker.identity.Proof;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.session.Admission;
import dev.podbroker.store.Json;
import dev.podbroker.testing.AuditLog;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What ends a user's streams, on a gateway other than the one that was told. */
class RevocationTest {
    private static final Frame POLICY_VIOLATION = Frame.close(1008);
    private static final String SCIENCE = "X-Forwarded-Groups: science";

    @RegisterExtension
    static final Rig rig = new Rig("--broker.auth=header", "--broker.admin=admin@example.com");

    private Scripted ada;
    private Client api;
    private int replica;

    @BeforeEach
    void run() throws IOException {
        Rig.Replica other = rig.replica(Patience.USUAL, Clock.systemUTC());
        replica = other.port();
        ada = rig.run().through(other);
        api = rig.broker().client().as(ada.key().user().address());
    }

    @Test
    void signingOutClosesTheBrowsersStreamsAndLeavesTheTokensAlone() throws IOException {
        String cookie = Browser.cookieFor(rig, ada.url("/"), ada.owner());
        Scripted.Call byCookie = Browser.openWebSocket(ada, ada.url("/ws"), cookie);
        Scripted.Call byProxy = ada.openWebSocket();
        Scripted.Call byToken = Browser.openWebSocket(ada, ada.url("/ws"), mint(api, "ci"));
        Wire events = rig.connect(replica);
        events.send(Rig.request("GET", rig.launcher() + "/api/v1/sessions/app/events", ada.owner()));
        assertThat(events.readHead().status()).isEqualTo(200);

        assertThat(api.send("POST", SignIn.SIGN_OUT_PATH, null).status()).isEqualTo(200);

        assertThat(Browser.lastFrame(byCookie)).isEqualTo(POLICY_VIOLATION);
        assertThat(Browser.lastFrame(byProxy)).isEqualTo(POLICY_VIOLATION);
        assertThat(events.readToEnd()).contains("Running");
        assertThat(rig.get(ada.url("/"), cookie).refusal()).isEqualTo("401 SignedOut");
        Browser.assertCarries(byToken);
        assertThat(ada.phase()).isEqualTo(Phase.RUNNING);
    }

    @Test
    void revokingATokenClosesItsStreamsAlone() throws IOException {
        String revoked = mint(api, "old one");
        Scripted.Call ended = Browser.openWebSocket(ada, ada.url("/ws"), revoked);
        Scripted.Call kept = Browser.openWebSocket(ada, ada.url("/ws"), mint(api, "new"));
        assertThat(ended.seen().header("Authorization")).isNull();

        assertThat(api.send("DELETE", "/api/v1/tokens/old%20one", null).status())
                .isEqualTo(200);

        assertThat(Browser.lastFrame(ended)).isEqualTo(POLICY_VIOLATION);
        assertThat(rig.get(ada.url("/"), revoked).refusal()).isEqualTo("401 InvalidToken");
        Browser.assertCarries(kept);
    }

    @Test
    void aRequestWhoseBodyIsHeldBackPastASignOutChangesNothing() throws IOException {
        Map<String, String> bodies = Map.of(
                "/api/v1/tokens", "{\"name\": \"late\"}", "/api/v1/sessions/app/shares", "{\"group\": \"late\"}");
        for (Map.Entry<String, String> call : bodies.entrySet()) {
            Wire late = rig.send(Rig.request(
                    "POST",
                    rig.launcher() + call.getKey(),
                    ada.owner(),
                    "Expect: 100-continue",
                    "Content-Length: " + call.getValue().length()));
            assertThat(late.readHead().status()).isEqualTo(100);

            api.send("POST", SignIn.SIGN_OUT_PATH, null);
            late.send(call.getValue());

            assertThat(late.read().refusal()).isEqualTo("401 SignedOut");
            assertThat(api.get(call.getKey()).json().path("items")).isEmpty();
        }
    }

    @Test
    void neitherATicketNorAnAppsPathIsLeftLyingAbout() throws IOException {
        assertThat(rig.get(ada.url("/_broker/enter?ticket=another's"), "Accept: text/html")
                        .header("Location"))
                .isEqualTo("/_broker/enter");

        rig.get(ada.url("/api/v1/hooks/secret?key=secret"));

        AuditLog.of(rig.broker()).await("refusal", "host", ada.id() + ".localhost", "path", "/api/");
    }

    @Test
    void aTokenEarnsNoCookieThatWouldOutliveIt() throws IOException {
        String vouch = rig.get(ada.url("/"), "Accept: text/html").header("Location");

        assertThat(rig.get(vouch, mint(api, "ci")).status()).isEqualTo(403);
    }

    @Test
    void suspensionRefusesEveryCredentialAndStopsTheSession() throws IOException {
        String token = mint(api, "ci");
        String cookie = Browser.cookieFor(rig, ada.url("/"), ada.owner());
        Scripted.Call stream = Browser.openWebSocket(ada, ada.url("/ws"), token);
        Client admin = rig.broker().client().as("admin@example.com");
        String user = "/api/v1/admin/users/" + ada.key().user();

        admin.send("POST", user + "/suspend", null);

        for (String credential : List.of(token, cookie, ada.owner())) {
            assertThat(rig.get(ada.url("/"), credential).refusal()).isEqualTo("403 Suspended");
        }
        assertThat(Browser.lastFrame(stream).opcode()).isEqualTo(POLICY_VIOLATION.opcode());
        ada.awaitPhase(Phase.STOPPED);
        assertThat(ada.stored().status().reason).isEqualTo("Suspended");
        AuditLog audit = AuditLog.of(rig.broker());
        audit.await(
                "admin",
                "user",
                "admin@example.com",
                "action",
                "suspend",
                "target",
                ada.key().user().address());
        audit.await("refusal", "user", ada.key().user().address(), "reason", "Suspended");
        audit.await("session-phase", "session", ada.id(), "phase", "Stopped", "reason", "Suspended");

        admin.send("POST", user + "/resume", null);
        assertThat(rig.get(rig.launcher() + "/api/v1/me", token).status()).isEqualTo(200);
    }

    @Test
    void anyRequestThatShowsALostGroupEndsTheStreamsAndTheSessionAndKeepsTheHome() throws IOException {
        Scripted bob = runForScience("lab");
        Scripted.Call stream = Browser.openWebSocket(bob, bob.url("/ws"), bob.owner(), SCIENCE);
        Path file = rig.broker().data().resolve("homes").resolve(bob.id()).resolve("secret");

        rig.get(rig.launcher() + "/api/v1/apps", bob.owner());

        assertThat(Browser.lastFrame(stream).opcode()).isEqualTo(POLICY_VIOLATION.opcode());
        bob.awaitPhase(Phase.STOPPED);
        assertThat(bob.stored().status().reason).isEqualTo("AccessLost");
        assertThat(file).exists();
    }

    @Test
    void aTokensGroupsGoStaleUntilTheProviderConfirmsThemAndThatStopsNothing() throws IOException {
        Scripted bob = runForScience("study");
        String token = mint(rig.broker().client().as(bob.key().user().address(), "science"), "ci");
        String request = Rig.request("GET", bob.url("/"), token);
        assertThat(bob.through(later(Duration.ofHours(23)))
                        .relay(request)
                        .reply()
                        .status())
                .isEqualTo(200);

        Rig.Replica nextDay = later(Duration.ofHours(25));
        assertThat(ask(nextDay, request).refusal()).isEqualTo("403 GroupsStale");
        Caller onRecord = rig.bean(UserRecords.class)
                .onRecord(bob.key().user(), Instant.now().plus(Duration.ofHours(25)));
        App app = rig.bean(Catalog.class).find("study").orElseThrow();
        assertThat(Admission.ofAccess(app, onRecord)).isPresent();
        assertThat(Admission.ofRunning(app, onRecord, null)).isEmpty();
        App tiered = Samples.app(Samples.WEB + "nodeTiers: [{name: gpu, authorizedGroups: [science]}]");
        assertThat(tiered.tiers().get(0).admits(onRecord)).isFalse();
        assertThat(Admission.ofRunning(tiered, onRecord, "gpu")).isEmpty();

        Clock tomorrow = Clock.offset(Clock.systemUTC(), Duration.ofHours(25));
        new Gate(new HeaderSignIn(null, tomorrow), rig.bean(UserRecords.class), List.of(), tomorrow)
                .signedIn(Proof.byProxy(bob.key().user(), null, Set.of("science"), tomorrow.instant()));
        assertThat(bob.through(nextDay).relay(request).reply().status()).isEqualTo(200);
        assertThat(ask(later(Duration.ofDays(31)), request).refusal()).isEqualTo("401 InvalidToken");
    }

    @Test
    void aBrokenRuleClosesStreamsAndStopsNoPod() throws IOException {
        rig.broker().putApp("slip", Rig.APP);
        Scripted bob = rig.run("slip", rig.newUser());
        Scripted.Call stream = bob.openWebSocket();

        rig.broker().putApp("slip", Rig.APP + "authorizedUsers: []");

        assertThat(Browser.lastFrame(stream)).isEqualTo(POLICY_VIOLATION);
        assertThat(bob.phase()).isEqualTo(Phase.RUNNING);
    }

    /** A session of an app for the group science, whose user the broker knows to be in it. */
    private static Scripted runForScience(String app) throws IOException {
        rig.broker().putApp(app, Rig.APP);
        Scripted session = rig.run(app, rig.newUser());
        Browser.cookieFor(rig, session.url("/"), session.owner(), SCIENCE);
        await().atMost(Wire.LONGEST_WAIT)
                .until(() -> rig.bean(UserRecords.class)
                        .account(session.key().user())
                        .groups()
                        .contains("science"));
        rig.broker().putApp(app, Rig.APP + "authorizedGroups: [science]");
        return session;
    }

    private static Rig.Replica later(Duration time) {
        return rig.replica(Patience.USUAL, Clock.offset(Clock.systemUTC(), time));
    }

    private static Message ask(Rig.Replica gateway, String request) throws IOException {
        Wire client = rig.connect(gateway.port());
        client.send(request);
        return client.read();
    }

    private static String mint(Client user, String name) {
        return "Authorization: Bearer "
                + user.send("POST", "/api/v1/tokens", Json.text(Map.of("name", name)))
                        .field("token");
    }
}
