package launch;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** The Kubernetes API, and the run's own namespace in it. */
final class Cluster {
    static final Pattern POD_IP = Pattern.compile("\"podIP\":\"([0-9.]+)\"");

    private final HttpClient client;
    private final String server;
    private final String namespace;

    Cluster(Path files, String server, String namespace) throws IOException, GeneralSecurityException {
        // HTTP/2 lets watches and creates share one connection, so that no handshake is timed.
        this.client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_2)
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(tls(files))
                .build();
        this.server = server;
        this.namespace = namespace;
    }

    static String pods(String namespace) {
        return "/api/v1/namespaces/" + namespace + "/pods";
    }

    String namespace() {
        return namespace;
    }

    String get(String path) throws IOException, InterruptedException {
        return Checks.send(client, to(path).build(), 200);
    }

    void create(String path, String yaml) throws IOException, InterruptedException {
        HttpRequest.Builder post = to(path).POST(BodyPublishers.ofString(yaml));
        Checks.send(client, post.header("Content-Type", "application/yaml").build(), 201);
    }

    void delete(String path) throws IOException, InterruptedException {
        Checks.send(client, to(path).DELETE().build(), 200);
    }

    void applyApp(String name, int poolSize) throws IOException, InterruptedException {
        apply(name, Manifests.app(name, poolSize));
    }

    /** Makes a new app by server-side apply. */
    void apply(String name, String manifest) throws IOException, InterruptedException {
        HttpRequest apply = to(app(name) + "?fieldManager=bench")
                .header("Content-Type", "application/apply-patch+yaml")
                .method("PATCH", BodyPublishers.ofString(manifest))
                .build();
        Checks.send(client, apply, 201);
    }

    void deleteApp(String name) throws IOException, InterruptedException {
        delete(app(name));
    }

    /** Returns once the watch is open. Version 0 spares it a wait for the API server's cache to catch up. */
    Stream<String> watch(String path) throws IOException, InterruptedException {
        HttpResponse<Stream<String>> watch = client.send(
                to(path + "?watch=true&resourceVersion=0&timeoutSeconds=" + Checks.WAIT_SECONDS)
                        .build(),
                BodyHandlers.ofLines());
        Checks.require(watch.statusCode() == 200, "the watch got status " + watch.statusCode());
        return watch.body();
    }

    void awaitNone(String list) throws Exception {
        Checks.await(list + " to be empty", () -> get(list).contains("\"items\":[]"));
    }

    private String app(String name) {
        return "/apis/gcp.solutions/v1/namespaces/" + namespace + "/brokerappconfigs/" + name;
    }

    private HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(URI.create(server + path)).timeout(Checks.REPLY_LIMIT);
    }

    private static SSLContext tls(Path files) throws IOException, GeneralSecurityException {
        char[] password = "bench".toCharArray();
        KeyStore store = KeyStore.getInstance(files.resolve("client.p12").toFile(), password);
        try (InputStream authority = Files.newInputStream(files.resolve("ca.crt"))) {
            store.setCertificateEntry(
                    "ca", CertificateFactory.getInstance("X.509").generateCertificate(authority));
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }
}
