package dev.podbroker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.TestCa;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import tools.jackson.databind.JsonNode;

/** The client commands against servers that do what no sound broker would. */
class ClientFaultsTest {
    private static final String TOKEN = "a-token-that-must-not-get-out";
    private static final String JSON = "application/json";
    private static final String EVENTS = "text/event-stream";

    private record Reply(int status, String type, String body) {}

    private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private final List<String> askedElsewhere = new CopyOnWriteArrayList<>();
    private final List<HttpServer> servers = new CopyOnWriteArrayList<>();
    private String elsewhere;
    private Person job;

    @TempDir
    Path home;

    @BeforeEach
    void start() throws IOException {
        elsewhere = "http://localhost:" + serve(HttpServer.create(), askedElsewhere);
        job = new Person(home)
                .with("PODBROKER_TOKEN", TOKEN)
                .with("PODBROKER_SERVER", "http://localhost:" + serve(HttpServer.create(), asked));
    }

    @AfterEach
    void stop() {
        servers.forEach(server -> server.stop(0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"apps", "sessions", "launch a", "stop a", "logs a", "logs a -f", "open a --print", "login"})
    void noCommandTakesAnotherServerForTheBroker(String command) {
        for (Reply reply : List.of(
                new Reply(200, "text/html", "<html>Sign in to the proxy</html>"),
                new Reply(404, "text/html", "<html>nginx</html>"),
                new Reply(200, JSON, "{\"items\": "),
                new Reply(200, JSON, "{}"),
                new Reply(302, "text/html", ""),
                new Reply(307, "text/html", ""))) {
            replies.add(reply);
            Printed printed = job.pipes(TOKEN, command);

            assertThat(printed.failure(1))
                    .contains("does not answer as Pod Broker does")
                    .doesNotContain("<html>");
            assertThat(printed.out()).isEmpty();
        }
        assertThat(askedElsewhere).as("where the redirects lead").isEmpty();

        assertThat(job.with("PODBROKER_SERVER", "http://localhost:" + Prerequisites.freePort())
                        .pipes(TOKEN, command)
                        .failure(8))
                .contains("cannot be reached");
    }

    @ParameterizedTest
    @CsvSource({"401, 3", "403, 4", "429, 8", "502, 8", "504, 8"})
    void aProxysErrorPageHasTheExitCodeOfItsStatus(int status, int exit) {
        replies.add(new Reply(status, "text/html", "<html>Sorry</html>"));

        assertThat(job.runs("apps").failure(exit)).contains("status " + status).doesNotContain("<html>");
    }

    @Test
    void aTokenGoesOnlyToTheServerThatItIsFor() {
        job.runs("apps --server " + elsewhere).failure(3);
        job.pipes(elsewhere + "/?token=" + TOKEN, "login").failure(2);

        assertThat(askedElsewhere).isEmpty();
        assertThat(asked).isEmpty();
    }

    @Test
    void plainHttpIsOnlyForTheNamesOfThisMachine() {
        // Loopback in a spelling that the client does not know, so that nothing leaves if the guard fails.
        String unknown = elsewhere.replace("localhost", "[::ffff:127.0.0.1]");
        replies.add(new Reply(200, JSON, "{\"user\": \"ada@example.com\"}"));

        assertThat(new Person(home).pipes(TOKEN, "login " + unknown).failure(2)).contains("in the clear");
        assertThat(askedElsewhere).isEmpty();
        new Person(home).pipes(TOKEN, "login --allow-http " + unknown).orFail();
    }

    @Test
    void aPrivateAuthorityIsTrustedOnlyWhenNamedAndIsThenRemembered() throws IOException {
        TestCa.Issued issued = TestCa.issue("localhost");
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(SslBundle.of(new PemSslStoreBundle(
                        PemSslStoreDetails.forCertificate(issued.chain()).withPrivateKey(issued.key()), null))
                .createSslContext()));
        String url = "https://localhost:" + serve(server, asked);
        Path authority = Files.writeString(home.resolve("ca.pem"), issued.chain());
        Person ada = new Person(home);
        replies.addAll(List.of(new Reply(200, JSON, "{\"user\": \"a\"}"), new Reply(200, JSON, "{\"items\": []}")));

        assertThat(ada.pipes(TOKEN, "login " + url).failure(1)).contains("--ca-file");
        assertThat(asked).isEmpty();
        ada.pipes(TOKEN, "login " + url + " --ca-file " + authority).orFail();
        ada.runs("sessions").orFail();
    }

