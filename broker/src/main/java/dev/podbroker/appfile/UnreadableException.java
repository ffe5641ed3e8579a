package dev.podbroker.appfile;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** Reading cannot go on past this point. */
final class UnreadableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int line;

    UnreadableException(int line, String message) {
        super(message);
        this.line = line;
    }

    Finding in(Path file) {
        return new Finding(file, line, "", Finding.Severity.ERROR, requireNonNull(getMessage()));
    }
}
