package dev.podbroker.gateway;

import dev.podbroker.identity.Caller;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The right to go on with a request that was let in. Its methods run on event loops, so they must not block.
 *
 * <p>While a reply is under way or a WebSocket is open, {@link #holds} is asked at each {@link Patience#tick}. Once it
 * says no, or throws, the reply is cut or the WebSocket is closed with code 1008.
 */
interface Permit {
    Permit ALWAYS = () -> true;

    boolean holds();

    /** Who was let in, if this is for a relayed request. */
    default @Nullable Caller caller() {
        return null;
    }

    /** Called once as a request is relayed. */
    default void opened() {}

    /** Called once when that request's reply, or the WebSocket that it became, has ended in any way. */
    default void closed() {}

    /** A permit that cannot be checked does not hold. */
    static boolean stillHolds(Permit permit) {
        try {
            return permit.holds();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Permit.class).warn("Ending a stream whose permit could not be checked", e);
            return false;
        }
    }
}
