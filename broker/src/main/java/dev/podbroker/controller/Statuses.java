package dev.podbroker.controller;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Conditions;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionUrls;
import dev.podbroker.store.Stored;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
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
        status.startedAt = requireNonNullElse(status.startedAt, now());
        return status;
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
