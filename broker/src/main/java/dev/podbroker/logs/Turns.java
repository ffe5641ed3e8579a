package dev.podbroker.logs;

import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Keeps one reader from taking all the threads that read logs. Those beyond the limit are refused, so none of theirs waits. */
final class Turns {
    /** Half of a controller's. */
    static final int MOST_AT_ONCE = 4;

    private final Map<String, Integer> underWay = new HashMap<>();

    <T> T take(String reader, Supplier<T> reading) {
        begin(reader);
        try {
            return reading.get();
        } finally {
            end(reader);
        }
    }

    private synchronized void begin(String reader) {
        if (underWay.getOrDefault(reader, 0) == MOST_AT_ONCE) {
            throw new RefusedException(new Refusal(
                    Refusal.Kind.UNAVAILABLE,
                    "TooManyReadings",
                    MOST_AT_ONCE + " logs are being read for you already. Try again shortly."));
        }
        underWay.merge(reader, 1, Integer::sum);
    }

    private synchronized void end(String reader) {
        underWay.computeIfPresent(reader, (same, count) -> count == 1 ? null : count - 1);
    }
}
