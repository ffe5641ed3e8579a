package dev.podbroker.controller;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.UseSigns;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The time limits of a running session: which comes first, whether it has come, and when to look again. */
final class Countdown {
    /** A busy flag tells only of the moment, so it is read often, however long the time-out. */
    private static final Duration LONGEST_PROBE_PAUSE = Duration.ofSeconds(30);

    private final Facts facts;
    private final @Nullable Usage usage;
    private final @Nullable Deadline age;
    private final @Nullable Deadline budget;
    private final @Nullable Deadline idleness;

    /** Null unless the instance has a probe, and a time-out to use it for. */
    private final @Nullable Duration probePause;

    Countdown(Facts facts, Instance instance, SessionStatus running) {
        this.facts = facts;
        Optional<App> app = Optional.ofNullable(facts.app());
        Instant started = Session.parseTime(running.startedAt).orElse(facts.now());
        this.age = app.flatMap(App::maxAge)
                .map(limit -> Deadline.ofAge(started, limit))
                .orElse(null);
        this.budget = Optional.ofNullable(facts.funds().overrun())
                .map(Deadline::ofBudget)
                .orElse(null);
        Duration timeout = app.flatMap(App::idleTimeout).orElse(null);
        if (timeout == null) {
            this.usage = null;
            this.idleness = null;
            this.probePause = null;
            return;
        }
        UseSigns signs = instance.stamp().serving().useSigns();
        this.usage = Usage.of(facts, signs, started, timeout);
        Instant serving = Session.parseTime(running.phaseSince).orElse(started);
        this.idleness = Deadline.ofIdleness(
                facts,
                instance.createdAt(),
                serving,
                usage.last(),
                timeout,
                app.orElseThrow().maxExtension());
        this.probePause =
                signs.probe() == null ? null : Collections.min(List.of(LONGEST_PROBE_PAUSE, timeout.dividedBy(4)));
    }

    /** The limit that ends the run now. An app with a probe has the last word before it sleeps. */
    Optional<Deadline> reached() {
        return Stream.of(age, budget, awaitsLastWord() ? null : idleness)
                .filter(Objects::nonNull)
                .filter(deadline -> hasCome(deadline.at()))
                .min(Comparator.comparing(Deadline::at));
    }

    boolean needsReading() {
        return probePause != null
                && (awaitsLastWord() || nextReading().map(this::hasCome).orElse(true));
    }

    void showIn(SessionStatus status) {
        if (usage != null) {
            status.usedAt = Objects.toString(usage.probed(), null);
            status.probeFailure = usage.probeFailure();
        }
        first().ifPresent(deadline -> {
            status.stopsAt = deadline.at().toString();
            status.stopReason = deadline.cause().reason();
            status.stopsSoon = hasCome(deadline.warnAt()) ? true : null;
        });
        status.extendableUntil = deadlines()
                .map(Deadline::latest)
                .min(Comparator.naturalOrder())
                .filter(latest -> first().orElseThrow().at().isBefore(latest))
                .map(Instant::toString)
                .orElse(null);
    }

    /** A reading that is due needs no review, since its arrival brings one. */
    @Nullable
    Instant reviewAt() {
        return Stream.of(deadlines().map(Deadline::at), first().map(Deadline::warnAt).stream(), nextReading().stream())
                .flatMap(times -> times)
                .filter(time -> !hasCome(time))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private boolean awaitsLastWord() {
        Reading reading = facts.reading();
        return probePause != null
                && idleness != null
                && hasCome(idleness.at())
                && (reading == null || reading.askedAt().isBefore(idleness.at()));
    }

    private Optional<Instant> nextReading() {
        Reading reading = facts.reading();
        return reading == null || probePause == null
                ? Optional.empty()
                : Optional.of(reading.askedAt().plus(probePause));
    }

    private Optional<Deadline> first() {
        return deadlines().min(Comparator.comparing(Deadline::at));
    }

    private Stream<Deadline> deadlines() {
        return Stream.of(age, budget, idleness).filter(Objects::nonNull);
    }

    private boolean hasCome(Instant time) {
        return !facts.now().isBefore(time);
    }
}
