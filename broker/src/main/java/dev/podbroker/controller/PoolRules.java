package dev.podbroker.controller;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Schedule;
import dev.podbroker.catalog.Tier;
import dev.podbroker.crds.WarmPool;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Which spares an app wants, and which launch may have one. It reads no clock and calls nothing. */
final class PoolRules {
    private PoolRules() {}

    static int sizeAt(App app, Instant now) {
        WarmPool pool = app.spec().warmPool;
        return pool == null || app.disabled()
                ? 0
                : Schedule.of(pool.schedule).sizeAt(now, requireNonNullElse(pool.size, 0));
    }

    /** Whether the spare is what the app would start now. */
    static boolean isCurrent(Instance spare, App app) {
        return isOnDefaultTier(spare, app) && spare.stamp().revision().equals(app.revision());
    }

    /** Another tier may be closed to the user, so such a spare is of no use to anyone. */
    static boolean isOnDefaultTier(Instance spare, App app) {
        return Objects.equals(
                spare.stamp().tier(), app.defaultTier().map(Tier::name).orElse(null));
    }

    /** Whether the user gets what the pool runs. One who may not have the default tier does not. */
    static boolean isUsual(App app, Caller owner, Choices choices) {
        return Options.of(app, owner, choices).equals(Options.defaults(app));
    }

    /**
     * The spare for an admitted launch: a current one, the oldest first. While the pool rolls over an earlier one will
     * do, except for a session that has been told of an update.
     */
    static Optional<Instance> bestFor(Facts facts, List<Instance> ready) {
        App app = requireNonNull(facts.app());
        Session session = facts.session();
        if (ready.isEmpty() || sizeAt(app, facts.now()) == 0 || !isUsual(app, facts.owner(), session.choices())) {
            return Optional.empty();
        }
        return ready.stream()
                .filter(spare -> spare.stamp().app().equals(app.name()) && isOnDefaultTier(spare, app))
                .filter(spare -> isCurrent(spare, app) || session.status().newRevision == null)
                .min(Comparator.<Instance, Boolean>comparing(spare -> !isCurrent(spare, app))
                        .thenComparing(Instance::createdAt));
    }
}
