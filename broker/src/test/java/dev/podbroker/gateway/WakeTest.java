package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.identity.User;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.FairUse;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests for a session that is not running. */
class WakeTest {
    private static final String WAIT = "Prefer: wait=120";

    @RegisterExtension
    static final Rig rig = Rig.byPath();

    private final String user = rig.newUser();

    @ParameterizedTest
    @ValueSource(strings = {WAIT, "Prefer: respond-async, WAIT = 99999999999999999999"})
    void aRequestThatAsksToWaitStartsTheSessionAndArrivesOnceAndWhole(String wish) throws Exception {
        String body = Flood.noise(3 << 20);
        Wire client = send("POST", "/app/a%2Fb?c=d", wish, "Content-Length: " + body.length());
        FutureTask<Void> upload = new FutureTask<>(() -> {
            client.send(body);
            return null;
        });
        new Thread(upload, "upload").start();
        awaitInstance("app");

        Scripted session = rig.run("app", user);

        Wire app = session.accept();
        Message seen = app.read();
        assertThat(seen.startLine()).isEqualTo("POST /a%2Fb?c=d HTTP/1.1");
        assertThat(seen.headerLines())
                .noneMatch(line -> line.toLowerCase(Locale.ROOT).startsWith("x-broker"));
        assertThat(seen.body().equals(body)).as("the bytes are the same").isTrue();
        app.answer("stored", "Connection: close");
        assertThat(client.read().body()).isEqualTo("stored");
        upload.get();
        assertThat(session.call("GET", "/next").seen().startLine()).startsWith("GET /next");
        assertThat(session.stored().run()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Prefer: wait=30                                            | 30
            Prefer: return=minimal + Prefer: wait="007"; x=y           | 7
            Prefer: wait=301                                           | 300
            Prefer: wait=5 + Authorization: Bearer x                   | 5
            Prefer: wait=5 + Sec-Fetch-Site: same-origin               | 5
            Authorization: bearer x + Accept: text/html                | 120
            Authorization: Bearer x + Sec-Fetch-Mode: cors             | 120
            Authorization: Bearer x + Sec-Fetch-Site: same-origin      |
            Authorization: token x                                     |
            Prefer: await=5, wait=-1, wait=soon, wait=5s               |
            Prefer: wait=5 + Sec-Purpose: prefetch                     |
            Prefer: wait=5 + Sec-Fetch-Dest: iframe                    |
            """)
    void whoIsHeldAndForHowManySeconds(String lines, Long seconds) {
        HttpRequest request = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, "/");
        for (String line : lines.split(" \\+ ", -1)) {
            request.headers().add(line.split(": ", 2)[0], line.split(": ", 2)[1]);
        }

        assertThat(WaitWish.of(request).map(Duration::toSeconds).orElse(null)).isEqualTo(seconds);
    }

    @Test
    void otherRequestsAreAnsweredAtOnceAndWakeNothing() throws IOException {
        for (Wire client :
                List.of(send("GET", "/app/"), send("POST", "/app/"), send("GET", "/app/ws", Scripted.UPGRADE))) {
            assertThat(client.read().refusal()).isEqualTo("503 NotRunning");
        }
        assertThat(send("POST", "/app/", WAIT, "Origin: http://other.example")
                        .read()
                        .status())
                .isEqualTo(403);
        assertThat(rig.get(rig.launcher() + "/app/", WAIT).status()).isEqualTo(401);
        assertThat(rig.bean(SessionIndex.class).of(User.of(user))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aWaitThatRunsOutSaysWhenToTryAgainAndTheStartGoesOn(int seconds) throws IOException {
        Message reply = send("GET", "/app/", "Prefer: wait=" + seconds).read();

        assertThat(reply.status()).isEqualTo(503);
        assertThat(reply.header("Retry-After")).isNotNull();
        awaitInstance("app");
    }

    @Test
    void aLaunchThatFailsOrIsRefusedAnswersWithItsCause() throws IOException {
        rig.broker().putApp("fragile", "container: {command: [sh, -c, 'echo no licence; exit 3']}");
        rig.broker().putApp("closed", Rig.APP + "disabled: true");

        Message failed = send("GET", "/fragile/", WAIT).read();

        assertThat(failed.status()).isEqualTo(502);
        assertThat(failed.body()).contains("exit code 3", "no licence");
        assertThat(send("GET", "/closed/", WAIT).read().refusal()).isEqualTo("403 AppDisabled");
    }

    @Test
    void aHeldRequestIsJudgedAgainBeforeItIsRelayed() throws IOException {
        rig.broker().putApp("guarded", Rig.APP);
        Wire client = send("GET", "/guarded/", WAIT);
        InetSocketAddress address = awaitInstance("guarded").address();
        rig.broker().putApp("guarded", Rig.APP + "authorizedUsers: []");

        rig.closeLater(new ServerSocket(address.getPort(), 50, address.getAddress()));

        assertThat(client.read().refusal()).isEqualTo("403 InvalidAccessRule");
    }

    @Test
    void aUserHasOnlySoManyHeldAndGetsThemBack() throws IOException {
        List<Wire> clients = new ArrayList<>();
        for (int i = 0; i <= FairUse.DEFAULTS.heldRequests(); i++) {
            clients.add(send("GET", "/app/", WAIT));
        }

        Wire last = await().atMost(Duration.ofMinutes(1)).until(() -> answered(clients), Objects::nonNull);
        assertThat(last.read().refusal()).isEqualTo("503 TooManyHeldRequests");
        clients.remove(last);
        clients.remove(0).close();
        await().atMost(Duration.ofMinutes(1))
                .until(() ->
                        !send("GET", "/app/", "Prefer: wait=0").read().refusal().contains("TooMany"));
        assertThat(answered(clients)).isNull();
    }

    @Test
    void aStopEndsTheWait() throws IOException {
        Wire client = send("GET", "/app/", WAIT);
        awaitInstance("app");

        rig.broker().client().as(user).stop("app");

        assertThat(client.read().status()).isEqualTo(503);
    }

    @Test
    void aGatewayThatExitsTellsItsHeldRequestsToTryAgain() throws IOException {
        Rig.Replica replica = rig.replica(Patience.USUAL, Clock.systemUTC());
        Wire client = rig.connect(replica.port());
        client.send(Rig.request("GET", rig.launcher() + "/app/", "X-Forwarded-Email: " + user, WAIT));
        awaitInstance("app");

        replica.gateway().close();

        assertThat(client.read().header("Retry-After")).isNotNull();
    }

    private static Wire answered(List<Wire> clients) throws IOException {
        for (Wire client : clients) {
            if (client.hasInput()) {
                return client;
            }
        }
        return null;
    }

    private Instance awaitInstance(String app) {
        String id = new SessionKey(app, User.of(user), null).id();
        return await().atMost(Duration.ofMinutes(1))
                .until(() -> rig.bean(Backend.class).instances().find(id), Optional::isPresent)
                .orElseThrow();
    }

    private Wire send(String method, String path, String... headers) throws IOException {
        return rig.send(Rig.request(
                method,
                rig.launcher() + path,
                Stream.concat(Stream.of("X-Forwarded-Email: " + user), Stream.of(headers))
                        .toArray(String[]::new)));
    }
}
