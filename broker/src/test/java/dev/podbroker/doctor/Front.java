package dev.podbroker.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.podbroker.store.Json;
import dev.podbroker.testing.TestCa;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;

/** An HTTPS server on loopback that plays a balancer and a provider, with the answers that a test gives it. */
final class Front implements AutoCloseable {
    private final Map<String, Outside.Reply> replies = new ConcurrentHashMap<>();
    private final HttpsServer server;

    Front(TestCa.Issued certificate) throws IOException {
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(SslBundle.of(new PemSslStoreBundle(
                        PemSslStoreDetails.forCertificate(certificate.chain()).withPrivateKey(certificate.key()), null))
                .createSslContext()));
        server.createContext("/", exchange -> {
            Outside.Reply reply =
                    replies.getOrDefault(exchange.getRequestURI().getPath(), new Outside.Reply(404, "none"));
            byte[] body = reply.body().getBytes(UTF_8);
            exchange.sendResponseHeaders(reply.status(), body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        beWell();
    }

    String url() {
        return "https://localhost:" + server.getAddress().getPort();
    }

    void beWell() {
        answer("/api/v1/apps", 401, "{\"reason\": \"NotSignedIn\"}");
        answer("/keys", 200, "{\"keys\": [{\"kty\": \"EC\"}]}");
        describeProvider(Map.of());
    }

    /** A sound provider, but for these entries. */
    void describeProvider(Map<String, String> unusual) {
        Map<String, String> document = new HashMap<>(Map.of(
                "issuer",
                url(),
                "authorization_endpoint",
                url() + "/authorize",
                "token_endpoint",
                url() + "/token",
                "jwks_uri",
                url() + "/keys"));
        document.putAll(unusual);
        answer("/.well-known/openid-configuration", 200, Json.text(document));
    }

    void answer(String path, int status, String body) {
        replies.put(path, new Outside.Reply(status, body));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
