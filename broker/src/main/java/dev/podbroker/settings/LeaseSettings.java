package dev.podbroker.settings;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The Lease that picks the leading controller. A bare number is in seconds.
 *
 * @param duration how long a standby waits for a leader that has gone silent
 */
public record LeaseSettings(
        @DefaultValue("15s") @DurationUnit(ChronoUnit.SECONDS)
        Duration duration) {
    public static final LeaseSettings DEFAULTS = new LeaseSettings(Duration.ofSeconds(15));

    public LeaseSettings {
        SettingsException.require(
                duration.toSeconds() >= 2 && duration.toSeconds() <= 600 && duration.toNanosPart() == 0,
                "broker.lease.duration must be a whole number of seconds between 2s and 10m, such as 15s");
    }

    /** How often the leader renews the Lease, and a standby looks at it. */
    public Duration period() {
        return duration.multipliedBy(2).dividedBy(15);
    }

    /** How long the leader acts on one renewal. The rest of the duration is for its last writes to land. */
    public Duration validity() {
        return duration.multipliedBy(2).dividedBy(3);
    }

    /** Short enough that a renewal which hangs leaves time for another. */
    public Duration callLimit() {
        return duration.dividedBy(3);
    }
}
