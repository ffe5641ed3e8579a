package dev.podbroker.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.podbroker.store.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.compress.archivers.tar.TarFile;

/** A registry on loopback that holds a copy of one of the sandbox's images, and sends its manifest only when told to. */
final class SlowRegistry implements AutoCloseable {
    private static final String MANIFEST = "application/vnd.oci.image.manifest.v1+json";

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Map<String, byte[]> blobs = new HashMap<>();
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private final byte[] manifest;
    private final String login;

    SlowRegistry() throws Exception {
        this("busybox", null);
    }

    /** With a {@code login}, as {@code user:password}, it serves nobody else. */
    SlowRegistry(String name, String login) throws Exception {
        this.login = login == null ? null : "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
        try (TarFile image = new TarFile(Path.of(System.getenv("KUBE_SANDBOX_DIR"), "images", name + ".tar"))) {
            manifest = Json.text(Map.of(
                            "schemaVersion",
                            2,
                            "mediaType",
                            MANIFEST,
                            "config",
                            blob(image, "config.json", "application/vnd.oci.image.config.v1+json"),
                            "layers",
                            List.of(blob(image, "layer.tar", "application/vnd.oci.image.layer.v1.tar"))))
                    .getBytes(UTF_8);
        }
        server.createContext("/v2/", this::answer);
        server.start();
    }

    String repository() {
        return "127.0.0.1:" + server.getAddress().getPort() + "/slow";
    }

    void release() {
        released.complete(null);
    }

    @Override
    public void close() {
        release();
        server.stop(0);
    }

    private Map<String, Object> blob(TarFile image, String name, String mediaType) throws Exception {
        var entry = image.getEntries().stream()
                .filter(each -> each.getName().equals(name))
                .findFirst()
                .orElseThrow();
        byte[] bytes = image.getInputStream(entry).readAllBytes();
        String digest = "sha256:"
                + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        blobs.put(digest, bytes);
        return Map.of("mediaType", mediaType, "digest", digest, "size", bytes.length);
    }

    private void answer(HttpExchange exchange) throws IOException {
        released.join();
        if (login != null && !login.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"test\"");
            exchange.sendResponseHeaders(401, -1);
            exchange.close();
            return;
        }
        String path = exchange.getRequestURI().getPath();
        byte[] body = path.contains("/manifests/") ? manifest : blobs.get(path.substring(path.lastIndexOf('/') + 1));
        exchange.getResponseHeaders().set("Content-Type", MANIFEST);
        boolean head = exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(200, head ? -1 : body.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(head ? new byte[0] : body);
        }
    }
}
