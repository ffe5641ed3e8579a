package dev.podbroker.controller;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Durations;
import dev.podbroker.crds.Phase;
import dev.podbroker.usage.Funds;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * One time limit of a running session.
 *
 * @param warnAt when its owner is warned
 * @param latest how far an extension can put it off
 */
record Deadline(Instant at, Instant warnAt, Instant latest, Phase phase, Cause cause) {
    static final String IDLE = "Idle";

    /** After an outage, a shortened time-out or a new instance, users and gateways need a moment to show use. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    private static final Duration LONGEST_WARNING = Duration.ofMinutes(10);

    static Deadline ofAge(Instant started, Duration limit) {
        Instant at = started.plus(limit);
        return new Deadline(
                at,
                warningOf(at, limit),
                at,
                Phase.STOPPED,
                new Cause(
                        "MaxAge", "Stopped after " + Durations.format(limit) + ", the longest that this app may run."));
    }

    static Deadline ofBudget(Funds.Overrun overrun) {
        return new Deadline(overrun.stopsAt(), overrun.warnAt(), overrun.stopsAt(), Phase.STOPPED, overrun.cause());
    }

    /** The instance was created at {@code created}, and has been serving since {@code serving}. */
    static Deadline ofIdleness(
            Facts facts, Instant created, Instant serving, Instant used, Duration limit, Duration maxExtension) {
        Instant due = used.plus(limit);
        Instant latest = due.plus(maxExtension);
        Instant kept =
                Collections.min(List.of(latest, facts.session().keepUntil().orElse(due)));
        Instant end = Collections.max(List.of(due, kept));
        // Only for as long as one replacement can take, or a pod that is evicted again and again would never sleep.
        Instant graceBegins = created.isBefore(end.plus(Planner.LONGEST_WAIT))
                ? Collections.max(List.of(facts.watchingSince(), serving))
                : facts.watchingSince();
        Instant at = Collections.max(List.of(end, graceBegins.plus(Collections.min(List.of(GRACE, limit)))));
        return new Deadline(
                at,
                warningOf(at, limit),
                latest,
                Phase.SLEEPING,
                new Cause(IDLE, "Asleep after " + Durations.format(limit) + " without use. A visit wakes it."));
    }

    /** Within the last quarter, which a session in use never reaches, though its use is recorded late. */
    private static Instant warningOf(Instant at, Duration limit) {
        return at.minus(Collections.min(List.of(LONGEST_WARNING, limit.dividedBy(4))));
    }
}
