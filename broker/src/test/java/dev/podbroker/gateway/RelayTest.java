package dev.podbroker.gateway;

import static dev.podbroker.gateway.Wire.chunk;
import static dev.podbroker.gateway.Wire.head;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.gateway.Scripted.Call;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** HTTP between well-behaved clients and apps. */
class RelayTest {
    private static final String CHUNKED = "Transfer-Encoding: chunked";

    @RegisterExtension
    static final Rig rig = Rig.byPath();

    private Scripted session;

    @BeforeEach
    void run() throws IOException {
        session = rig.run();
    }

    @Test
    void oneConnectionCarriesRelayedAndLauncherRequestsInTurn() throws IOException {
        Call call = session.call("GET", "/0");
        Wire client = call.client();
        for (int i = 1; i <= 10; i++) {
            call.app().answer("reply " + i);
            assertThat(client.read().body()).isEqualTo("reply " + i);
            client.send(launcher("GET", "/api/v1/apps"));
            assertThat(client.read().body()).contains("\"app\"");
            client.send(launcher("PUT", "/api/v1/sessions/app", "Content-Type: application/json", "Content-Length: 2")
                    + "{}");
            assertThat(client.read().body()).contains("Running");
            client.send(launcher("POST", "/nothing/", "Content-Length: 3") + "abc");
            assertThat(client.read().refusal()).isEqualTo("404 NotFound");
            client.send(session.request("GET", "/" + i));
            assertThat(call.app().read().startLine()).isEqualTo("GET /" + i + " HTTP/1.1");
        }
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder() throws IOException {
        Call call = session.call(session.request("GET", "/first")
                + launcher("GET", "/api/v1/apps")
                + launcher("HEAD", "/nothing/")
                + launcher("GET", "/api/v1/sessions")
                + session.request("GET", "/second", "Content-Length: 4")
                + "body"
                + launcher("GET", "/nothing/"));
        call.app().answer("one");

        assertThat(call.client().read().body()).isEqualTo("one");
        assertThat(call.client().read().body()).contains("items");
        assertThat(call.client().readHead().status()).isEqualTo(404);
        assertThat(call.client().read().body()).contains("Running");
        Wire app = session.reusedOrNew(call);
        assertThat(app.read().body()).isEqualTo("body");
        app.answer("two");
        assertThat(call.client().read().body()).isEqualTo("two");
        assertThat(call.client().read().status()).isEqualTo(404);
        call.client().send(launcher("GET", "/api/v1/apps"));
        assertThat(call.client().read().status()).isEqualTo(200);
    }

    @Test
    void aRequestBehindOneThatClosesIsNotCarriedOut() throws IOException {
        Wire client = rig.send(launcher("GET", "/nothing/", "Connection: close") + session.request("DELETE", "/late"));

        assertThat(client.read().header("Connection")).isEqualTo("close");
        assertThat(client.readToEnd()).isEmpty();
        assertThat(session.call("GET", "/next").seen().startLine()).startsWith("GET /next");
    }

    @Test
    void repliesWithoutABodyKeepBothConnections() throws IOException {
        Call call = session.call("HEAD", "/");
        call.app().send(head("HTTP/1.1 200 OK", "Content-Length: 1234"));
        assertThat(call.client().readHead().header("Content-Length")).isEqualTo("1234");

        for (String reply : List.of("204 No Content", "304 Not Modified", "304 Not Modified\r\nContent-Length: 9")) {
            call.client().send(session.request("GET", "/"));
            call.app().read();
            call.app().send(head("HTTP/1.1 " + reply));
            Message got = call.client().readHead();
            assertThat(got.startLine())
                    .isEqualTo("HTTP/1.1 " + reply.lines().findFirst().orElseThrow());
            assertThat(got.header("Transfer-Encoding")).isNull();
        }
        assertServesAnother(call);
    }

    @Test
    void rangesAndCompressedBodiesPassUnchanged() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (GZIPOutputStream zip = new GZIPOutputStream(zipped)) {
            zip.write("text ".repeat(1000).getBytes(UTF_8));
        }
        String part = zipped.toString(ISO_8859_1).substring(0, 30);
        List<String> headers =
                List.of("Content-Encoding: gzip", "Content-Range: bytes 0-29/99", "ETag: \"v1\"", "Content-Length: 30");

        Call call = session.call("GET", "/file", "Range: bytes=0-29", "Accept-Encoding: gzip, br");
        call.app().send(head("HTTP/1.1 206 Partial Content", headers.toArray(String[]::new)) + part);

        assertThat(call.seen().headerLines()).contains("Range: bytes=0-29", "Accept-Encoding: gzip, br");
        assertThat(call.client().read()).isEqualTo(new Message("HTTP/1.1 206 Partial Content", headers, part));
    }

