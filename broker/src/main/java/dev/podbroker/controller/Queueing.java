package dev.podbroker.controller;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Durations;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.settings.Limits;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What becomes of a start for which there is no room. It reads no clock and calls nothing. */
final class Queueing {
    /** How far behind the place shown to a session at the back of a queue may be. */
    private static final Duration REVIEW = Duration.ofSeconds(5);

    private Queueing() {}

    /** The wait, or the refusal that it turns into at the queue's own limits. */
    static Turn bounded(Turn.Wait wait, boolean newcomer, Limits limits, Instant now) {
        String why = wait.full().whenFull().message();
        if (newcomer && wait.position() > limits.queueLength()) {
            return new Turn.Refused(new Cause("QueueFull", why + " The queue has no place left. Try again later."));
        }
        if (!now.isBefore(wait.since().plus(limits.queueTimeout()))) {
            return new Turn.Refused(new Cause(
                    "QueueTimeout",
                    "Gave up after " + Durations.format(limits.queueTimeout()) + " in the queue. " + why));
        }
        return wait;
    }

    /** The plan that replaces one to start. A refusal holds until the user tries again, so nothing starts unasked. */
    static Optional<Plan> insteadOf(Plan start, Turn turn, Facts facts) {
        Statuses statuses = new Statuses(facts);
        Long run = start.status().run;
        if (turn instanceof Turn.Refused refused) {
            return Optional.of(new Plan(statuses.of(Phase.FAILED, refused.cause(), run), Plan.Step.NONE, null, false));
        }
        if (turn instanceof Turn.Wait wait) {
            Cause full = wait.full().whenFull();
            String place = wait.position() == 1 ? "next" : "number " + wait.position();
            Cause cause = new Cause(full.reason(), full.message() + " You are " + place + " in the queue.");
            SessionStatus status = statuses.of(Phase.QUEUED, cause, run);
            status.queuePosition = wait.position();
            status.queuedAt = wait.since().toString();
            return Optional.of(new Plan(status, Plan.Step.NONE, facts.now().plus(REVIEW), false));
        }
        return Optional.empty();
    }
}
