package dev.podbroker.usage;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.crds.Phase;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides what is counted for a session. Times come from its status where that has them, so that whichever controller
 * looks, and however late, the answer is the same. It reads no clock and calls nothing.
 *
 * @param session null if it has been deleted
 * @param meter the one that stands now
 * @param lostAt when a run ended whose status does not say so
 */
record Metering(
        String id,
        @Nullable Session session,
        @Nullable Instance instance,
        @Nullable App app,
        @Nullable Meter meter,
        Instant lostAt,
        Instant now) {

    /** Without an end, a session that was abandoned would go on saving money for ever. */
    static final Duration LONGEST_SLEEP = Duration.ofDays(7);

    Optional<Change> change() {
        if (session == null) {
            return stop(instance != null && instance.alive() ? now : lostAt);
        }
        Instant since = Session.parseTime(session.status().phaseSince).orElse(now);
        if (session.phase() == Phase.RUNNING) {
            return instance != null && instance.alive() && instance.uid().equals(session.status().instance)
                    ? running(session, instance, since)
                    : stop(lostAt);
        }
        boolean asleep = session.phase() == Phase.SLEEPING
                || (session.phase() == Phase.STOPPING && "Idle".equals(session.status().reason));
        if (!asleep || meter == null) {
            return stop(Session.parseTime(session.status().phaseSince).orElse(lostAt));
        }
        return meter.asleep() ? repriced(meter) : fallAsleep(session, meter, since);
    }

    private Optional<Change> running(Session running, Instance pod, Instant since) {
        String user = running.key().user().address();
        String tier = requireNonNullElse(pod.stamp().tier(), "");
        if (meter != null
                && !meter.asleep()
                && meter.until() == null
                && meter.user().equals(user)
                && meter.tier().equals(tier)) {
            return repriced(meter);
        }
        return start(new Meter(user, running.key().app(), tier, priceOf(tier).orElse(0.0), false, since, null));
    }

    /** It saves nothing beyond the time at which {@code maxAge} would have stopped it anyway. */
    private Optional<Change> fallAsleep(Session sleeping, Meter ran, Instant since) {
        Instant started = Session.parseTime(sleeping.status().startedAt).orElse(since);
        Instant latest = since.plus(LONGEST_SLEEP);
        Instant until = Optional.ofNullable(app)
                .flatMap(App::maxAge)
                .map(age -> Days.earlier(latest, started.plus(age)))
                .orElse(latest);
        return start(new Meter(ran.user(), ran.app(), ran.tier(), ran.price(), true, since, until));
    }

    private Optional<Change> repriced(Meter old) {
        return priceOf(old.tier())
                .filter(price -> price != old.price() && !old.endedBy(now))
                .flatMap(price ->
                        start(new Meter(old.user(), old.app(), old.tier(), price, old.asleep(), now, old.until())));
    }

    /** Empty if the app no longer has the tier. What runs there keeps the price that it had. */
    private Optional<Double> priceOf(String tier) {
        return Optional.ofNullable(app)
                .flatMap(known -> known.tier(tier))
                .map(known -> Math.max(0, requireNonNullElse(known.costPerHour(), 0.0)));
    }

    private Optional<Change> start(Meter next) {
        return Optional.of(new Change(id, next.since(), next));
    }

    private Optional<Change> stop(Instant at) {
        return meter == null ? Optional.empty() : Optional.of(new Change(id, at, null));
    }
}
