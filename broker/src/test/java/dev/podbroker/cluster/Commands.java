package dev.podbroker.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The broker's command line, and the files that commands read and write. */
final class Commands {
    private Commands() {}

    /** The packaged broker, on a JVM that starts quickly. */
    static List<String> podbroker(List<String> arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Stream.concat(
                        Stream.of(
                                java,
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "-Xmx384m",
                                "-jar",
                                Cluster.jar().toString()),
                        arguments.stream())
                .toList();
    }

    /** An owner-only file that is deleted when the tests end. */
    static Path temporaryFile(String content) {
        try {
            Path file = Files.writeString(Files.createTempFile("pod-broker-test", ""), content);
            file.toFile().deleteOnExit();
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
