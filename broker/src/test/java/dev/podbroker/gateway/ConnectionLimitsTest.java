package dev.podbroker.gateway;

import static dev.podbroker.gateway.Porch.LONG;
import static dev.podbroker.gateway.Porch.request;
import static dev.podbroker.gateway.Wire.chunk;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.gateway.Scripted.Call;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Clients that drip, crowd or vanish. */
class ConnectionLimitsTest {
    private static final String CHUNKED = "Transfer-Encoding: chunked";
    private static final Patience IMPATIENT = Porch.ALERT.withFirstRequest(Duration.ofSeconds(5));

    @RegisterExtension
    static final Rig rig = Rig.byPath();

    private final CountingPermit permit = new CountingPermit();
    private Scripted session;
    private volatile Target target;

    @BeforeEach
    void run() throws IOException {
        session = rig.run();
        target = Porch.target(rig, session, session.instance().address());
    }

    @Test
    void drippingEarnsNoTimeAndWaitingOnOthersCostsNone() throws IOException {
        Porch porch = porch(IMPATIENT, 100);
        Wire idle = served(porch);
        Call uninvited = porch.call(session, request("PUT", "/", "Expect: 100-continue", "Content-Length: 2"));
        Call duplex = porch.call(session, request("POST", "/", CHUNKED));
        duplex.app().send(Wire.head("HTTP/1.1 200 OK", CHUNKED));
        duplex.client().readHead();
        Wire laterHead = served(porch);
        laterHead.send("GET / HTTP/1.1\r\nSlow: ");
        Call upload = porch.call(session, request("POST", "/", "Content-Length: 100000"));
        List<Wire> dripping = new ArrayList<>(List.of(
                laterHead,
                porch.send("GET / HTTP/1.1\r\nSlow: "),
                porch.send(request("POST", "/own", "Content-Length: 100000"))));

        await().pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(1))
                .until(() -> {
                    dripping.removeIf(ConnectionLimitsTest::refusesAnotherByte);
                    return (upload.client().hasInput() || refusesAnotherByte(upload.client())) && dripping.isEmpty();
                });

        assertThat(upload.client().read().refusal()).isEqualTo("408 RequestTimedOut");
        idle.send(request("GET", "/own"));
        assertThat(idle.read().status()).isEqualTo(200);
        uninvited.app().send(Wire.head("HTTP/1.1 100 Continue"));
        assertThat(uninvited.client().readHead().status()).isEqualTo(100);
        duplex.client().send(chunk("still open"));
        assertThat(duplex.app().readChunk()).isEqualTo("still open");
    }

    @Test
    void aFullGatewayAnswersProbesAndTurnsTheRestAwayUntilThereIsRoom() throws IOException {
        Porch porch = porch(new Patience(LONG, LONG, LONG, LONG, LONG), 2);
        Wire first = served(porch);
        porch.openWebSocket(session);

        Message refusal = porch.send(request("GET", "/own")).read();
        assertThat(refusal.status()).isEqualTo(503);
        assertThat(refusal.header("Retry-After")).isNotNull();
        assertThat(refusal.body()).contains("2 connections");
        assertThat(porch.send(request("GET", "/readyz")).read().status()).isEqualTo(200);

        first.close();
        await().atMost(Wire.LONGEST_WAIT)
                .until(() -> porch.send(request("GET", "/own")).read().status() == 200);
    }

    @Test
    void thousandsOfAbortedConnectionsLeaveNothingBehind() throws IOException {
        Porch porch = porch(Porch.ALERT, 10_000);
        int rounds = 500;
        for (int round = 0; round < rounds; round++) {
            porch.send("GET / HT").reset();
            Call download = porch.call(session, request("GET", "/"));
            download.app().send(Wire.head("HTTP/1.1 200 OK", CHUNKED) + chunk("begun"));
            download.client().readHead();
            for (Call call : List.of(
                    download, porch.call(session, request("POST", "/", CHUNKED)), porch.openWebSocket(session))) {
                call.client().reset();
                assertThat(call.app().readToEnd()).isEmpty();
                call.app().close();
            }
        }

        permit.awaitAllClosed(3 * rounds);
        await().atMost(Wire.LONGEST_WAIT).until(() -> porch.connections() == 0);
        assertThat(target.full()).isFalse();
    }

    @Test
    void whenAnAddressPassesToAnotherUsersPodNoRequestReachesTheWrongOne() throws IOException {
        Porch porch = porch(Porch.ALERT, 100);
        Call pooled = porch.call(session, request("GET", "/"));
        pooled.app().answer("the first user's");
        pooled.client().read();
        Target old = target;
        Scripted stranger = rig.run();

        target = Porch.target(rig, stranger, old.address());
        pooled.client().send(request("GET", "/strangers"));
        Wire strangersPod = session.accept();
        assertThat(strangersPod.read().headerLines()).contains(stranger.owner());
        strangersPod.answer("the stranger's");
        pooled.client().read();

        var unused = old.end(1001);
        target = old;
        assertThat(pooled.app().readToEnd()).isEmpty();
        pooled.client().send(request("GET", "/late"));
        assertThat(pooled.client().read().status()).isEqualTo(502);
        assertThat(strangersPod.hasInput()).isFalse();
    }

    private Porch porch(Patience patience, int mostConnections) {
        return new Porch(
                rig,
                patience,
                mostConnections,
                request -> request.uri().equals("/own")
                        ? new Decision.Pass(Porch.OWN)
                        : Porch.relay(target, request, permit, null));
    }

    private static Wire served(Porch porch) throws IOException {
        Wire client = porch.send(request("GET", "/own"));
        assertThat(client.read().status()).isEqualTo(200);
        return client;
    }

    private static boolean refusesAnotherByte(Wire client) {
        try {
            client.send("x");
            return false;
        } catch (IOException closed) {
            return true;
        }
    }
}
