package dev.podbroker.kubernetes;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/**
 * Spaces out the looks at a crowded namespace. Claimed pods stay in their pool's, each look goes through all of them, and
 * each launch asks for several. With a pause that grows as they do, the looks take a fixed share of a core.
 */
final class CrowdPace {
    private static final int CROWD = 100;
    private static final Duration PAUSE_PER_POD = Duration.ofMillis(1);
    /** A withdrawn secret must not stay for long. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    private final LongSupplier nanos;
    private final Map<String, Long> nextLooks = new ConcurrentHashMap<>();

    CrowdPace(LongSupplier nanos) {
        this.nanos = nanos;
    }

    /** How long the look must wait. Empty if it may be taken now, which begins the next pause. */
    Optional<Duration> delayOf(String namespace, IntSupplier countPods) {
        long now = nanos.getAsLong();
        long left = nextLooks.getOrDefault(namespace, now) - now;
        if (left > 0) {
            return Optional.of(Duration.ofNanos(left));
        }
        int pods = countPods.getAsInt();
        if (pods < CROWD) {
            nextLooks.remove(namespace);
        } else {
            nextLooks.put(namespace, now + Math.min(LONGEST_PAUSE.toNanos(), pods * PAUSE_PER_POD.toNanos()));
        }
        return Optional.empty();
    }
}
