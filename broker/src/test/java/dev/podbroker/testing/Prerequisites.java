package dev.podbroker.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.opentest4j.TestAbortedException;

/** What a test needs from the machine. Its absence is a skip with advice, and under CI a failure. */
public final class Prerequisites {
    private Prerequisites() {}

    public static Path checkout() {
        return Path.of(System.getProperty("podbroker.root", ".."))
                .toAbsolutePath()
                .normalize();
    }

    public static RuntimeException missing(String advice) {
        return "true".equals(System.getenv("CI"))
                ? new IllegalStateException(advice)
                : new TestAbortedException(advice);
    }

    public static Optional<Path> onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    public static Path program(String name) {
        return onPath(name).orElseThrow(() -> missing(name + " is not on PATH; .ci/run shows where to get it."));
    }

    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
