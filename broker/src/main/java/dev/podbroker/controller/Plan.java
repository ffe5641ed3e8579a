package dev.podbroker.controller;

import dev.podbroker.crds.SessionStatus;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a session's status should say, and the one step to take.
 *
 * @param reviewAt when to plan again if nothing changes before
 * @param restsOnRefusal whether the plan turns the user away, which must not be done on the word of a cache
 */
record Plan(SessionStatus status, Step step, @Nullable Instant reviewAt, boolean restsOnRefusal) {

    enum Step {
        NONE,
        START,
        PROBE,
        STOP
    }

    Plan reviewedAt(@Nullable Instant time) {
        return new Plan(status, step, time, restsOnRefusal);
    }

    Plan asRefusal() {
        return new Plan(status, step, reviewAt, true);
    }
}
