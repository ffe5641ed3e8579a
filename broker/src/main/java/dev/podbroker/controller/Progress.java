package dev.podbroker.controller;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Reasons;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps a routine step of a start out of the status until it has lasted. Most are over within a second, and the
 * write that says Running would have to wait for theirs.
 */
final class Progress {
    static final Duration WORTH_TELLING = Duration.ofSeconds(2);

    private record Untold(String reason, Instant dueAt) {}

    private final Map<String, Untold> untold = new ConcurrentHashMap<>();

    /** The plan, or one that leaves the status as it is and looks again when the step has lasted. */
    Plan paced(Plan plan, Session session, Instant now) {
        if (!isNextRoutineStep(plan, session.status())) {
            forget(session.id());
            return plan;
        }
        Instant dueAt = untold.merge(
                        session.id(),
                        new Untold(reasonOf(plan.status()), now.plus(WORTH_TELLING)),
                        (known, fresh) -> known.reason().equals(fresh.reason()) ? known : fresh)
                .dueAt();
        if (!now.isBefore(dueAt)) {
            return plan;
        }
        Instant planned = plan.reviewAt();
        return new Plan(
                session.status(), plan.step(), planned != null && planned.isBefore(dueAt) ? planned : dueAt, false);
    }

    void forget(String sessionId) {
        untold.remove(sessionId);
    }

    /** A step that starts or stops something has its status written, so that a stale plan is found out. */
    private static boolean isNextRoutineStep(Plan plan, SessionStatus told) {
        SessionStatus next = plan.status();
        return (plan.step() == Plan.Step.NONE || plan.step() == Plan.Step.PROBE)
                && isRoutineStep(told)
                && isRoutineStep(next)
                && !reasonOf(told).equals(reasonOf(next))
                && Objects.equals(told.run, next.run)
                && Objects.equals(told.observedGeneration, next.observedGeneration);
    }

    private static boolean isRoutineStep(SessionStatus status) {
        return status.phase == Phase.STARTING && Reasons.isRoutine(reasonOf(status));
    }

    private static String reasonOf(SessionStatus status) {
        return requireNonNullElse(status.reason, "");
    }
}
