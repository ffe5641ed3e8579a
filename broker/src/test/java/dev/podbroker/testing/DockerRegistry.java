package dev.podbroker.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.podbroker.store.Digests;
import dev.podbroker.store.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.security.crypto.bcrypt.BCrypt;

/** Debian's {@code docker-registry} on loopback. Those that are started on one folder hold the same images. */
public final class DockerRegistry implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("listening on 127.0.0.1:(\\d+)");
    private static final String CONFIG = "{}";

    private final Process process;
    private final int port;

    /** Takes further lines for its configuration, which go on from within {@code http}. */
    public DockerRegistry(Path folder, String more) throws IOException {
        Path program = Prerequisites.program("docker-registry");
        Path log = Files.createTempFile(folder, "registry", ".log");
        Path config = Files.writeString(
                Files.createTempFile(folder, "registry", ".yaml"),
                "version: 0.1\nstorage: {filesystem: {rootdirectory: " + folder.resolve("images")
                        + "}}\nhttp:\n  addr: 127.0.0.1:0\n" + more);
        process = new ProcessBuilder(program.toString(), "serve", config.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> !process.isAlive()
                        || LISTENING.matcher(Files.readString(log)).find());
        Matcher listening = LISTENING.matcher(Files.readString(log));
        assertThat(listening.find()).as(Files.readString(log)).isTrue();
        port = Integer.parseInt(listening.group(1));
    }

    public static DockerRegistry withPassword(Path folder, String user, String password) throws IOException {
        Path file = Files.writeString(
                folder.resolve("htpasswd"), user + ":" + BCrypt.hashpw(password, BCrypt.gensalt(4)) + "\n");
        return new DockerRegistry(folder, "auth: {htpasswd: {realm: test, path: " + file + "}}\n");
    }

    /** The content of a pull secret. */
    public static String dockerConfig(String registry, String user, String password) {
        return Json.text(Map.of("auths", Map.of(registry, Map.of("username", user, "password", password))));
    }

    public int port() {
        return port;
    }

    public String host() {
        return "127.0.0.1:" + port;
    }

    /** Pushes an image with no layers. The registry must be open. */
    public void push(String repository, String... tags) {
        String base = "http://" + host() + "/v2/" + repository;
        String digest = "sha256:" + Digests.sha256(CONFIG);
        String upload = send("POST", base + "/blobs/uploads/", "text/plain", "")
                .headers()
                .firstValue("Location")
                .orElseThrow();
        send("PUT", upload + "&digest=" + digest, "application/octet-stream", CONFIG);
        String type = "application/vnd.docker.distribution.manifest.v2+json";
        Map<String, Object> config = Map.of(
                "mediaType",
                "application/vnd.docker.container.image.v1+json",
                "size",
                CONFIG.length(),
                "digest",
                digest);
        String manifest =
                Json.text(Map.of("schemaVersion", 2, "mediaType", type, "config", config, "layers", List.of()));
        for (String tag : tags) {
            send("PUT", base + "/manifests/" + tag, type, manifest);
        }
    }

    private static HttpResponse<String> send(String method, String url, String type, String body) {
        HttpResponse<String> reply = Client.exchange(
                HttpRequest.newBuilder(URI.create(url))
                        .header("Content-Type", type)
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode()).as(reply.body()).isBetween(201, 202);
        return reply;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
