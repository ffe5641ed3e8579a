package dev.podbroker.session;

import static dev.podbroker.catalog.RefusedException.conflict;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records the wish to keep an unused session awake. The controller says how far that can go, in the status. */
public final class Extensions {
    private final Shelf<SessionSpec, SessionStatus> shelf;
    private final Catalog catalog;
    private final SessionIndex index;
    private final Clock clock;

    public Extensions(Store store, Catalog catalog, SessionIndex index, Clock clock) {
        this.shelf = store.sessions();
        this.catalog = catalog;
        this.index = index;
        this.clock = clock;
    }

    /**
     * Puts off the session's sleep, as far as its limits allow, and never brings it forward. Blocks.
     *
     * @param length from now on; null for one more idle time-out than the session has
     * @throws RefusedException if there is nothing to put off, or no room to
     */
    public Session extend(SessionKey key, @Nullable Duration length) {
        Runnable refresh = () -> index.find(key)
                .ifPresent(session -> shelf.fetch(session.stored().name()));
        return StaleWriteException.retry(() -> extendOnce(key, length), refresh);
    }

    private Session extendOnce(SessionKey key, @Nullable Duration length) {
        Session session = index.find(key)
                .filter(each -> each.wanted() && each.phase() == Phase.RUNNING)
                .orElseThrow(() -> conflict("NotRunning", "Only a running session can be extended."));
        Instant stopsAt = Session.parseTime(session.status().stopsAt).orElse(null);
        if (stopsAt == null) {
            throw conflict("NothingToExtend", "This session has no time limit.");
        }
        Instant latest = Session.parseTime(session.status().extendableUntil).orElseThrow(() -> atItsLimit(session));
        Duration timeout = catalog.find(key.app()).flatMap(App::idleTimeout).orElse(Duration.ZERO);
        Instant asked = length == null ? stopsAt.plus(timeout) : clock.instant().plus(length);
        Instant until = Collections.min(List.of(asked.truncatedTo(ChronoUnit.MILLIS), latest));
        if (session.keepUntil().filter(kept -> !kept.isBefore(until)).isPresent()) {
            return session;
        }
        return index.read(shelf.updateSpec(session.stored(), spec -> spec.keepUntil = until.toString()))
                .orElseThrow();
    }

    private static RefusedException atItsLimit(Session session) {
        return conflict(
                "CannotExtend",
                switch (String.valueOf(session.status().stopReason)) {
                    case "MaxAge" ->
                        "This run reaches the app's time limit, which cannot be extended. Launch it again afterwards.";
                    case Allowance.SPENT -> "This month's budget is spent, so the session cannot be extended.";
                    default -> "The app allows an unused session no more time. Using it keeps it awake.";
                });
    }
}
