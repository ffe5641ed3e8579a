package dev.podbroker.controller;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Durations;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.settings.Limits;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What becomes of a start for which there is no room. It reads no clock and calls nothing. */
final class Queueing {
    /** Each departure moves every place, and each place shown costs a write, so those far back are looked at seldom. */
    private static final Duration REVIEW_PER_PLACE = Duration.ofMillis(250);

    private static final Duration SHORTEST_REVIEW = Duration.ofSeconds(5);
    private static final Duration LONGEST_REVIEW = Duration.ofMinutes(2);

    /** Other events bring a look too, so a place is not rewritten until it has moved by one part in this many. */
    private static final int PARTS = 20;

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
    static Optional<Plan> insteadOf(Plan start, Turn turn, Facts facts, Duration timeout) {
        Statuses statuses = new Statuses(facts);
        Long run = start.status().run;
        if (turn instanceof Turn.Refused refused) {
            return Optional.of(new Plan(statuses.of(Phase.FAILED, refused.cause(), run), Plan.Step.NONE, null, false));
        }
        if (turn instanceof Turn.Wait wait) {
            Cause full = wait.full().whenFull();
            int position = toShow(wait.position(), facts.session().status().queuePosition);
            String place = position == 1 ? "next" : "number " + position;
            Cause cause = new Cause(full.reason(), full.message() + " You are " + place + " in the queue.");
            SessionStatus status = statuses.of(Phase.QUEUED, cause, run);
            status.queuePosition = position;
            status.queuedAt = wait.since().toString();
            Instant review = Collections.min(List.of(
                    facts.now().plus(pauseAt(wait.position())), wait.since().plus(timeout)));
            return Optional.of(new Plan(status, Plan.Step.NONE, review, false));
        }
        return Optional.empty();
    }

    private static int toShow(int position, @Nullable Integer shown) {
        return shown != null && Math.abs(shown - position) < position / PARTS ? shown : position;
    }

    private static Duration pauseAt(int position) {
        Duration scaled = REVIEW_PER_PLACE.multipliedBy(position);
        return Collections.max(List.of(SHORTEST_REVIEW, Collections.min(List.of(scaled, LONGEST_REVIEW))));
    }
}
