package dev.podbroker.session;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.crds.PoolStatus;
import dev.podbroker.store.Subscription;
import java.util.Optional;

/**
 * The port that starts and stops instances, for the controller alone. A session has at most one instance, and the effect
 * of a call shows in {@link Instances} by the time it returns. Every method may block.
 */
public interface Workloads {
    /** Why this back end cannot run the app, sound as it is. */
    Optional<Cause> whyUnfit(App app);

    /** Which of the app's own routes are not followed. It runs all the same. */
    default Optional<Cause> whyPartlyServed(App app) {
        return Optional.empty();
    }

    /** Why one of the app's images cannot be pulled ahead of its sessions. It may be launched all the same. */
    default Optional<Cause> whyNotPrePulled(App app) {
        return Optional.empty();
    }

    /** How the app's pool stands, if the back end keeps that itself and not through {@link #spares}. */
    default Optional<PoolStatus> poolOf(App app) {
        return Optional.empty();
    }

    /**
     * Starts a spare, or an instance for a session unless that has one.
     *
     * @throws StartException with a cause to show the user
     */
    void start(Launch launch);

    /** Begins to end this very instance, and never its successor. The home stays. */
    void stop(Instance instance);

    Spares spares();

    Homes homes();

    /** A pending or exited instance again, with what takes more than a look at it: why it waits, or what ended it. */
    default Instance examine(Instance instance) {
        return instance;
    }

    /** Reads the session's instances past the cache, and into it. */
    default void refresh(SessionKey key) {}

    /** Begins the upkeep that only the leading controller may do. */
    default Subscription lead() {
        return () -> {};
    }
}
