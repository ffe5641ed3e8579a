package dev.podbroker.settings;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * How a gateway drains. A bare number is in seconds, as a pod's grace period is.
 *
 * @param delay how long it goes on serving after it has turned unready, so that balancers notice
 * @param streamGrace how much longer streams and requests that are under way may run
 */
public record ShutdownSettings(
        @DefaultValue("0") @DurationUnit(ChronoUnit.SECONDS) Duration delay,
        @DefaultValue("0") @DurationUnit(ChronoUnit.SECONDS) Duration streamGrace) {

    private static final Duration LONGEST = Duration.ofHours(24);

    public ShutdownSettings {
        check("delay", delay);
        check("stream-grace", streamGrace);
    }

    /** The longest that a drain takes. */
    public Duration total() {
        return delay.plus(streamGrace);
    }

    private static void check(String name, Duration value) {
        SettingsException.require(
                !value.isNegative() && value.compareTo(LONGEST) <= 0,
                "broker.shutdown." + name + " must be a time between 0s and 24h, such as 30s");
    }
}
