package dev.podbroker.usage;

import dev.podbroker.catalog.Cause;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the budgets mean for one session.
 *
 * @param objection why the launch that it waits for may not go ahead
 * @param overrun why and when what runs must stop
 */
public record Funds(@Nullable Cause objection, @Nullable Overrun overrun) {
    public static final Funds ENOUGH = new Funds(null, null);

    /** Time to save one's work. */
    static final Duration GRACE = Duration.ofMinutes(10);

    public record Overrun(Cause cause, Instant stopsAt) {
        public Instant warnAt() {
            return stopsAt.minus(GRACE);
        }
    }
}
