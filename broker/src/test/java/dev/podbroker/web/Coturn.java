package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.testing.Prerequisites;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The installed coturn, listening and relaying on loopback alone. */
final class Coturn implements AutoCloseable {
    static final String SECRET = "the tests' own TURN secret";

    private final int port = Prerequisites.freePort();
    private final Process process;

    Coturn(Path folder) throws IOException {
        Path program = Prerequisites.onPath("turnserver")
                .orElseThrow(() -> Prerequisites.missing("No turnserver on the PATH: install coturn."));
        Path log = folder.resolve("coturn.log");
        process = new ProcessBuilder(
                        program.toString(),
                        "-n",
                        "--listening-ip=127.0.0.1",
                        "--relay-ip=127.0.0.1",
                        "--listening-port=" + port,
                        "--allow-loopback-peers",
                        "--use-auth-secret",
                        "--static-auth-secret=" + SECRET,
                        "--realm=localhost",
                        "--relay-threads=1",
                        "--no-cli",
                        "--no-tls",
                        "--no-dtls",
                        "--no-rfc5780",
                        "--userdb=" + folder.resolve("turndb"),
                        "--pidfile=" + folder.resolve("coturn.pid"),
                        "--log-file=stdout")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        await().atMost(Duration.ofMinutes(1))
                .failFast(() ->
                        assertThat(process.isAlive()).as(Files.readString(log)).isTrue())
                .ignoreException(ConnectException.class)
                .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    }

    String url() {
        return "turn:127.0.0.1:" + port;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
