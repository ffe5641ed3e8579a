package dev.podbroker.controller;

import dev.podbroker.catalog.Cause;
import java.time.Instant;

/** The answer to a session that asks for room to start. */
sealed interface Turn {
    record Go() implements Turn {}

    /**
     * It stands in the queue.
     *
     * @param position 1 for the next
     * @param full the limit that it waits for
     */
    record Wait(int position, Ticket.Kind full, Instant since) implements Turn {}

    record Refused(Cause cause) implements Turn {}
}