    @ParameterizedTest
    @ValueSource(strings = {"apps", "sessions", "launch a", "stop a", "logs a", "open a --print", "login"})
    void aServersTextCannotDriveTheTerminal(String command) {
        String text = "x\033]52;c;AA==\007\r\u009b2J\u202e";
        String reply = """
                {"user": T, "phase": T, "reason": T, "detail": T, "message": T, "url": T, "lines": [T],
                 "items": [{"name": T, "app": T, "displayName": T, "url": T}]}""".replace("T", Json.text(text));
        for (String format : List.of("text", "json")) {
            for (int status : List.of(200, 409)) {
                replies.add(new Reply(status, JSON, reply));
                Printed printed = job.pipes(TOKEN, command + " -o " + format);

                assertThat(printed.out() + printed.err()).contains("52;c").matches("[ -~\n]*");
            }
        }
    }

    @Test
    void anErrorThatQuotesTheTokenIsPrintedWithoutIt() {
        replies.add(new Reply(401, JSON, "{\"reason\": \"Bad\", \"detail\": \"Got Bearer " + TOKEN + ".\"}"));

        assertThat(job.runs("apps").failure(3)).contains("Got Bearer [token].");
    }

    @Test
    void onlyAWebAddressIsHandedToTheBrowser() {
        replies.add(new Reply(200, JSON, "{\"url\": \"file:///notes.txt\"}"));

        assertThat(job.with("BROWSER", "true").runs("open a").failure(1)).contains("not http or https");
    }

    @Test
    void aLaunchRidesOutAGatewaysRestartAndItsStaleCache() {
        replies.addAll(List.of(
                new Reply(200, JSON, "{\"phase\": \"Queued\"}"),
                new Reply(200, EVENTS, "data:{\"phase\": \"Starting\", \"reason\": \"Pulling\"}\n\ndata:{\"pha"),
                new Reply(502, "text/html", "<html>Bad gateway</html>"),
                new Reply(200, EVENTS, """
                        data:{"phase": "Stopped"}

                        data:{"phase": "Running", "url": "http://localhost/a/"}

                        """)));

        Printed launch = job.runs("launch a");

        assertThat(launch.orFail()).isEqualTo("http://localhost/a/\n");
        assertThat(launch.err()).containsSubsequence("Queued", "Starting (Pulling)", "Trying again", "is Running");
    }

    @Test
    void aFollowedLogResumesWhereItWasCut() {
        replies.addAll(List.of(
                new Reply(200, EVENTS, "event:log\ndata:{\"lines\": [\"one\"], \"cursor\": \"c1\"}\n\n"),
                new Reply(200, EVENTS, """
                        event:log
                        data:{"lines": ["two"], "cursor": "c2"}

                        event:end
                        data:{"reason": "Ended"}

                        """)));

        assertThat(job.runs("logs a -f -o json").orFail().lines())
                .map(line -> Json.parse(line, JsonNode.class).at("/lines/0").asString())
                .containsExactly("one", "two");
        assertThat(asked.get(1)).contains("after=c1");
    }

    @Test
    void aLogThatIsEndedByASignOutSaysSo() {
        replies.addAll(List.of(
                new Reply(200, EVENTS, "event:end\ndata:{\"reason\": \"SignedOut\"}\n\n"),
                new Reply(401, JSON, "{\"reason\": \"SignedOut\", \"detail\": \"It was revoked.\"}")));

        assertThat(job.runs("logs a -f").failure(3)).contains("It was revoked.");
    }

    /** Answers with the next of the replies, and returns its port. */
    private int serve(HttpServer server, List<String> targets) throws IOException {
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            targets.add(exchange.getRequestURI().toString());
            exchange.getRequestBody().readAllBytes();
            Reply reply = replies.remove();
            exchange.getResponseHeaders().add("Content-Type", reply.type());
            exchange.getResponseHeaders().add("Location", elsewhere + exchange.getRequestURI());
            exchange.sendResponseHeaders(reply.status(), 0);
            exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        servers.add(server);
        return server.getAddress().getPort();
    }
}
