package dev.podbroker.testing;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ConditionFactory;

public final class Waits {
    private Waits() {}

    /** For what a broker or a cluster does in the background, on a machine that may be busy. */
    public static ConditionFactory eventually() {
        return await().atMost(Duration.ofMinutes(2)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(75));
    }

    /** For what waits for no pod. */
    public static ConditionFactory withinAMinute() {
        return eventually().atMost(Duration.ofMinutes(1));
    }
}
