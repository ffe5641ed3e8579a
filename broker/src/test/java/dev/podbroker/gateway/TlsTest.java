package dev.podbroker.gateway;

import static dev.podbroker.gateway.Wire.chunk;
import static dev.podbroker.gateway.Wire.head;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podbroker.gateway.Scripted.Call;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.testing.LocalBroker;
import dev.podbroker.testing.TestCa;
import dev.podbroker.testing.TestCa.Issued;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A broker that ends TLS itself. */
class TlsTest {
    private static final String LAUNCHER = "apps.example.com";
    private static final Path FOLDER = temporaryFolder();
    private static final Issued OTHER = install("other", TestCa.issue("first.example.org"));
    private static final Issued WILDCARD = install("wildcard", TestCa.issue("*.sessions.example.com"));
    private static final Issued EXACT =
            install("exact", TestCa.issue(TestCa.keys("RSA"), TestCa.tomorrow(), "exact.sessions.example.com"));

    @RegisterExtension
    static final Rig rig = new Rig(Stream.of(
                    Stream.of(
                            "--broker.auth=header",
                            "--broker.url=https://" + LAUNCHER + ":8443",
                            "--broker.session-domain=sessions.example.com",
                            "--broker.network.trusted-proxies=127.0.0.1"),
                    source(0, "other"),
                    source(1, "wildcard"),
                    source(2, "exact"),
                    source(3, "launcher"))
            .flatMap(some -> some)
            .toArray(String[]::new));

    static {
        install("launcher", TestCa.issue(LAUNCHER));
    }

