package dev.podbroker.controller;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Conditions;
import dev.podbroker.crds.LastStart;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionUrls;
import dev.podbroker.store.Stored;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds a session's next status, carrying over the times that still hold so that a session at rest needs no write. */
final class Statuses {
    private final Facts facts;
    private final SessionStatus before;

    Statuses(Facts facts) {
        this.facts = facts;
        this.before = facts.session().status();
    }

    SessionStatus of(Phase phase, @Nullable Cause cause, @Nullable Long run) {
        Session session = facts.session();
        boolean sameRun = Objects.equals(run, before.run);
        SessionStatus status = bare(phase, cause, session.stored(), facts.now());
        status.run = run;
        status.url = SessionUrls.of(facts.addresses(), session.key(), facts.app(), facts.instance());
        status.phaseSince = phase == before.phase && sameRun && before.phaseSince != null ? before.phaseSince : now();
        status.newRevision = before.newRevision;
        status.startedAt = sameRun ? before.startedAt : null;
        status.lastStart = before.lastStart;
        status.usedAt = sameRun ? before.usedAt : null;
        return status;
    }

    SessionStatus running(Instance instance, long run) {
        SessionStatus status = of(Phase.RUNNING, Updates.remark(facts, instance).orElse(null), run);
        if (before.instance != null && !before.instance.equals(instance.uid())) {
            status.phaseSince = now(); // A spare can take a lost pod's place with no phase in between.
        }
        status.instance = instance.uid();
        status.revision = instance.stamp().revision();
        status.newRevision = Updates.newRevision(facts, instance).orElse(null);
        if (status.startedAt == null) {
            status.startedAt = now();
            status.lastStart = timeToStart(instance, run)
                    .map(time -> startOf(instance, time))
                    .orElse(before.lastStart);
        }
        return status;
    }

    /** A warm pod takes no time. Empty for a pod that was found running, whose start nobody saw. */
    private Optional<Duration> timeToStart(Instance instance, long run) {
        if (before.phase == Phase.STARTING && Objects.equals(before.run, run)) {
            return Session.parseTime(before.phaseSince)
                    .map(since -> Duration.between(since, facts.now()))
                    .filter(time -> !time.isNegative());
        }
        return instance.stamp().warmName() == null ? Optional.empty() : Optional.of(Duration.ZERO);
    }

    private LastStart startOf(Instance instance, Duration time) {
        LastStart start = new LastStart();
        start.at = now();
        start.millis = time.toMillis();
        start.tier = instance.stamp().tier();
        return start;
    }

    /** A status that says only where an object stands, and why. */
    static SessionStatus bare(
            Phase phase, @Nullable Cause cause, Stored<SessionSpec, SessionStatus> stored, Instant now) {
        SessionStatus status = new SessionStatus();
        status.phase = phase;
        status.reason = cause == null ? null : cause.reason();
        status.message = cause == null ? null : cause.message();
        status.observedGeneration = stored.generation();
        status.home = stored.status() == null ? null : stored.status().home; // HomeReconciler keeps it.
        status.conditions = Conditions.ready(
                phase == Phase.RUNNING,
                requireNonNullElse(cause, new Cause(phase.label(), "")),
                stored.generation(),
                stored.status() == null ? null : stored.status().conditions,
                now);
        return status;
    }

    private String now() {
        return facts.now().truncatedTo(ChronoUnit.MILLIS).toString();
    }
}
