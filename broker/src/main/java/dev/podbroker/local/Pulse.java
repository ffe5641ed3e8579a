package dev.podbroker.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file whose time says when a broker last ran on this data, and so when its sessions ended, even in a power cut. */
final class Pulse {
    private static final Logger log = LoggerFactory.getLogger(Pulse.class);
    private static final Duration PAUSE = Duration.ofMinutes(1);

    private final Path file;
    private final Clock clock;
    private final Optional<Instant> beforeThisRun;
    private Instant last = Instant.MIN;
    private boolean stopped;

    Pulse(Path file, Clock clock) {
        this.file = file;
        this.clock = clock;
        this.beforeThisRun = timeOf(file);
    }

    Optional<Instant> beforeThisRun() {
        return beforeThisRun;
    }

    synchronized void beatIfDue() {
        if (!stopped && clock.instant().isAfter(last.plus(PAUSE))) {
            beat();
        }
    }

    /** The last beat. A broker that never got going leaves the time of the one before. */
    synchronized void stop() {
        stopped = true;
        if (!last.equals(Instant.MIN)) {
            beat();
        }
    }

    private void beat() {
        last = clock.instant();
        try {
            Files.setLastModifiedTime(Files.write(file, new byte[0]), FileTime.from(last));
        } catch (IOException e) {
            log.warn("{} cannot be written: {}", file, FileFaults.describe(e));
        }
    }

    private static Optional<Instant> timeOf(Path file) {
        try {
            return Optional.of(Files.getLastModifiedTime(file).toInstant());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
