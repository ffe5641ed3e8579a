package dev.podbroker.session;

import dev.podbroker.catalog.Cause;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Store;
import dev.podbroker.store.StoreException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stops a session for an admin, and leaves word of that for its owner, who would otherwise wonder. */
public final class AdminStops {
    private static final Logger log = LoggerFactory.getLogger(AdminStops.class);

    /** Holds the run that was stopped, so that the next launch outdates it. */
    private static final String STOPPED_RUN = "app.broker/stopped-by-admin";

    private static final Cause CAUSE = new Cause("StoppedByAdmin", "An admin stopped this session.");

    private final Shelf<SessionSpec, SessionStatus> shelf;
    private final Wishes wishes;

    public AdminStops(Store store, Wishes wishes) {
        this.shelf = store.sessions();
        this.wishes = wishes;
    }

    /** Returns whether it was wanted until now. Blocks. */
    public boolean stop(Session seen) {
        Session stopped = wishes.stop(seen.key()).orElse(null);
        if (stopped == null || (!seen.wanted() && stopped.run() == seen.run())) {
            return false;
        }
        String name = stopped.stored().name();
        try {
            var unused = StaleWriteException.retry(
                    () -> shelf.get(name).map(now -> shelf.annotate(now, STOPPED_RUN, Long.toString(stopped.run()))),
                    () -> shelf.fetch(name));
        } catch (StoreException e) {
            log.warn("{} is stopped, but cannot say that an admin did it: {}", name, e.getMessage());
        }
        return true;
    }

    static Optional<Cause> causeOf(Session session) {
        return session.stored()
                .annotation(STOPPED_RUN)
                .filter(run -> !session.wanted() && run.equals(Long.toString(session.run())))
                .map(run -> CAUSE);
    }
}
