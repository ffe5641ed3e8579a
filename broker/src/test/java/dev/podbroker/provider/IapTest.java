package dev.podbroker.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.podbroker.identity.Proof;
import dev.podbroker.settings.IapSettings;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Assertions signed with keys that the test serves itself. */
class IapTest {
    private static final String AUDIENCE = "/projects/123/global/backendServices/18446744073709551615";
    private static final String HEADER = "X-Goog-IAP-JWT-Assertion";

    private final AtomicInteger keyReads = new AtomicInteger();
    private volatile ECKey key;
    private HttpServer keys;

    @TempDir
    Path folder;

    @BeforeEach
    void serveKeys() throws Exception {
        key = newKey("first");
        keys = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        keys.createContext("/", exchange -> {
            keyReads.incrementAndGet();
            byte[] body = new JWKSet(key).toString().getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        keys.start();
    }

    @AfterEach
    void stopKeys() {
        keys.stop(0);
    }

    @Test
    void onlyACurrentSignedAssertionForThisAudienceLetsAnyoneIn() throws Exception {
        try (LocalBroker broker = start("--broker.iap.audience=" + AUDIENCE)) {
            Client plain = broker.client()
                    .with("X-Goog-Authenticated-User-Email", "accounts.google.com:eve@example.com")
                    .as("eve@example.com", "admins");
            Client ada = plain.with(HEADER, sign(key, claims -> claims));
            assertThat(ada.get("/api/v1/me").field("user")).isEqualTo("ada@example.com");
            assertThat(ada.get("/api/v1/me").json().path("groups")).isEmpty();

            SignedJWT symmetric = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), usual().build());
            symmetric.sign(new MACSigner(key.toPublicJWK().toJSONString()));
            for (String bad : List.of(
                    sign(key, claims -> claims.audience(AUDIENCE + "0")),
                    sign(key, claims -> claims.issuer("https://accounts.google.com")),
                    sign(key, claims -> claims.issueTime(in(-700)).expirationTime(in(-100))),
                    sign(key, claims -> claims.issueTime(in(300))),
                    sign(key, claims -> claims.expirationTime(in(3600))),
                    sign(key, claims -> claims.expirationTime(null)),
                    sign(key, claims -> claims.claim("email", null)),
                    sign(newKey("first"), claims -> claims),
                    symmetric.serialize(),
                    "nonsense")) {
                assertThat(plain.with(HEADER, bad).get("/api/v1/me").refusal()).isEqualTo("401 InvalidToken");
            }
            assertThat(plain.get("/api/v1/me").refusal()).isEqualTo("401 NoAssertion");
            assertThat(plain.with(HEADER, sign(key, claims -> claims.subject("accounts.google.com:2")))
                            .get("/api/v1/me")
                            .refusal())
                    .isEqualTo("403 AccountMismatch");

            String token = "Bearer "
                    + ada.send("POST", "/api/v1/tokens", "{\"name\": \"ci\"}").field("token");
            assertThat(plain.with("Authorization", token).get("/api/v1/me").refusal())
                    .isEqualTo("401 NoAssertion");
            assertThat(ada.with("Authorization", token).get("/api/v1/me").status())
                    .isEqualTo(200);
        }
    }

    @Test
    void everythingButProbesIsRefusedUntilTheAudienceIsSet() throws Exception {
        try (LocalBroker broker = start()) {
            Client ada = broker.client().with(HEADER, sign(key, claims -> claims));

            assertThat(ada.get("/api/v1/apps").refusal()).isEqualTo("503 AudienceNotSet");
            assertThat(ada.get("/").status()).isEqualTo(503);
            assertThat(broker.client().get("/readyz").status()).isEqualTo(200);
        }
    }

    @Test
    void aNewKeyIsPickedUpAndUnknownOnesCauseFewReads() throws Exception {
        IapSignIn signIn = new IapSignIn(new IapSettings(List.of(AUDIENCE), keysUrl()), Clock.systemUTC());
        assertThat(identify(signIn, sign(key, claims -> claims))).isPresent();

        key = newKey("second");
        assertThat(identify(signIn, sign(key, claims -> claims))).isPresent();

        for (int i = 0; i < 50; i++) {
            String unknown = sign(newKey("unknown " + i), claims -> claims);
            assertThatThrownBy(() -> identify(signIn, unknown)).hasMessageContaining("not valid");
        }
        assertThat(keyReads.get()).isLessThan(10);
    }

    private static Optional<Proof> identify(IapSignIn signIn, String assertion) {
        return signIn.identify(new DefaultHttpHeaders().add(HEADER, assertion), InetAddress.getLoopbackAddress())
                .join();
    }

    private LocalBroker start(String... more) throws IOException {
        return new LocalBroker(
                folder,
                Stream.concat(Stream.of("--broker.auth=iap", "--broker.iap.keys-url=" + keysUrl()), Stream.of(more))
                        .toArray(String[]::new));
    }

    private URI keysUrl() {
        return URI.create("http://127.0.0.1:" + keys.getAddress().getPort() + "/");
    }

    private static ECKey newKey(String id) throws JOSEException {
        return new ECKeyGenerator(Curve.P_256).keyID(id).generate();
    }

    private static JWTClaimsSet.Builder usual() {
        return new JWTClaimsSet.Builder()
                .issuer("https://cloud.google.com/iap")
                .audience(AUDIENCE)
                .subject("accounts.google.com:1")
                .claim("email", "ada@example.com")
                .issueTime(in(0))
                .expirationTime(in(600));
    }

    private static String sign(ECKey key, UnaryOperator<JWTClaimsSet.Builder> change) throws JOSEException {
        SignedJWT jwt = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(key.getKeyID()).build(),
                change.apply(usual()).build());
        jwt.sign(new ECDSASigner(key));
        return jwt.serialize();
    }

    private static Date in(long seconds) {
        return Date.from(Instant.now().plusSeconds(seconds));
    }
}
