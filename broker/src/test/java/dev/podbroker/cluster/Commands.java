package dev.podbroker.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files that commands read and write. */
final class Commands {
    private Commands() {}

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