    @Test
    void severalCookiesStayOnLinesOfTheirOwn() throws IOException {
        List<String> cookies =
                List.of("a=1; Expires=Wed, 21 Oct 2065 07:28:00 GMT", "b=\"x, y\";Path=/", "a=2; Path=/x");

        Message reply = session.relay(
                        session.request("GET", "/"),
                        cookies.stream().map(cookie -> "Set-Cookie: " + cookie).toArray(String[]::new))
                .reply();

        assertThat(reply.headers("Set-Cookie")).isEqualTo(cookies);
    }

    @Test
    void chunksPassBothWaysWithoutTheirTrailers() throws IOException {
        Call call = session.call("POST", "/", CHUNKED);
        call.client().send(chunk("up") + "0\r\nX-Forwarded-Email: other@example.com\r\n\r\n");
        assertThat(call.app().readChunk()).isEqualTo("up");
        assertThat(call.app().readChunk()).isEmpty();

        call.app().send(head("HTTP/1.1 200 OK", CHUNKED) + chunk("down") + "0\r\nSet-Cookie: podbroker-user=x\r\n\r\n");
        assertThat(call.client().read().body()).isEqualTo("down");
        assertServesAnother(call);
    }

    @Test
    void aReplyThatEndsByClosingIsChunkedForTheClient() throws IOException {
        Call call = session.call("GET", "/");
        call.app().send(head("HTTP/1.0 200 OK") + "all of it");
        call.app().close();

        Message reply = call.client().read();
        assertThat(reply.startLine()).isEqualTo("HTTP/1.1 200 OK");
        assertThat(reply.body()).isEqualTo("all of it");
        call.client().send(launcher("GET", "/api/v1/apps"));
        assertThat(call.client().read().status()).isEqualTo(200);
    }

    @Test
    void aReplyMayEndItsLinesAsCgiScriptsDo() throws IOException {
        Call call = session.call("GET", "/");
        call.app().send("HTTP/1.1 200 OK\r\nContent-Length: 2\n\nok");

        assertThat(call.client().read()).isEqualTo(new Message("HTTP/1.1 200 OK", List.of("Content-Length: 2"), "ok"));
    }

    @Test
    void anOldClientGetsNoChunks() throws IOException {
        Call call = session.call(session.request("GET", "/").replace("HTTP/1.1", "HTTP/1.0"));
        call.app().send(head("HTTP/1.1 200 OK", CHUNKED) + chunk("one ") + chunk("two") + chunk(""));

        assertThat(call.client().readHead().header("Transfer-Encoding")).isNull();
        assertThat(call.client().readToEnd()).isEqualTo("one two");
    }

    @ParameterizedTest
    @CsvSource({"/api/v1/apps, 200", "/nothing/, 404", "/healthz, 200"})
    void anOldClientIsAnsweredByTheBrokerAndThenLeft(String path, int status) throws IOException {
        Wire client = rig.send(launcher("GET", path).replace("HTTP/1.1", "HTTP/1.0"));

        assertThat(client.read().status()).isEqualTo(status);
        assertThat(client.readToEnd()).isEmpty();
    }

    @Test
    void eventsArriveOneByOne() throws IOException {
        Call call = session.call("GET", "/events");
        call.app().send(head("HTTP/1.1 200 OK", "Content-Type: text/event-stream", CHUNKED));
        assertThat(call.client().readHead().status()).isEqualTo(200);

        for (String event : List.of("data: 1\n\n", "data: 2\n\n")) {
            call.app().send(chunk(event));
            assertThat(call.client().readChunk()).isEqualTo(event);
        }
    }