    @Test
    void theNameThatTheClientSendsPicksTheCertificate() throws IOException {
        int port = rig.broker().port();

        assertThat(TestCa.servedFor(port, "App-1.sessions.example.com")).isEqualTo(WILDCARD.certificate());
        assertThat(TestCa.servedFor(port, "exact.sessions.example.com")).isEqualTo(EXACT.certificate());
        assertThat(TestCa.servedFor(port, "a.b.sessions.example.com")).isEqualTo(OTHER.certificate());
        assertThat(TestCa.servedFor(port, null)).isEqualTo(OTHER.certificate());
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void oneConnectionCarriesRelayedRequestsOurOwnAndAWebSocket(String protocol) throws IOException {
        Scripted session = rig.run();
        Call call = call(session, protocol, session.request("POST", "/", "Content-Length: 2") + "up");
        assertThat(call.seen().header("X-Forwarded-Proto")).isEqualTo("https");
        assertThat(call.app().read(2)).isEqualTo("up");
        call.app().answer("down", "Connection: close");
        assertThat(call.client().read().body()).isEqualTo("down");

        call.client().send(session.request("GET", "/_broker/session"));
        assertThat(call.client().read().body()).contains("Running");

        call.client().send(session.request("GET", "/ws", Scripted.UPGRADE));
        Wire app = session.accept();
        app.read();
        app.send(Scripted.SWITCHING);
        assertThat(call.client().readHead().status()).isEqualTo(101);
        assertEchoes(new Call(call.client(), app, null));
        session.stop();
        assertThat(Frame.nextBesidesPings(call.client())).isEqualTo(Frame.close(1001));
        assertThat(call.client().readToEnd()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void anEarlyReplyReachesAClientThatFirstSendsItsWholeUpload(String protocol) throws IOException {
        Scripted session = rig.run();
        String upload = Flood.noise(8 << 20);
        Call call = call(session, protocol, session.request("POST", "/", "Content-Length: " + upload.length()));
        call.app().send(head("HTTP/1.1 413 Too Large", "Content-Length: 2") + "no");
        call.app().readToEnd();

        call.client().send(upload);

        assertThat(call.client().read().status()).isEqualTo(413);
        assertThat(call.client().readToEnd()).isEmpty();
    }

    @Test
    void aStalledReaderStallsTheWriterEitherWay() throws IOException {
        Scripted session = rig.run();
        Call call = call(session, "TLSv1.3", session.request("POST", "/", "Transfer-Encoding: chunked"));
        Flood.assertPassesUnderPressure(call.client(), call.app());
        call.app().send(head("HTTP/1.1 200 OK", "Transfer-Encoding: chunked"));
        call.client().readHead();
        Flood.assertPassesUnderPressure(call.app(), call.client());
    }

    @Test
    void anOldClientNeverTakesACutReplyForAWholeOne() throws IOException {
        Scripted session = rig.run();
        Call call = call(session, "TLSv1.3", session.request("GET", "/").replace("HTTP/1.1", "HTTP/1.0"));
        call.app().send(head("HTTP/1.1 200 OK", "Transfer-Encoding: chunked") + chunk("half"));
        call.client().readHead();

        call.app().close();

        assertThatThrownBy(call.client()::readToEnd).isInstanceOf(SocketException.class);
    }

    @Test
    void aRenewalReachesNewConnectionsWhileOpenStreamsGoOn() throws IOException {
        Scripted session = rig.run();
        Wire client = connect(LAUNCHER, "TLSv1.3");
        client.send(session.request("GET", "/ws", Scripted.UPGRADE));
        Wire app = session.accept();
        Call stream = new Call(client, app, app.read());
        app.send(Scripted.SWITCHING);
        client.readHead();

        Issued renewed = install("launcher", TestCa.issue(LAUNCHER));

        await().atMost(Duration.ofMinutes(1))
                .until(() -> TestCa.servedFor(rig.broker().port(), LAUNCHER), renewed.certificate()::equals);
        assertEchoes(stream);
    }

    @Test
    void probesAreAnsweredWithTlsAndWithout() throws IOException {
        String probe = Rig.request("GET", "http://pod-address.example/readyz");
        Wire client = connect(null, "TLSv1.2");
        client.send(probe);

        assertThat(client.read().status()).isEqualTo(200);
        assertThat(client.readToEnd()).isEmpty();
        assertThat(rig.send(probe).read().status()).isEqualTo(200);
    }

    @Test
    void plainHttpIsSentOnToHttpsUnlessATrustedProxyHasEndedTls() throws IOException {
        Scripted session = rig.run();
        for (String host : List.of(LAUNCHER, session.id() + ".sessions.example.com", "first.example.org")) {
            Message reply = rig.get("http://" + host + ":80//a%2F?b=c", session.owner());
            assertThat(reply.status()).isEqualTo(308);
            assertThat(reply.header("Location")).isEqualTo("https://" + host + ":8443//a%2F?b=c");
        }
        assertThat(rig.get("http://stranger.example/").status()).isEqualTo(421);
        assertThat(session.call("GET", "/", "X-Forwarded-Proto: https").seen().startLine())
                .startsWith("GET / ");
    }

    @Test
    void aClientWithoutForwardSecrecyIsRefused() throws IOException {
        try (SSLSocket socket = (SSLSocket) TestCa.client()
                .getSocketFactory()
                .createSocket(InetAddress.getLoopbackAddress(), rig.broker().port())) {
            SSLParameters weak = new SSLParameters(
                    new String[] {"TLS_RSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA"},
                    new String[] {"TLSv1.2"});
            weak.setServerNames(List.of(new SNIHostName("exact.sessions.example.com")));
            socket.setSSLParameters(weak);

            assertThatThrownBy(socket::startHandshake).isInstanceOf(SSLHandshakeException.class);
        }
    }

    @Test
    void tlsNeedsAnHttpsAddress(@TempDir Path folder) {
        assertThatThrownBy(() -> new LocalBroker(folder, source(0, "other").toArray(String[]::new)))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("--url");
    }

    private static void assertEchoes(Call stream) throws IOException {
        Frame frame = Frame.data(Flood.noise(40_000));
        stream.client().send(frame.fromClient());
        assertThat(Frame.read(stream.app())).isEqualTo(frame);
        stream.app().send(frame.fromApp());
        assertThat(Frame.nextBesidesPings(stream.client())).isEqualTo(frame);
    }

    private static Call call(Scripted session, String protocol, String request) throws IOException {
        Wire client = connect(session.id() + ".sessions.example.com", protocol);
        client.send(request);
        Wire app = session.accept();
        return new Call(client, app, app.readHead());
    }

    private static Wire connect(String host, String protocol) throws IOException {
        return rig.closeLater(new Wire(TestCa.connect(rig.broker().port(), host, protocol)));
    }

    private static Stream<String> source(int index, String name) {
        return Stream.of("certificate", "key")
                .map(part -> "--broker.tls.files[" + index + "]." + part + "=" + FOLDER.resolve(name + "." + part));
    }

    private static Path temporaryFolder() {
        try {
            Path folder = Files.createTempDirectory("certificates");
            folder.toFile().deleteOnExit();
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Issued install(String name, Issued issued) {
        try {
            Files.writeString(FOLDER.resolve(name + ".certificate"), issued.chain())
                    .toFile()
                    .deleteOnExit();
            Files.writeString(FOLDER.resolve(name + ".key"), issued.key())
                    .toFile()
                    .deleteOnExit();
            return issued;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
