package dev.podbroker.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.testing.Client;
import dev.podbroker.testing.Jar;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.Scrape;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The packaged program, in both roles. */
final class Replica {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final int port = Prerequisites.freePort();
    final int metrics = Prerequisites.freePort();
    final Path out;
    private final Path err;
    final Process process;
    private Socket upload;
    private Socket events;

    Replica(String name, Path watched, Path folder, Path kubeconfig) throws IOException {
        out = folder.resolve(name + ".out");
        err = folder.resolve(name + ".err");
        ProcessBuilder builder = new ProcessBuilder(Jar.built()
                        .command(
                                "serve",
                                "--auth=token",
                                "--port=" + port,
                                "--terminate-on-files",
                                folder.resolve("absent").toString(),
                                "--terminate-on-files",
                                watched.toString(),
                                "--broker.metrics.port=" + metrics,
                                "--broker.shutdown.stream-grace=1h"))
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        // From a file, as the chart gives it.
        Path settings = Files.writeString(folder.resolve(name + ".yaml"), "broker: {log-format: json}");
        builder.environment()
                .putAll(Map.of(
                        "KUBECONFIG", kubeconfig.toString(),
                        "HOSTNAME", name,
                        "SPRING_CONFIG_ADDITIONALLOCATION", settings.toString()));
        process = builder.start();
    }

    int status(String path) {
        return new Client(port).get(path).status();
    }

    void awaitStatus(String path, int status) {
        await().atMost(PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(status(path))
                        .as(Files.readString(out) + Files.readString(err))
                        .isEqualTo(status));
    }

    boolean leads() {
        return Scrape.of(metrics).series().get("leader") == 1;
    }

    String token() throws IOException {
        await().atMost(PATIENCE).until(() -> Files.readString(err).contains("?token="));
        return Files.readString(err).replaceFirst("(?s).*\\?token=([0-9a-f]+).*", "$1");
    }

    /** An upload, which must hold a drain up, and one of the launcher's event streams, which must not. */
    void holdRequests() throws IOException {
        events = open("GET /api/v1/sessions/broken/events", "");
        assertThat(new String(events.getInputStream().readNBytes(12), UTF_8)).endsWith("200");
        upload = open(
                "PUT /api/v1/sessions/broken",
                "Content-Type: application/json\r\nTransfer-Encoding: chunked\r\nExpect: 100-continue\r\n");
        assertThat(new String(upload.getInputStream().readNBytes(12), UTF_8)).endsWith("100");
    }

    /** Returns the exit code that follows. */
    int finishUpload() throws IOException, InterruptedException {
        upload.getOutputStream().write("2\r\n{}\r\n0\r\n\r\n".getBytes(UTF_8));
        assertThat(new String(upload.getInputStream().readAllBytes(), UTF_8)).containsIgnoringCase("connection: close");
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
        upload.close();
        events.close();
        return process.exitValue();
    }

    private Socket open(String request, String headers) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout((int) PATIENCE.toMillis());
        socket.getOutputStream()
                .write((request + " HTTP/1.1\r\nHost: localhost:" + port + "\r\nAuthorization: Bearer " + token()
                                + "\r\n" + headers + "\r\n")
                        .getBytes(UTF_8));
        return socket;
    }
}
