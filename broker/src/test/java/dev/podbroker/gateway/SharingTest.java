package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.session.Backend;
import dev.podbroker.session.GuestList;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.Shares;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.testing.AuditLog;
import dev.podbroker.testing.Client;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SharingTest {
    private static final String SHARES = "/api/v1/sessions/app/shares";
    private static final String BOB = "X-Forwarded-Email: bob@example.com";

    @RegisterExtension
    static final Rig rig = new Rig("--broker.auth=header", "--broker.admin=admin@example.com");

    private Scripted ada;
    private Client owner;

    @BeforeEach
    void run() throws IOException {
        ada = rig.run();
        owner = rig.broker().client().as(ada.key().user().address());
    }

    @Test
    void aNamedGuestGetsInIsSeenByTheOwnerAndIsPutOutAgain() throws IOException {
        assertThat(rig.get(ada.url("/"), BOB).refusal()).isEqualTo("403 NotYourSession");
        assertThat(owner.send("POST", SHARES, "{\"user\": \"Bob@Example.com\"}").field("url"))
                .isEqualTo(ada.url("/"));
        ada.through(rig.replica(Patience.USUAL, Clock.systemUTC()));

        String cookie = Browser.cookieFor(rig, ada.url("/"), BOB);
        Scripted.Call guest = Browser.openWebSocket(ada, ada.url("/ws"), cookie);
        Scripted.Call own = ada.openWebSocket();

        assertThat(guest.seen().headerLines())
                .contains(BOB, "X-Broker-Owner: " + ada.key().user());
        await().atMost(Wire.LONGEST_WAIT)
                .until(() -> owner.get(SHARES).json().path("connected").toString(), "[\"bob@example.com\"]"::equals);
        assertThat(rig.get(rig.launcher() + "/api/v1/shared", BOB).body()).contains(ada.url("/"));
        for (String other : List.of("eve@example.com", "admin@example.com")) {
            assertThat(rig.get(ada.url("/"), "X-Forwarded-Email: " + other).refusal())
                    .isEqualTo("403 NotYourSession");
        }

        assertThat(owner.send("DELETE", SHARES + "?user=bob@example.com", null)
                        .json()
                        .path("items"))
                .isEmpty();

        assertThat(Browser.lastFrame(guest)).isEqualTo(Frame.close(1008));
        assertThat(rig.get(ada.url("/"), cookie).refusal()).isEqualTo("403 NotYourSession");
        assertThat(rig.get(rig.launcher() + "/api/v1/shared", BOB).body()).doesNotContain(ada.url("/"));
        Browser.assertCarries(own);
        for (String event : List.of("share", "share-revoked")) {
            AuditLog.of(rig.broker()).await(event, "session", ada.id(), "guest", "bob@example.com");
        }
        AuditLog.of(rig.broker()).await("guest-entered", "session", ada.id(), "user", "bob@example.com");
    }

    @Test
    void aGroupsShareEndsForAMemberWhoLeavesIt() throws IOException {
        String member = "X-Forwarded-Email: " + rig.newUser();
        owner.send("POST", SHARES, "{\"group\": \"tutors\"}");
        Scripted.Call guest = Browser.openWebSocket(ada, ada.url("/ws"), member, "X-Forwarded-Groups: tutors");

        assertThat(rig.get(ada.url("/"), member).refusal()).isEqualTo("403 NotYourSession");

        assertThat(Browser.lastFrame(guest)).isEqualTo(Frame.close(1008));
    }

    @Test
    void aShareEndsAtItsTime() {
        owner.send("POST", SHARES, "{\"user\": \"bob@example.com\", \"lifetime\": \"1h\"}");
        Caller bob = new Caller(User.of("bob@example.com"), Set.of());

        assertThat(sharesAfter(Duration.ofMinutes(55)).admit(ada.stored(), bob)).isTrue();
        assertThat(sharesAfter(Duration.ofMinutes(60)).admit(ada.stored(), bob)).isFalse();
    }

    @Test
    void aGuestCannotStopShareOrWakeTheSession() throws IOException {
        owner.send("POST", SHARES, "{\"user\": \"bob@example.com\"}");

        for (String call : List.of("GET /_broker/session", "DELETE /_broker/session", "POST /_broker/session/extend")) {
            String[] parts = call.split(" ", -1);
            assertThat(rig.send(Rig.request(parts[0], ada.url(parts[1]), BOB))
                            .read()
                            .refusal())
                    .isEqualTo("403 NotYourSession");
        }
        assertThat(rig.broker()
                        .client()
                        .as("bob@example.com")
                        .send("POST", SHARES, "{\"user\": \"eve@example.com\"}")
                        .refusal())
                .isEqualTo("404 SessionNotFound");

        ada.stop();
        long run = ada.stored().run();
        assertThat(rig.get(ada.url("/"), BOB, "Prefer: wait=10").refusal()).isEqualTo("503 NotRunning");
        assertThat(rig.get(ada.url("/"), BOB, "Accept: text/html").body())
                .contains("Only " + ada.key().user())
                .doesNotContain("<script");
        assertThat(ada.stored().run()).isEqualTo(run);
        assertThat(ada.stored().wanted()).isFalse();
    }

    @Test
    void anAppThatForbidsSharingShutsOutTheGuestsThatItHas() throws IOException {
        rig.broker().putApp("private", Rig.APP);
        Scripted session = rig.run("private", ada.key().user().address());
        String shares = "/api/v1/sessions/private/shares";
        owner.send("POST", shares, "{\"user\": \"bob@example.com\"}");
        Scripted.Call guest = Browser.openWebSocket(session, session.url("/ws"), BOB);

        rig.broker().putApp("private", Rig.APP + "disableSharing: true");

        assertThat(Browser.lastFrame(guest)).isEqualTo(Frame.close(1008));
        assertThat(rig.get(session.url("/"), BOB).refusal()).isEqualTo("403 NotYourSession");
        assertThat(owner.send("POST", shares, "{\"group\": \"tutors\"}").refusal())
                .isEqualTo("403 SharingOff");
    }

    @Test
    void aBadShareIsRefusedWithItsField() {
        Map.of(
                        "{}",
                        "user",
                        "{\"user\": \"a@example.com\", \"group\": \"g\"}",
                        "user",
                        "{\"user\": \"" + ada.key().user() + "\"}",
                        "user",
                        "{\"user\": [\"a@example.com\"]}",
                        "user",
                        "{\"group\": \"a\\nb\"}",
                        "group",
                        "{\"group\": \"g\", \"lifetime\": \"31d\"}",
                        "lifetime",
                        "{\"group\": \"g\", \"lifetime\": \"0\"}",
                        "lifetime",
                        "{\"group\": \"g\", \"until\": \"noon\"}",
                        "until")
                .forEach((body, field) -> {
                    Client.Reply refused = owner.send("POST", SHARES, body);
                    assertThat(refused.status() + " " + refused.field("field"))
                            .as(body)
                            .isEqualTo("400 " + field);
                });
        assertThat(owner.send("DELETE", SHARES + "?group=g", null).refusal()).isEqualTo("404 ShareNotFound");
        assertThat(ada.stored().spec().shares).isNull();
    }

    @Test
    void guestsOfAGatewayThatDiedAreForgotten() {
        Instant now = Instant.now();
        GuestList list = new GuestList(Map.of())
                .with("alive", new GuestList.Entry(List.of("bob"), now.getEpochSecond() + 60))
                .with("dead", new GuestList.Entry(List.of("eve"), now.getEpochSecond()));
        Shelf<SessionSpec, SessionStatus> shelf =
                rig.bean(Backend.class).store().sessions();

        StaleWriteException.retry(
                () -> shelf.annotate(ada.stored().stored(), GuestList.ANNOTATION, Json.text(list)), () -> {});

        assertThat(GuestList.of(ada.stored(), now).everyone()).containsExactly("bob");
    }

    private static Shares sharesAfter(Duration time) {
        return new Shares(
                rig.bean(Backend.class).store(),
                rig.bean(Catalog.class),
                rig.bean(SessionIndex.class),
                Routing.HOST,
                Clock.offset(Clock.systemUTC(), time));
    }
}
