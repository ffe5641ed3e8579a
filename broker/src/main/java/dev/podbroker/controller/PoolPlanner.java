package dev.podbroker.controller;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Durations;
import dev.podbroker.session.Instance;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of one app's pool. It reads no clock and calls nothing. */
final class PoolPlanner {
    /** Earlier spares go by then, so that they neither serve for ever nor keep the room that their successors need. */
    static final Duration LONGEST_ROLLOVER = Duration.ofMinutes(10);

    /**
     * All that the plan rests on.
     *
     * @param app null if there is no such app
     * @param ready the UIDs of the spares that have answered
     * @param reserved the UIDs of those that a session is about to claim
     * @param since when this controller first saw what the app runs now
     */
    record PoolFacts(
            @Nullable App app,
            List<Instance> spares,
            Set<String> ready,
            Set<String> reserved,
            Instant since,
            Instant now) {}

    /**
     * What to do, and how the pool stands.
     *
     * @param missing how many spares to start
     * @param failure why a current spare is being discarded
     * @param waitingFor what a current spare that has not started waits for
     */
    record PoolPlan(
            int size,
            int missing,
            List<Instance> discard,
            List<Instance> current,
            int readyCurrent,
            int readyOutdated,
            @Nullable Cause failure,
            @Nullable Cause waitingFor) {}

    private final PoolFacts facts;
    private final List<Instance> current = new ArrayList<>();
    private final List<Instance> outdated = new ArrayList<>();
    private final List<Instance> discard = new ArrayList<>();
    private @Nullable Cause failure;

    private PoolPlanner(PoolFacts facts) {
        this.facts = facts;
    }

    static PoolPlan plan(PoolFacts facts) {
        return new PoolPlanner(facts).plan();
    }

    private PoolPlan plan() {
        App app = facts.app();
        facts.spares().stream()
                .filter(spare -> spare.state() != Instance.State.TERMINATING)
                .sorted(Comparator.<Instance, Boolean>comparing(spare -> !isReserved(spare))
                        .thenComparing(spare -> !isReady(spare))
                        .thenComparing(Instance::createdAt))
                .forEach(this::sort);
        // A mistake in the app leaves its pool as it is.
        int size = app == null ? 0 : app.fault().isPresent() ? current.size() : PoolRules.sizeAt(app, facts.now());
        keep(current, size);
        int readyCurrent = (int) current.stream().filter(this::isReady).count();
        keep(outdated, facts.now().isBefore(facts.since().plus(LONGEST_ROLLOVER)) ? size - readyCurrent : 0);
        discard.removeIf(this::isReserved);
        Cause waitingFor = current.stream()
                .flatMap(spare -> Stream.ofNullable(spare.cause()))
                .findFirst()
                .orElse(null);
        int readyOutdated = (int) outdated.stream().filter(this::isReady).count();
        return new PoolPlan(
                size, size - current.size(), discard, current, readyCurrent, readyOutdated, failure, waitingFor);
    }

    private void sort(Instance spare) {
        App app = facts.app();
        boolean isCurrent = app != null && (app.fault().isPresent() || PoolRules.isCurrent(spare, app));
        Optional<Cause> end = whyOver(spare);
        if (end.isPresent()) {
            discard.add(spare);
            failure = isCurrent ? end.get() : failure;
        } else if (isCurrent) {
            current.add(spare);
        } else if (app != null && PoolRules.isOnDefaultTier(spare, app) && spare.state() == Instance.State.STARTED) {
            outdated.add(spare);
        } else {
            discard.add(spare);
        }
    }

    private Optional<Cause> whyOver(Instance spare) {
        Optional<Cause> stated = Optional.ofNullable(spare.cause());
        if (!spare.alive()) {
            return Optional.of(stated.orElse(new Cause("Exited", "The app ended while it waited for a user.")));
        }
        if (spare.state() == Instance.State.PENDING) {
            return stated.filter(cause -> isOver(spare.createdAt(), Planner.LONGEST_WAIT));
        }
        if (stated.isPresent()) {
            return stated;
        }
        Duration timeout = Duration.ofSeconds(spare.stamp().serving().startTimeoutSeconds());
        Instant started = requireNonNullElse(spare.startedAt(), spare.createdAt());
        return !isReady(spare) && isOver(Collections.max(List.of(started, facts.since())), timeout)
                ? Optional.of(new Cause(
                        "NotAnswering",
                        "The app started, but did not answer within " + Durations.format(timeout) + "."))
                : Optional.empty();
    }

    /** The best come first, so the last are dropped. */
    private void keep(List<Instance> spares, int most) {
        while (spares.size() > most) {
            discard.add(spares.remove(spares.size() - 1));
        }
    }

    private boolean isOver(Instant began, Duration limit) {
        return !facts.now().isBefore(began.plus(limit));
    }

    private boolean isReady(Instance spare) {
        return facts.ready().contains(spare.uid());
    }

    private boolean isReserved(Instance spare) {
        return facts.reserved().contains(spare.uid());
    }
}
