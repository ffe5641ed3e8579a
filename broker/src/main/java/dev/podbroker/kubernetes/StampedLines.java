package dev.podbroker.kubernetes;

import dev.podbroker.logs.Tail;
import dev.podbroker.session.Session;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Reads a kubelet's log, in which each line begins with its time. That time, in nanoseconds, is the line's place. */
final class StampedLines {
    private StampedLines() {}

    /** A line whose time is no later than the one before it comes just after that, so that no two share a place. */
    static void read(String log, Tail into) {
        long at = 0;
        int start = 0;
        while (start < log.length()) {
            int newline = log.indexOf('\n', start);
            int end = newline < 0 ? log.length() : newline;
            String line = log.substring(start, end);
            int space = line.indexOf(' ');
            Optional<Instant> time = Session.parseTime(space < 0 ? null : line.substring(0, space));
            at = Math.max(
                    at + 1,
                    time.map(when -> ChronoUnit.NANOS.between(Instant.EPOCH, when))
                            .orElse(0L));
            into.add(at, time.isPresent() ? line.substring(space + 1) : line);
            start = end + 1;
        }
    }
}
