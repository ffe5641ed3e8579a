package dev.podbroker.gateway;

import static dev.podbroker.gateway.Wire.chunk;
import static dev.podbroker.gateway.Wire.head;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podbroker.gateway.Scripted.Call;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients and apps that break off, break the protocol or meet a limit. */
class RelayFaultsTest {
    private static final String CHUNKED = "Transfer-Encoding: chunked";
    private static final Duration SHORT = Duration.ofMillis(400);
    private static final Duration LONG = Duration.ofHours(1);

    @RegisterExtension
    static final Rig rig = Rig.byPath();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Content-Length: 10\r\n\r\nhalf",
                CHUNKED + "\r\n\r\n4\r\nhalf\r\n",
                CHUNKED + "\r\n\r\n4\r\nhalf\r\nzz\r\n"
            })
    void aTruncatedReplyNeverLooksWhole(String rest) throws IOException {
        Call call = rig.run().call("GET", "/");
        call.app().send("HTTP/1.1 200 OK\r\n" + rest);
        call.app().close();

        assertThatThrownBy(call.client()::read).isInstanceOf(EOFException.class);
    }

    @Test
    void norDoesOneWithNoLengthWhoseConnectionIsReset() throws IOException {
        Call call = rig.run().call("GET", "/");
        call.app().send(head("HTTP/1.0 200 OK") + "half");
        call.client().readHead();
        assertThat(call.client().readChunk()).isEqualTo("half");
        call.app().reset();

        assertThatThrownBy(call.client()::readChunk).isInstanceOf(EOFException.class);
    }

    @Test
    void anOldClientLearnsOfTruncationByAReset() throws IOException {
        Scripted session = rig.run();
        Call call = session.call(session.request("GET", "/").replace("HTTP/1.1", "HTTP/1.0"));
        call.app().send(head("HTTP/1.1 200 OK", CHUNKED) + chunk("half"));
        call.client().readHead();
        call.app().close();

        assertThatThrownBy(call.client()::readToEnd).isInstanceOf(SocketException.class);
    }

    @Test
    void aMalformedChunkIsRefusedAndNeverLooksWholeToTheApp() throws IOException {
        Call call = rig.run().call("POST", "/", CHUNKED);
        call.client().send(chunk("good"));
        assertThat(call.app().readChunk()).isEqualTo("good");
        call.client().send("zz\r\nbad\r\n0\r\n\r\n");

        assertThat(call.client().read().refusal()).isEqualTo("400 BadRequest");
        assertThat(call.client().readToEnd()).isEmpty();
        assertThat(call.app().readToEnd()).isEmpty();
    }

    @Test
    void aMalformedChunkAfterARefusalEndsTheConnection() throws IOException {
        Wire client = rig.send(Rig.request("POST", rig.launcher() + "/app/", CHUNKED));
        assertThat(client.read().status()).isEqualTo(401);
        client.send("zz\r\n");

        assertThat(client.readToEnd()).isEmpty();
    }

    @Test
    void requestsThatTwoHopsMightReadDifferentlyAreRefused() throws IOException {
        Scripted session = rig.run();
        for (String request : List.of(
                session.request("POST", "/", CHUNKED, "Content-Length: 5"),
                session.request("POST", "/", "Content-Length: 5", "Content-Length: 6"),
                session.request("POST", "/", "Content-Length: -5"),
                session.request("POST", "/", "Content-Length : 5"),
                session.request("POST", "/", "Transfer-Encoding: gzip, chunked"),
                session.request("POST", "/", "Transfer-Encoding: identity"),
                session.request("POST", "/", CHUNKED, CHUNKED),
                session.request("POST", "/", CHUNKED).replace("HTTP/1.1", "HTTP/1.0"),
                session.request("GET", "/", "Sec-WebSocket-Key1: 1", "Sec-WebSocket-Key2: 2"),
                session.request("GET", "/a\1b"),
                "no request at all\r\n\r\n")) {
            Wire client = rig.send(request + chunk(""));
            assertThat(client.read().status()).as(request).isEqualTo(400);
            assertThat(client.readToEnd()).isEmpty();
        }
        assertThat(rig.send(session.request("CONNECT", "/")).read().status()).isEqualTo(501);
        assertThat(session.call("GET", "/sound").seen().startLine()).startsWith("GET /sound");
    }

    @Test
    void linesAndHeadersPassUpToTheirLimits() throws IOException {
        Scripted session = rig.run();
        String cookie = "a=" + "b".repeat(60_000);
        Scripted.Seen seen = session.relay(
                session.request("GET", "/" + "p".repeat(16_000), "Cookie: " + cookie), "Set-Cookie: " + cookie);
        assertThat(seen.request().header("Cookie")).isEqualTo(cookie);
        assertThat(seen.reply().header("Set-Cookie")).isEqualTo(cookie);

        assertThat(rig.get(session.url("/" + "p".repeat(17_000))).status()).isEqualTo(414);
        assertThat(rig.get(session.url("/"), "Big: " + "b".repeat(66_000)).status())
                .isEqualTo(431);
    }

    @Test
    void aReplyThatIsNotSoundHttpIsA502() throws IOException {
        Scripted session = rig.run();
        for (String reply : List.of(
                "SSH-2.0-OpenSSH\r\n\r\n",
                head("HTTP/1.1 200 OK", "Big: " + "b".repeat(66_000)),
                head("HTTP/1.1 200 OK", "Content-Length: 1", "Content-Length: 2"),
                head("HTTP/1.1 200 OK", "Content-Length: 1", CHUNKED),
                head("HTTP/1.1 200 OK", "Content-Length: 1", "Transfer-Encoding: gzip"),
                Scripted.SWITCHING)) {
            Call call = session.call("GET", "/");
            call.app().send(reply);
            assertThat(call.client().read().refusal()).as("%.80s", reply).isEqualTo("502 BadReply");
        }
    }

    @Test
    void anAppThatHangsUpOrDoesNotListenIsA502OnAConnectionThatLivesOn() throws IOException {
        Scripted session = rig.run();
        Call call = session.call("GET", "/");
        call.app().close();
        assertThat(call.client().read().refusal()).isEqualTo("502 AppClosedConnection");

        session.close();
        call.client().send(session.request("GET", "/", "Accept: text/html"));
        Message page = call.client().read();
        assertThat(page.status()).isEqualTo(502);
        assertThat(page.body()).contains("<html", "does not accept connections");
    }

    @Test
    void aGetIsSentAgainOnceIfItsPooledConnectionWasStale() throws IOException {
        Scripted session = rig.run();
        Call call = pooled(session);
        call.client().send(session.request("GET", "/again"));
        Message first = call.app().read();
        call.app().close();

        Wire second = session.accept();
        assertThat(second.read()).isEqualTo(first);
        second.close();
        assertThat(call.client().read().refusal()).isEqualTo("502 AppClosedConnection");
    }

    @ParameterizedTest
    @CsvSource({"POST, ''", "DELETE, ''", "GET, body"})
    void nothingElseIsSentTwice(String method, String body) throws IOException {
        Scripted session = rig.run();
        Call call = pooled(session);
        call.client().send(session.request(method, "/once", "Content-Length: " + body.length()) + body);
        Wire app = session.reusedOrNew(call);
        assertThat(app.read().body()).isEqualTo(body);
        app.close();

        assertThat(call.client().read().refusal()).isEqualTo("502 AppClosedConnection");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bytesPastTheEndOfAReplyDoNotSpoilTheNext(boolean inOnePacket) throws IOException {
        Scripted session = rig.run();
        Call call = session.call("HEAD", "/");
        call.app().send(head("HTTP/1.1 200 OK", "Content-Length: 5") + (inOnePacket ? "stray" : ""));
        call.client().readHead();
        call.app().send(inOnePacket ? "" : "stray");
        assertThat(call.app().readToEnd()).isEmpty();

        call.client().send(session.request("GET", "/"));
        session.accept().answer("clean");
        assertThat(call.client().read().body()).isEqualTo("clean");
    }

    @Test
    void aClientThatLeavesFreesTheAppsConnection() throws IOException {
        Scripted session = rig.run();
        Call waiting = session.call("GET", "/slow");
        Call uploading = session.call("POST", "/", "Content-Length: 100");
        Call streaming = session.call("GET", "/events");
        streaming.app().send(head("HTTP/1.1 200 OK", CHUNKED));
        streaming.client().readHead();

        for (Call call : List.of(waiting, uploading, streaming)) {
            call.client().close();
            assertThat(call.app().readToEnd()).isEmpty();
        }
    }

    @Test
    void aRestartedSessionIsNeverServedOverTheOldConnections() throws IOException {
        Scripted old = rig.run();
        Call unanswered = old.call("GET", "/slow");
        Call idle = pooled(old);
        old.stop();
        assertThat(unanswered.client().read().status()).isEqualTo(502);
        assertThat(idle.app().readToEnd()).isEmpty();
        idle.client().send(old.request("GET", "/"));
        assertThat(idle.client().read().status()).isEqualTo(503);
        old.close();

        Scripted fresh = rig.run("app", old.key().user().address());
        idle.client().send(fresh.request("GET", "/"));
        fresh.accept().answer("new instance");
        assertThat(idle.client().read().body()).isEqualTo("new instance");
    }

    @Test
    void aSessionAtItsConnectionLimitAffectsOnlyItself() throws IOException {
        Scripted session = rig.run();
        Call first = session.call("GET", "/");
        for (int open = 1; open < Target.MOST_CONNECTIONS; open++) {
            session.call("GET", "/");
        }

        assertThat(rig.get(session.url("/"), session.owner()).refusal()).isEqualTo("503 TooManyConnections");
        assertThat(rig.run().call("GET", "/").seen().startLine()).startsWith("GET");
        first.client().close();
        first.app().readToEnd();
        assertThat(session.call("GET", "/").seen().startLine()).startsWith("GET");
    }

    @Test
    void aClientThatPipelinesWithoutEndIsCutOff() throws IOException {
        Scripted session = rig.run();
        Call call = session.call("GET", "/slow");
        call.client()
                .send(Rig.request("POST", rig.launcher() + "/", CHUNKED)
                        + chunk("x").repeat(300));

        assertThat(call.app().readToEnd()).isEmpty();
    }

    @Test
    void aConnectionThatNeverFinishesARequestIsClosed() throws IOException {
        int port = replica(SHORT, LONG, LONG).port();
        Wire silent = rig.connect(port);
        Wire halting = rig.connect(port);
        halting.send("GET / HTTP/1.1\r\nHo");

        assertThat(silent.readToEnd()).isEmpty();
        assertThat(halting.readToEnd()).isEmpty();
    }

    @Test
    void aConnectionIsClosedWhenIdleButNotWhileItWaitsForAReply() throws IOException {
        Scripted session = rig.run().through(replica(LONG, SHORT, LONG));
        Call waiting = session.call("GET", "/slow");
        assertThat(pooled(session).client().readToEnd()).isEmpty();

        waiting.app().answer("at last");
        assertThat(waiting.client().read().body()).isEqualTo("at last");
    }

    @Test
    void aSilentExchangeIsEndedWithTheBlameOnTheSilentSide() throws IOException {
        Scripted session = rig.run().through(replica(LONG, LONG, SHORT));
        Call download = session.call("GET", "/");
        Call upload = session.call("POST", "/", "Content-Length: 5");

        assertThat(download.client().read().refusal()).isEqualTo("504 AppTimedOut");
        assertThat(download.app().readToEnd()).isEmpty();
        assertThat(upload.client().read().refusal()).isEqualTo("408 RequestTimedOut");
        assertThat(upload.client().readToEnd()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Connection: keep-alive", "Connection: close"})
    void aRefusedUploadCannotGoOnForEver(String connection) throws IOException {
        Wire client = rig.connect(replica(SHORT, LONG, LONG).port());
        client.send(Rig.request("POST", rig.launcher() + "/app/", CHUNKED, connection));
        assertThat(client.read().status()).isEqualTo(401);

        await().pollInterval(Duration.ofMillis(20))
                .atMost(Wire.LONGEST_WAIT)
                .untilAsserted(() ->
                        assertThatThrownBy(() -> client.send(chunk("more"))).isInstanceOf(SocketException.class));
    }

    private static Call pooled(Scripted session) throws IOException {
        Call call = session.call("GET", "/");
        call.app().answer("ok");
        assertThat(call.client().read().body()).isEqualTo("ok");
        return call;
    }

    private static Rig.Replica replica(Duration first, Duration next, Duration silent) {
        return rig.replica(new Patience(Duration.ofMillis(50), first, next, silent, LONG), Clock.systemUTC());
    }
}
