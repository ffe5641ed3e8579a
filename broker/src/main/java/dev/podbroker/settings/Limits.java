package dev.podbroker.settings;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How many sessions may run at once. Null means any number. Apps add limits of their own.
 *
 * @param tiers by node label, across all apps
 * @param queueLength the last place that a queue gives out
 * @param queueTimeout how long a session may wait there
 */
public record Limits(
        @Nullable Integer perUser,
        @Nullable Integer total,
        @DefaultValue Map<String, Integer> tiers,
        @DefaultValue("1000") int queueLength,
        @DefaultValue("1h") Duration queueTimeout) {
    public static final Limits DEFAULTS = new Limits(null, null, Map.of(), 1000, Duration.ofHours(1));

    public Limits {
        atLeast(1, "per-user", perUser);
        atLeast(0, "total", total);
        tiers.forEach((label, most) -> atLeast(0, "tiers." + label, most));
        atLeast(0, "queue-length", queueLength);
        if (queueTimeout.toSeconds() < 1) {
            throw new SettingsException("broker.limits.queue-timeout must be a duration of 1s or more, such as 30m");
        }
    }

    private static void atLeast(int least, String name, @Nullable Integer value) {
        if (value != null && value < least) {
            throw new SettingsException("broker.limits." + name + " must be at least " + least + ", not " + value);
        }
    }
}
