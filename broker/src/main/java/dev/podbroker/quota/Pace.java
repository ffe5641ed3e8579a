package dev.podbroker.quota;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** Gives each sender so many turns a minute. They may take a minute's worth at once, and get them back evenly. */
final class Pace {
    private static final int FEWEST_TO_PRUNE = 1024;

    private final long nanosPerTurn;
    private final long mostAhead;
    private final LongSupplier nanoTime;
    /** When each sender will have all their turns back. One who has needs no entry. */
    private final Map<Sender, Long> restedAt = new HashMap<>();

    private int pruneAt = FEWEST_TO_PRUNE;

    Pace(int perMinute, LongSupplier nanoTime) {
        this.nanosPerTurn = Duration.ofMinutes(1).toNanos() / perMinute;
        this.mostAhead = nanosPerTurn * (perMinute - 1);
        this.nanoTime = nanoTime;
    }

    /** Takes a turn and returns zero, or else returns how long it is until there is one. */
    synchronized Duration take(Sender sender) {
        long now = nanoTime.getAsLong();
        long ahead = Math.max(0, restedAt.getOrDefault(sender, now) - now);
        if (ahead > mostAhead) {
            return Duration.ofNanos(ahead - mostAhead);
        }
        restedAt.put(sender, now + ahead + nanosPerTurn);
        if (restedAt.size() >= pruneAt) {
            restedAt.values().removeIf(time -> time - now <= 0);
            pruneAt = Math.max(FEWEST_TO_PRUNE, 2 * restedAt.size());
        }
        return Duration.ZERO;
    }

    synchronized int remembered() {
        return restedAt.size();
    }
}
