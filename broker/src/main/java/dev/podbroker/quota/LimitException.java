package dev.podbroker.quota;

import dev.podbroker.catalog.Cause;

/** A user is at one of their limits. Nothing of what they asked for has been done, and they are answered with 429. */
public final class LimitException extends RuntimeException {
    private final transient Cause why;
    private final long retryAfterSeconds;

    LimitException(Cause why, long retryAfterSeconds) {
        super(why.message(), null, false, false);
        this.why = why;
        this.retryAfterSeconds = retryAfterSeconds;
    }

    public Cause why() {
        return why;
    }

    public long retryAfterSeconds() {
        return retryAfterSeconds;
    }
}
