package dev.podbroker.session;

import dev.podbroker.catalog.Cause;

/** An instance could not be started. */
public final class StartException extends RuntimeException {
    private final transient Cause why;
    private final boolean mayPass;

    private StartException(Cause why, boolean mayPass) {
        super(why.message());
        this.why = why;
        this.mayPass = mayPass;
    }

    /** The session waits, and the start is tried again. */
    public static StartException forNow(Cause why) {
        return new StartException(why, true);
    }

    /** The session fails. */
    public static StartException forGood(Cause why) {
        return new StartException(why, false);
    }

    public Cause why() {
        return why;
    }

    public boolean mayPass() {
        return mayPass;
    }
}
