package dev.podbroker.settings;

import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What one user may hold and cause on one gateway. docs/limits.md gives the answer at each limit.
 *
 * @param connections twice what one session takes, so that a full session leaves its owner the launcher
 * @param stalledConnections those whose far end does not take what is sent, and which therefore hold buffers
 * @param anonymousConnections from one address, before they have carried a signed-in request
 * @param streams event streams, waits and readings of logs
 * @param heldRequests those that wait for their session to start
 * @param logs read or followed at once. Each takes one of the gateway's 64 calls to the controller
 * @param backlog requests that wait for one pool of threads
 */
public record FairUse(
        @DefaultValue("2048") int connections,
        @DefaultValue("128") int stalledConnections,
        @DefaultValue("2048") int anonymousConnections,
        @DefaultValue("64") int streams,
        @DefaultValue("64") int heldRequests,
        @DefaultValue("16") int logs,
        @DefaultValue("256") int backlog,
        @DefaultValue("600") int changesPerMinute,
        @DefaultValue("1200") int logReadsPerMinute) {
    public static final FairUse DEFAULTS = new FairUse(2048, 128, 2048, 64, 64, 16, 256, 600, 1200);

    public FairUse {
        positive("connections", connections);
        positive("stalled-connections", stalledConnections);
        positive("anonymous-connections", anonymousConnections);
        positive("streams", streams);
        positive("held-requests", heldRequests);
        positive("logs", logs);
        positive("backlog", backlog);
        positive("changes-per-minute", changesPerMinute);
        positive("log-reads-per-minute", logReadsPerMinute);
    }

    private static void positive(String name, int value) {
        if (value < 1) {
            throw new SettingsException("broker.fair-use." + name + " must be at least 1, not " + value);
        }
    }
}
