package dev.podbroker.quota;

import java.util.Locale;

/** The limits of {@link dev.podbroker.settings.FairUse}. */
public enum Limit {
    CONNECTIONS,
    STALLED_CONNECTIONS,
    ANONYMOUS_CONNECTIONS,
    STREAMS,
    HELD_REQUESTS,
    LOGS,
    BACKLOG,
    CHANGES_PER_MINUTE,
    LOG_READS_PER_MINUTE;

    /** The name of its setting under {@code broker.fair-use}, which is also its label in metrics. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
