package dev.podbroker.usage;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Lets a task run once a second at most, so that a rush of launches is dealt with in batches. */
final class Pace {
    static final Duration PAUSE = Duration.ofSeconds(1);

    private Instant last = Instant.EPOCH;

    /** How long the task must wait. Empty if it may run now, which begins the next pause. */
    synchronized Optional<Duration> delayAt(Instant now) {
        Instant due = last.plus(PAUSE);
        if (now.isBefore(due) && !now.isBefore(last)) {
            return Optional.of(Duration.between(now, due));
        }
        last = now;
        return Optional.empty();
    }
}
