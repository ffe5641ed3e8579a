package dev.podbroker.selkies.images;

import static dev.podbroker.testing.DockerRegistry.dockerConfig;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.podbroker.store.Json;
import dev.podbroker.testing.DockerRegistry;
import dev.podbroker.testing.TestCa;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.interfaces.ECPrivateKey;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Listing over real sockets, from a real registry. */
class DockerRegistryTest {
    private static final String PASSWORD = "pass: wörd";
    private static final Registries.Found ALL = new Registries.Found(Set.of("1.9", "1.10", "latest"), true);

    @TempDir
    static Path folder;

    private static DockerRegistry open;

    @BeforeAll
    static void push() throws IOException {
        open = new DockerRegistry(folder, "");
        open.push("team/app", "1.9", "1.10", "latest");
    }

    @AfterAll
    static void stop() {
        if (open != null) {
            open.close();
        }
    }

    @Test
    void anOpenRegistryNeedsNoSecret() {
        assertThat(list(open.host())).isEqualTo(ALL);
    }

    @Test
    void anUnknownRepositoryIsAFailureAndNotAnEmptyList() {
        assertThatThrownBy(() -> list(open.host() + "/nobody")).hasMessage("127.0.0.1 answered with status 404");
    }

    @Test
    void aPasswordComesFromThePullSecretForThatRegistry() throws IOException {
        try (DockerRegistry closed = DockerRegistry.withPassword(folder, "ada", PASSWORD)) {
            String right = dockerConfig(closed.host(), "ada", PASSWORD);
            String wrong = dockerConfig(closed.host(), "ada", "old");

            assertThat(list(closed.host(), right)).isEqualTo(ALL);
            assertThat(list(closed.host(), "not json", wrong, right)).isEqualTo(ALL);
            assertThatThrownBy(() -> list(closed.host(), wrong))
                    .hasMessage("127.0.0.1 refused the login of the pull secret");
            assertThatThrownBy(() -> list(closed.host(), dockerConfig(open.host(), "ada", PASSWORD)))
                    .hasMessageContaining("no pull secret has one for " + closed.host());
        }
    }

    @Test
    void aTokenComesFromTheServiceThatTheRegistryNames() throws IOException {
        KeyPair keys = TestCa.keys("EC");
        TestCa.Issued signer = TestCa.issue(keys, TestCa.tomorrow());
        HttpServer tokens = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        tokens.createContext("/token", exchange -> issueToken(exchange, keys, signer));
        tokens.start();
        try (DockerRegistry closed = new DockerRegistry(
                folder,
                "auth: {token: {realm: 'http://127.0.0.1:" + tokens.getAddress().getPort()
                        + "/token', service: test registry, issuer: tests, rootcertbundle: "
                        + Files.writeString(folder.resolve("signer.pem"), signer.chain()) + "}}\n")) {
            assertThat(list(closed.host(), dockerConfig(closed.host(), "ada", PASSWORD)))
                    .isEqualTo(ALL);
            assertThatThrownBy(() -> list(closed.host(), dockerConfig(closed.host(), "ada", "old")))
                    .hasMessageContaining("refused the login");
            assertThatThrownBy(() -> list(closed.host())).hasMessageContaining("wants a login");
        } finally {
            tokens.stop(0);
        }
    }

    @Test
    void aCertificateMustBeTrustedAndBearTheRegistrysName() throws IOException {
        TestCa.Issued issued = TestCa.issue("registry.test");
        Path chain = Files.writeString(folder.resolve("tls.crt"), issued.chain());
        Path key = Files.writeString(folder.resolve("tls.key"), issued.key());
        SslContext trusting =
                SslContextBuilder.forClient().trustManager(chain.toFile()).build();
        try (DockerRegistry secure =
                new DockerRegistry(folder, "  tls: {certificate: " + chain + ", key: " + key + "}\n")) {
            assertThat(listOnLoopback("registry.test:" + secure.port(), trusting))
                    .isEqualTo(ALL);
            assertThatThrownBy(() -> listOnLoopback("other.test:" + secure.port(), trusting))
                    .hasMessageContaining("certificate");
            assertThatThrownBy(() -> listOnLoopback("registry.test:" + secure.port(), null))
                    .hasMessageContaining("certificate");
        }
    }

    @Test
    void anEndlessOrSilentAnswerIsGivenUp() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        HttpServer endless = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
        endless.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().write(new byte[1 << 16]);
            }
        });
        endless.start();
        try (ServerSocket silent = new ServerSocket(0, 1, loopback)) {
            URI url = URI.create("http://127.0.0.1:" + silent.getLocalPort() + "/");

            assertThatThrownBy(() -> list("127.0.0.1:" + endless.getAddress().getPort()))
                    .hasMessageContaining("more than 8 MiB");
            assertThatThrownBy(() -> new HttpTransport(Duration.ofMillis(100), null).get(url, loopback, null))
                    .hasMessageContaining("did not answer");
        } finally {
            endless.stop(0);
        }
    }

    private static Registries.Found list(String host, String... secrets) {
        return new Registries(() -> List.of(secrets), List.of(), Clock.systemUTC())
                .list(Repository.of(host + "/team/app").orElseThrow(), true);
    }

    private static Registries.Found listOnLoopback(String host, SslContext tls) {
        Transport anyNameIsLoopback = new Transport() {
            @Override
            public InetAddress resolve(String name) {
                return InetAddress.getLoopbackAddress();
            }

            @Override
            public Reply get(URI url, InetAddress address, String authorization) {
                return new HttpTransport(Duration.ofMinutes(1), tls).get(url, address, authorization);
            }
        };
        return new Registries(anyNameIsLoopback, List::of, List.of(), Clock.systemUTC())
                .list(Repository.of(host + "/team/app").orElseThrow(), true);
    }

    /** Grants Ada the scope that is asked for. */
    private static void issueToken(HttpExchange exchange, KeyPair keys, TestCa.Issued signer) throws IOException {
        try (exchange) {
            String ada = "Basic " + Base64.getEncoder().encodeToString(("ada:" + PASSWORD).getBytes(UTF_8));
            if (!ada.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
                exchange.sendResponseHeaders(401, -1);
                return;
            }
            Map<String, String> query = Stream.of(
                            exchange.getRequestURI().getRawQuery().split("&", -1))
                    .map(pair -> pair.split("=", 2))
                    .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
            String[] scope = query.get("scope").split(":", 3);
            JWSObject token = new JWSObject(
                    new JWSHeader.Builder(JWSAlgorithm.ES256)
                            .x509CertChain(List.of(com.nimbusds.jose.util.Base64.encode(
                                    signer.certificate().getEncoded())))
                            .build(),
                    new Payload(Json.text(Map.of(
                            "iss", "tests",
                            "aud", query.get("service"),
                            "exp", TestCa.tomorrow().getEpochSecond(),
                            "access",
                                    List.of(Map.of(
                                            "type", scope[0], "name", scope[1], "actions", List.of(scope[2])))))));
            token.sign(new ECDSASigner((ECPrivateKey) keys.getPrivate()));
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write(Json.text(Map.of("token", token.serialize())).getBytes(UTF_8));
        } catch (JOSEException | GeneralSecurityException e) {
            throw new IOException(e);
        }
    }
}
