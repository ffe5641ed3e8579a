package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.settings.ShutdownSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DrainTest {
    private static final ShutdownSettings LONG_GRACE = new ShutdownSettings(Duration.ZERO, Porch.LONG);

    @RegisterExtension
    static final Rig rig = Rig.byPath();

    private Scripted session;
    private Porch porch;
    private Drain drain;

    @BeforeEach
    void open() throws IOException {
        session = rig.run();
        Target target = Porch.target(rig, session, session.instance().address());
        porch = new Porch(
                rig,
                request -> request.uri().startsWith("/app") || request.uri().equals("/ws")
                        ? Porch.relay(target, request, Permit.ALWAYS, null)
                        : new Decision.Pass(Porch.OWN));
        drain = porch.reception().drain();
    }

    @Test
    void duringTheDelayItIsUnreadyServesOnAndEndsEachConnectionWithAReply() throws IOException {
        Wire idle = idleConnection();
        Scripted.Call underWay = porch.call(session, Porch.request("GET", "/app"));

        Future<?> drained = drain(new ShutdownSettings(Porch.LONG, Duration.ZERO));

        assertThat(porch.send(Porch.request("GET", "/readyz")).read().status()).isEqualTo(503);
        assertThat(porch.send(Porch.request("GET", "/healthz")).read().status()).isEqualTo(200);
        underWay.app().answer("done");
        idle.send(Porch.request("GET", "/page"));
        for (Wire client : List.of(underWay.client(), idle, porch.send(Porch.request("GET", "/page")))) {
            Message reply = client.read();
            assertThat(reply.status()).isEqualTo(200);
            assertThat(reply.header("Connection")).isEqualTo("close");
            assertThat(client.atEnd()).isTrue();
        }
        assertThat(drained).isNotDone();
    }

    @Test
    void aStreamRunsOnAfterIdleConnectionsHaveEndedAndTheDrainEndsWithIt() throws IOException {
        Wire idle = idleConnection();
        Scripted.Call stream = porch.openWebSocket(session);

        Future<?> drained = drain(LONG_GRACE);

        assertThat(idle.atEnd()).isTrue();
        stream.app().send(Frame.data("still here").fromApp());
        assertThat(Frame.read(stream.client())).isEqualTo(Frame.data("still here"));
        assertThat(drained).isNotDone();
        stream.client().close();
        assertThat(drained).succeedsWithin(Wire.LONGEST_WAIT);
    }

    @Test
    void aDownloadThatBeganBeforeIsFinished() throws IOException {
        Scripted.Call download = porch.call(session, Porch.request("GET", "/app"));
        download.app().send(Wire.head("HTTP/1.1 200 OK", "Content-Length: 4") + "ab");
        download.client().readHead();
        Wire idle = idleConnection();

        Future<?> drained = drain(LONG_GRACE);

        assertThat(idle.atEnd()).isTrue();
        assertThat(drained).isNotDone();
        download.app().send("cd");
        assertThat(download.client().readToEnd()).isEqualTo("abcd");
        assertThat(drained).succeedsWithin(Wire.LONGEST_WAIT);
    }

    @Test
    void ourOwnEventStreamsAndConnectionsThatNeverSpeakOrCloseDoNotHoldItUp() throws IOException {
        porch.send("");
        porch.send(Porch.request("GET", "/events")).readHead();
        idleConnection();

        assertThat(drain(LONG_GRACE)).succeedsWithin(Wire.LONGEST_WAIT);
    }

    @Test
    void theRelayCountsBytesRepliesStreamsAndErrors() throws IOException {
        Traffic traffic = porch.reception().traffic();
        Scripted.Call call = porch.call(session, Porch.request("POST", "/app", "Content-Length: 3") + "abc");
        call.app().read(3);
        call.app().answer("hello", "Connection: close");
        call.client().read();
        Scripted.Call stream = porch.openWebSocket(session);
        stream.client().send(Frame.data("up").fromClient());
        Frame.read(stream.app());
        stream.app().send(Frame.data("down").fromApp());
        Frame.read(stream.client());
        Scripted.Call lost = porch.call(session, Porch.request("GET", "/app"));
        lost.app().close();
        assertThat(lost.client().read().status()).isEqualTo(502);

        assertThat(traffic.bytesToApps()).isEqualTo(3 + 6 + 2);
        assertThat(traffic.bytesToClients()).isEqualTo(5 + 2 + 4);
        assertThat(traffic.replies())
                .containsEntry("1xx", 1L)
                .containsEntry("2xx", 1L)
                .containsEntry("5xx", 0L);
        assertThat(traffic.errors()).containsEntry("AppClosedConnection", 1L).containsEntry("AppTimedOut", 0L);
        assertThat(traffic.openWebSockets()).isOne();
        stream.client().close();
        await().atMost(Wire.LONGEST_WAIT).until(() -> traffic.openWebSockets() == 0);
    }

    private Wire idleConnection() throws IOException {
        Wire client = porch.send(Porch.request("GET", "/page"));
        assertThat(client.read().header("Connection")).isNull();
        return client;
    }

    private Future<?> drain(ShutdownSettings times) {
        ExecutorService thread = Executors.newSingleThreadExecutor();
        rig.<AutoCloseable>closeLater(thread::shutdownNow);
        drain.begin();
        return thread.submit(() -> drain.await(times));
    }
}
