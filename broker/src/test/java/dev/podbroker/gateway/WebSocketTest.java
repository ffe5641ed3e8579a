package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.gateway.Scripted.Call;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WebSocketTest {
    @RegisterExtension
    static final Rig rig = Rig.byPath();

    private Scripted session;

    @BeforeEach
    void run() throws IOException {
        session = rig.run();
    }

    @Test
    void theHandshakeFramesAndCloseCodesPass() throws IOException {
        Call call = session.call("GET", "/ws", Scripted.UPGRADE);
        assertThat(call.seen().headerLines())
                .contains(
                        "Connection: Upgrade",
                        "Upgrade: websocket",
                        "Sec-WebSocket-Protocol: binary, chat",
                        session.owner());
        call.app().send(Scripted.SWITCHING.replace("\r\n\r\n", "\r\nSet-Cookie: podbroker-user=x\r\n\r\n"));
        assertThat(call.client().readHead().headerLines())
                .containsExactlyInAnyOrderElementsOf(
                        Scripted.SWITCHING.strip().lines().skip(1).toList());

        for (Frame frame :
                List.of(Frame.data("hello"), Frame.data(Flood.noise(70_000)), Frame.PING, Frame.close(4001))) {
            call.client().send(frame.fromClient());
            assertThat(call.app().read(frame.fromClient().length())).isEqualTo(frame.fromClient());
            call.app().send(frame.fromApp());
            assertThat(Frame.read(call.client())).isEqualTo(frame);
        }
        call.app().close();
        assertThat(call.client().readToEnd()).isEmpty();
    }

    @Test
    void bytesInThePacketOfThe101AreKept() throws IOException {
        Call call = session.call("GET", "/ws", Scripted.UPGRADE);
        String second = Frame.data("second").fromApp();
        call.app().send(Scripted.SWITCHING + Frame.data("RFB 003.008\n").fromApp() + second.substring(0, 3));

        assertThat(call.client().readHead().status()).isEqualTo(101);
        assertThat(Frame.read(call.client())).isEqualTo(Frame.data("RFB 003.008\n"));
        call.app().send(second.substring(3));
        assertThat(Frame.read(call.client())).isEqualTo(Frame.data("second"));
    }

    @Test
    void aConnectionThatServedTheLauncherCanBeUpgraded() throws IOException {
        Wire client = rig.send(Rig.request("GET", rig.launcher() + "/api/v1/apps", session.owner()));
        assertThat(client.read().status()).isEqualTo(200);
        client.send(session.request("GET", "/ws", Scripted.UPGRADE));
        Wire app = session.accept();
        app.read();
        app.send(Scripted.SWITCHING + Frame.data("down").fromApp());
        client.readHead();
        client.send(Frame.data("up").fromClient());

        assertThat(Frame.read(client)).isEqualTo(Frame.data("down"));
        assertThat(Frame.read(app)).isEqualTo(Frame.data("up"));
    }

    @Test
    void aRefusedUpgradeLeavesAnOrdinaryCheckedConnection() throws IOException {
        Call call = session.call("GET", "/ws", Scripted.UPGRADE);
        call.app().send(Wire.head("HTTP/1.1 403 Forbidden", "Content-Length: 2") + "no");
        assertThat(call.client().read().body()).isEqualTo("no");

        call.client().send(Rig.request("GET", session.url("/")));
        assertThat(call.client().read().refusal()).isEqualTo("401 SignedOut");
    }

    @Test
    void noOtherProtocolCanBeSwitchedTo() throws IOException {
        Call other =
                session.call("GET", "/", "Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "HTTP2-Settings: AA");
        assertThat(other.seen().headerLines()).noneMatch(line -> line.contains("Upgrade") || line.contains("HTTP2"));
        Call asked = session.call("GET", "/ws", Scripted.UPGRADE);

        for (Call call : List.of(other, asked)) {
            call.app().send(Scripted.SWITCHING.replace("websocket", "h2c"));
            assertThat(call.client().read().refusal()).isEqualTo("502 BadReply");
            assertThat(call.app().readToEnd()).isEmpty();
        }
    }

    @Test
    void aQuietClientIsPingedOnlyBetweenFrames() throws IOException {
        session.through(eagerToPing());
        Call call = session.openWebSocket();
        Call metronome = session.openWebSocket();
        assertThat(Frame.read(call.client())).isEqualTo(Frame.PING);

        String frame = Frame.data("x".repeat(200)).fromApp();
        for (String piece :
                List.of(frame.substring(0, 1), frame.substring(1, 3), frame.substring(3, 99), frame.substring(99))) {
            call.app().send(piece);
            awaitPings(metronome.client());
        }

        assertThat(Frame.nextBesidesPings(call.client())).isEqualTo(Frame.data("x".repeat(200)));
        assertThat(Frame.read(call.client())).isEqualTo(Frame.PING);
    }

    @Test
    void bigFramesReachASlowClientWholeWhilePingsAreDue() throws IOException {
        Call call = session.through(eagerToPing()).openWebSocket();
        Frame big = Frame.data(Flood.noise(1_000_003));

        int sent =
                Flood.untilStalled(call.app(), big.fromApp(), Frame.close(1000).fromApp());

        assertThat(countUntilClose(call.client(), big)).isGreaterThanOrEqualTo(sent);
    }

    @Test
    void aStalledAppStallsTheClient() throws IOException {
        Call call = session.openWebSocket();
        Frame big = Frame.data(Flood.noise(100_003));

        int sent = Flood.untilStalled(
                call.client(), big.fromClient(), Frame.close(1000).fromClient());

        assertThat(countUntilClose(call.app(), big)).isGreaterThanOrEqualTo(sent);
    }

    @Test
    void theLastFramesReachASlowClientThatIsStillSending() throws IOException {
        Call call = session.openWebSocket();
        String last =
                Frame.data(Flood.noise(300_000)).fromApp() + Frame.close(1000).fromApp();
        call.app().send(last);
        call.app().shutdownOutput();
        call.app().readToEnd();

        for (int at = 0; at < last.length(); at += 100) {
            String piece = last.substring(at, Math.min(at + 100, last.length()));
            call.client().send(Frame.data("a late mouse move").fromClient());
            assertThat(call.client().read(piece.length())).isEqualTo(piece);
        }
    }

    @Test
    void anAppThatSendsOnAfterItsClientHasGoneIsHeldBack() throws IOException {
        Call call = session.openWebSocket();
        call.client().close();
        assertThat(call.app().readToEnd()).isEmpty();

        assertThat(Flood.untilStalled(
                        call.app(), Frame.data(Flood.noise(100_003)).fromApp(), ""))
                .isPositive();
    }

    @Test
    void aStoppedSessionClosesWith1001() throws IOException {
        Call call = session.openWebSocket();
        session.stop();

        assertThat(Frame.nextBesidesPings(call.client())).isEqualTo(Frame.close(1001));
        assertThat(call.client().readToEnd()).isEmpty();
        assertThat(call.app().readToEnd()).isEmpty();
    }

    @Test
    void aStoppingGatewayClosesWith1012OnceTheFrameUnderWayIsDone() throws IOException {
        Rig.Replica replica = rig.replica(Patience.USUAL, Clock.systemUTC());
        Call idle = session.through(replica).openWebSocket();
        Call busy = session.openWebSocket();
        String frame = Frame.data("under way").fromApp();
        busy.app().send(frame.substring(0, 5));
        assertThat(busy.client().read(5)).isEqualTo(frame.substring(0, 5));

        CompletableFuture<Void> stopped = CompletableFuture.runAsync(replica.gateway()::close);
        assertThat(Frame.read(idle.client())).isEqualTo(Frame.close(1012));
        busy.app().send(frame.substring(5));

        assertThat(busy.client().readToEnd())
                .isEqualTo(frame.substring(5) + Frame.close(1012).fromApp());
        idle.app().close();
        busy.app().close();
        stopped.join();
    }

    @Test
    void aFrameThatIsNeverFinishedGetsNoCloseInsideIt() throws IOException {
        Call call = session.openWebSocket();
        call.app().send(Frame.data("unfinished").fromApp().substring(0, 5));
        call.client().read(5);
        session.stop();

        assertThat(call.client().readToEnd()).isEmpty();
    }

    @Test
    void aClientThatVanishesFreesTheAppsConnection() throws IOException {
        Call call = session.openWebSocket();
        call.client().reset();

        assertThat(call.app().readToEnd()).isEmpty();
    }

    private static Rig.Replica eagerToPing() {
        Patience usual = Patience.USUAL;
        return rig.replica(
                new Patience(
                        usual.tick(),
                        usual.firstRequest(),
                        usual.nextRequest(),
                        usual.silentExchange(),
                        Duration.ofMillis(20)),
                Clock.systemUTC());
    }

    /** Lets enough time pass for any quiet stream to be pinged. */
    private static void awaitPings(Wire client) throws IOException {
        while (client.hasInput()) {
            Frame.read(client);
        }
        for (int i = 0; i < 4; i++) {
            assertThat(Frame.read(client)).isEqualTo(Frame.PING);
        }
    }

    private static int countUntilClose(Wire wire, Frame expected) throws IOException {
        int count = 0;
        for (Frame got = Frame.nextBesidesPings(wire);
                !got.equals(Frame.close(1000));
                got = Frame.nextBesidesPings(wire)) {
            assertThat(got.equals(expected)).as("frame %d is intact", count++).isTrue();
        }
        return count;
    }
}