    @Test
    void theAppInvitesTheBodyOnce() throws IOException {
        Call call = session.call("PUT", "/", "Expect: 100-continue", "Content-Length: 4");
        assertThat(call.seen().header("Expect")).isEqualTo("100-continue");
        call.app().send(head("HTTP/1.1 100 Continue").repeat(2) + head("HTTP/1.1 103 Early Hints"));
        assertThat(call.client().readHead().status()).isEqualTo(100);

        call.client().send("body");
        assertThat(call.app().read(4)).isEqualTo("body");
        call.app().answer("stored");
        assertThat(call.client().read().body()).isEqualTo("stored");
        assertServesAnother(call);
    }

    @Test
    void theLauncherInvitesTheBodyToo() throws IOException {
        Wire client = rig.send(launcher(
                "PUT",
                "/api/v1/sessions/app",
                "Expect: 100-continue",
                "Content-Type: application/json",
                "Content-Length: 2"));
        assertThat(client.readHead().status()).isEqualTo(100);
        client.send("{}");
        assertThat(client.read().status()).isEqualTo(200);

        client.send(launcher("GET", "/api/v1/apps"));
        assertThat(client.read().status()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/app/", "/api/v1/sessions/app"})
    void aBodyThatWasNeverInvitedEndsTheConnection(String path) throws IOException {
        Wire client = rig.send(Rig.request("PUT", rig.launcher() + path, "Expect: 100-continue", "Content-Length: 4"));

        Message reply = client.read();
        assertThat(reply.status()).isEqualTo(401);
        assertThat(reply.header("Connection")).isEqualTo("close");
        assertThat(client.readToEnd()).isEmpty();
    }

    @Test
    void anEarlyReplyReachesAClientThatFirstSendsItsWholeUpload() throws IOException {
        String upload = Flood.noise(8 << 20);
        Call call = session.call("POST", "/", "Content-Length: " + upload.length());
        call.app().send(head("HTTP/1.1 413 Too Large", "Content-Length: 2") + "no");
        call.app().close();
        call.client().send(upload);

        Message reply = call.client().read();
        assertThat(reply.status()).isEqualTo(413);
        assertThat(reply.header("Connection")).isEqualTo("close");
        assertThat(call.client().readToEnd()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Connection: keep-alive", "Connection: close"})
    void soDoesTheBrokersOwnRefusal(String connection) throws IOException {
        String upload = Flood.noise(8 << 20);
        session.close();

        Wire client = rig.send(session.request("POST", "/", connection, "Content-Length: " + upload.length()) + upload);

        assertThat(client.read().refusal()).isEqualTo("502 AppUnreachable");
    }

    @Test
    void aStalledClientStallsTheApp() throws IOException {
        Call call = session.call("GET", "/download");
        call.app().send(head("HTTP/1.1 200 OK", CHUNKED));
        call.client().readHead();

        Flood.assertPassesUnderPressure(call.app(), call.client());
        assertServesAnother(call);
    }

    @Test
    void aStalledAppStallsTheClient() throws IOException {
        Call call = session.call("POST", "/upload", CHUNKED);

        Flood.assertPassesUnderPressure(call.client(), call.app());
        call.app().answer("stored");
        assertThat(call.client().read().body()).isEqualTo("stored");
        assertServesAnother(call);
    }

    private void assertServesAnother(Call call) throws IOException {
        call.client().send(session.request("GET", "/another"));
        assertThat(call.app().read().startLine()).isEqualTo("GET /another HTTP/1.1");
        call.app().answer("another");
        assertThat(call.client().read().body()).isEqualTo("another");
    }

    private String launcher(String method, String path, String... headers) {
        return Rig.request(
                method,
                rig.launcher() + path,
                Stream.concat(Stream.of(session.owner()), Stream.of(headers)).toArray(String[]::new));
    }
}
