package dev.podbroker.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.cli.PodBroker;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Prerequisites;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uploads that are many times the memory of the broker that relays them. */
class HugeUploadTest {
    private static final String USER = "X-Forwarded-Email: ada@example.com";
    private static final int BLOCK = 1 << 20;
    /** Just past what an int can count. */
    private static final int BLOCKS = 2049;

    private static final String OPENING =
            "--cut\r\nContent-Disposition: form-data; name=\"file\"; filename=\"big\"\r\n\r\n";
    private static final String CLOSING = "\r\n--cut--\r\n";
    private static final long LENGTH = OPENING.length() + (long) BLOCKS * BLOCK + CLOSING.length();

    private static final int port = Prerequisites.freePort();
    private static Process broker;
    private static ServerSocket app;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        Path portFile = folder.resolve("port");
        Files.writeString(Files.createDirectory(folder.resolve("apps")).resolve("app.yaml"), """
                apiVersion: gcp.solutions/v1
                kind: BrokerAppConfig
                metadata: {name: app}
                spec:
                  container: {command: [sh, -c, 'echo $BROKER_PORT > "$0"; exec sleep 3600', '%s']}
                """.formatted(portFile));
        broker = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-XX:MaxDirectMemorySize=48m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:ActiveProcessorCount=2",
                        "-cp",
                        System.getProperty("java.class.path"),
                        PodBroker.class.getName(),
                        "local",
                        "--auth=header",
                        "--routing=path",
                        "--port=" + port,
                        "--apps=" + folder.resolve("apps"),
                        "--data=" + folder.resolve("data"))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("broker.log").toFile())
                .start();
        Client ada = new Client(port).as("ada@example.com");
        await().atMost(Duration.ofMinutes(3))
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(
                                ada.send("PUT", "/api/v1/sessions/app", null).status())
                        .as(Files.readString(folder.resolve("broker.log")))
                        .isEqualTo(200));
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(portFile) && Files.size(portFile) > 0);
        app = new ServerSocket(
                Integer.parseInt(Files.readString(portFile).strip()), 50, InetAddress.getLoopbackAddress());
        app.setSoTimeout(60_000);
        ada.run("app");
    }

    @AfterAll
    static void stop() throws IOException {
        broker.destroy();
        broker.onExit().join();
        if (app != null) {
            app.close();
        }
    }

    @ParameterizedTest(name = "chunked: {0}")
    @ValueSource(booleans = {false, true})
    void twoGibibytesOfMultipartArriveUnchanged(boolean chunked) throws Exception {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
                Wire client = new Wire(socket)) {
            client.send(Rig.request(
                    "POST",
                    "http://localhost/app/upload",
                    USER,
                    "Content-Type: multipart/form-data; boundary=cut",
                    chunked ? "Transfer-Encoding: chunked" : "Content-Length: " + LENGTH));
            FutureTask<Long> sent = new FutureTask<>(() -> upload(socket.getOutputStream(), chunked));
            new Thread(sent, "upload").start();

            try (Wire received = accept()) {
                assertThat(received.readHead().header("Content-Type")).isEqualTo("multipart/form-data; boundary=cut");
                CRC32C sum = new CRC32C();
                assertThat(chunked ? received.sumChunks(sum) : received.sum(LENGTH, sum))
                        .isEqualTo(LENGTH);
                assertThat(sum.getValue()).isEqualTo(sent.get());
                received.answer("stored", "Connection: close");
                assertThat(client.read().body()).isEqualTo("stored");
            }
        }
    }

    /** Returns the body's checksum. */
    private static long upload(OutputStream out, boolean chunked) throws IOException {
        CRC32C sum = new CRC32C();
        byte[] block = Flood.noise(BLOCK).getBytes(ISO_8859_1);
        write(out, OPENING.getBytes(US_ASCII), chunked, sum);
        for (int i = 0; i < BLOCKS; i++) {
            write(out, ByteBuffer.wrap(block).putInt(i).array(), chunked, sum);
        }
        write(out, CLOSING.getBytes(US_ASCII), chunked, sum);
        write(out, new byte[0], chunked, sum);
        return sum.getValue();
    }

    private static void write(OutputStream out, byte[] bytes, boolean chunked, CRC32C sum) throws IOException {
        sum.update(bytes);
        out.write((chunked ? Integer.toHexString(bytes.length) + "\r\n" : "").getBytes(US_ASCII));
        out.write(bytes);
        out.write((chunked ? "\r\n" : "").getBytes(US_ASCII));
    }

    /** The controller's probes carry nothing. */
    private static Wire accept() throws IOException {
        Wire wire = new Wire(app.accept());
        while (wire.atEnd()) {
            wire.close();
            wire = new Wire(app.accept());
        }
        return wire;
    }
}
