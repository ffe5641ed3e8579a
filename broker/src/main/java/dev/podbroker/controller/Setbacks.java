package dev.podbroker.controller;

import dev.podbroker.catalog.Cause;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Paces the refilling of a pool whose spares keep failing, for one thread at a time. */
final class Setbacks {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    /** Longer than any pause, so that a spare which fails soon after it answers cannot drive a hot loop. */
    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(10);

    private Duration pause = Duration.ZERO;
    private Instant last = Instant.EPOCH;
    private @Nullable Cause cause;

    void failed(Cause why, Instant now) {
        pause = now.isBefore(last.plus(FORGOTTEN_AFTER))
                ? Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE))
                : FIRST_PAUSE;
        last = now;
        cause = why;
    }

    /** A spare has answered that was started at this time. Kubernetes gives that in whole seconds. */
    void answered(Instant createdAt) {
        if (!createdAt.isBefore(retryAt().truncatedTo(ChronoUnit.SECONDS))) {
            cause = null;
        }
    }

    Instant retryAt() {
        return last.plus(pause);
    }

    /** The last failure, unless a spare has answered since. */
    Optional<Cause> cause() {
        return Optional.ofNullable(cause);
    }
}
