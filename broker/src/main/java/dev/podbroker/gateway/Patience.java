package dev.podbroker.gateway;

import java.time.Duration;

/**
 * How long the front door waits. Each limit is met within two ticks.
 *
 * @param tick how often a connection is looked at, and its {@link Permit} asked
 * @param firstRequest for a whole head, from a connection's opening or a later request's first byte; for each KiB of a
 *     body; and, after a reply, for the rest of its upload or for the client's close
 * @param nextRequest between requests; longer than Google's load balancer keeps a connection, so that it closes first
 * @param silentExchange for any byte of a request or reply that is under way
 * @param keepAlive the silence on a WebSocket after which the client is pinged
 */
public record Patience(
        Duration tick, Duration firstRequest, Duration nextRequest, Duration silentExchange, Duration keepAlive) {
    public static final Patience USUAL = new Patience(
            Duration.ofSeconds(2),
            Duration.ofSeconds(30),
            Duration.ofSeconds(620),
            Duration.ofHours(1),
            Duration.ofSeconds(12));

    /** A body must grow by this much within each {@link #bodyStep}. */
    static final int BODY_STEP_BYTES = 1024;

    Duration bodyStep() {
        return firstRequest.compareTo(silentExchange) < 0 ? firstRequest : silentExchange;
    }

    Patience withFirstRequest(Duration limit) {
        return new Patience(tick, limit, nextRequest, silentExchange, keepAlive);
    }
}
