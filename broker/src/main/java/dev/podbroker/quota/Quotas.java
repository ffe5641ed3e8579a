package dev.podbroker.quota;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Durations;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.settings.FairUse;
import dev.podbroker.work.Errands;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds users to their limits on this gateway, and counts how often each is met. Nothing here blocks. */
public final class Quotas {
    private static final Logger log = LoggerFactory.getLogger(Quotas.class);

    /** Nobody can tell when a place will be free. */
    private static final long SHORTLY_SECONDS = 2;
    /** A flood must not become one of the log. */
    private static final long NANOS_BETWEEN_LINES = Duration.ofSeconds(10).toNanos();

    private record Tally(AtomicLong met, AtomicLong nextLineAt) {}

    private final FairUse limits;
    private final LongSupplier nanoTime;
    private final Pace changes;
    private final Pace logReads;
    private final Places streams;
    private final Places logs;
    private final Map<Limit, Tally> tallies = new EnumMap<>(Limit.class);

    public Quotas(FairUse limits, LongSupplier nanoTime) {
        this.limits = limits;
        this.nanoTime = nanoTime;
        this.changes = new Pace(limits.changesPerMinute(), nanoTime);
        this.logReads = new Pace(limits.logReadsPerMinute(), nanoTime);
        this.streams = new Places(limits.streams());
        this.logs = new Places(limits.logs());
        for (Limit limit : Limit.values()) {
            tallies.put(limit, new Tally(new AtomicLong(), new AtomicLong(nanoTime.getAsLong())));
        }
    }

    public FairUse limits() {
        return limits;
    }

    /**
     * Counts a request that may write to the store.
     *
     * @throws LimitException if it is one too many
     */
    public void change(Caller caller) {
        pace(
                changes,
                Limit.CHANGES_PER_MINUTE,
                Sender.of(caller),
                "TooManyChanges",
                "You may launch, stop or change something " + limits.changesPerMinute() + " times a minute.");
    }

    /**
     * Counts a reply that stays open, until the result is run.
     *
     * @throws LimitException if it is one too many
     */
    public Runnable openStream(User user) {
        if (!streams.take(user)) {
            throw refusal(
                    Limit.STREAMS,
                    user,
                    "TooManyStreams",
                    "You may have " + limits.streams() + " event streams and waits open at once. Close some.");
        }
        return () -> streams.release(user);
    }

    /**
     * Counts the reading or following of a log, until the result is run.
     *
     * @throws LimitException if it is one too many
     */
    public Runnable openLog(Caller caller) {
        User user = caller.user();
        pace(
                logReads,
                Limit.LOG_READS_PER_MINUTE,
                Sender.of(caller),
                "TooManyLogReads",
                "You may ask for a log " + limits.logReadsPerMinute() + " times a minute.");
        if (!logs.take(user)) {
            throw refusal(
                    Limit.LOGS, user, "TooManyLogs", "You may read " + limits.logs() + " logs at once. Close some.");
        }
        return () -> logs.release(user);
    }

    /** Has one sender's tasks take turns with the others'. It throws a {@link LimitException} if too many wait. */
    public Executor lane(Errands pool, Object sender) {
        return task -> {
            if (!pool.offer(sender, limits.backlog(), task)) {
                throw refusal(
                        Limit.BACKLOG,
                        sender,
                        "TooManyRequests",
                        limits.backlog() + " of your requests are waiting for their turn already. Try again shortly.");
            }
        };
    }

    /** Notes that a limit was met, and words the answer. */
    public LimitException refusal(Limit limit, Object who, String reason, String message) {
        met(limit, who);
        return new LimitException(new Cause(reason, message), SHORTLY_SECONDS);
    }

    /** Metrics name no user, so the log does. */
    public void met(Limit limit, Object who) {
        Tally tally = requireNonNull(tallies.get(limit));
        tally.met().incrementAndGet();
        long now = nanoTime.getAsLong();
        long due = tally.nextLineAt().get();
        if (now - due >= 0 && tally.nextLineAt().compareAndSet(due, now + NANOS_BETWEEN_LINES)) {
            log.info("{} is at the limit broker.fair-use.{}", who, limit.label());
        }
    }

    public long timesMet(Limit limit) {
        return requireNonNull(tallies.get(limit)).met().get();
    }

    private void pace(Pace pace, Limit limit, Sender sender, String reason, String rule) {
        Duration wait = pace.take(sender);
        if (!wait.isZero()) {
            met(limit, sender);
            Duration rounded = Duration.ofSeconds(wait.minusNanos(1).toSeconds() + 1);
            throw new LimitException(
                    new Cause(reason, rule + " Try again in " + Durations.format(rounded) + "."), rounded.toSeconds());
        }
    }
}
