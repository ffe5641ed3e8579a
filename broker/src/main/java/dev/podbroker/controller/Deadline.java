package dev.podbroker.controller;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Durations;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The first time limit that a running session will meet. */
record Deadline(Instant at, Phase phase, Cause cause) {
    static final String IDLE = "Idle";

    /** After an outage or a shortened time-out, gateways need a moment to report the use that they have held back. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    static Optional<Deadline> of(Facts facts, SessionStatus running) {
        App app = facts.app();
        if (app == null) {
            return Optional.empty();
        }
        return Stream.concat(
                        app.maxAge().map(limit -> ofAge(facts, running, limit)).stream(),
                        app.idleTimeout().map(limit -> ofIdleness(facts, running, limit)).stream())
                .min(Comparator.comparing(Deadline::at));
    }

    private static Deadline ofAge(Facts facts, SessionStatus running, Duration limit) {
        return new Deadline(
                Session.parseTime(running.startedAt).orElse(facts.now()).plus(limit),
                Phase.STOPPED,
                new Cause(
                        "MaxAge", "Stopped after " + Durations.format(limit) + ", the longest that this app may run."));
    }

    private static Deadline ofIdleness(Facts facts, SessionStatus running, Duration limit) {
        // From the start of the run, or a pod that is evicted again and again would never sleep.
        Instant up = Session.parseTime(running.startedAt).orElse(facts.now());
        Instant used = facts.session().activeAt().filter(up::isBefore).orElse(up);
        Instant graceEnds = facts.watchingSince().plus(Collections.min(List.of(GRACE, limit)));
        return new Deadline(
                Collections.max(List.of(used.plus(limit), graceEnds)),
                Phase.SLEEPING,
                new Cause(IDLE, "Asleep after " + Durations.format(limit) + " without use. A visit wakes it."));
    }
}
