package dev.podbroker.gateway;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the controller when sessions were last used, with at most one write per quarter of their idle time-out. */
final class ActivityRecorder {
    private static final Logger log = LoggerFactory.getLogger(ActivityRecorder.class);

    private final Shelf<SessionSpec, SessionStatus> shelf;
    private final SessionIndex index;
    private final Catalog catalog;
    private final Targets targets;
    private final Clock clock;
    private final Map<String, Instant> unrecorded = new HashMap<>();
    private final Map<String, Instant> quietUntil = new HashMap<>();

    ActivityRecorder(Store store, SessionIndex index, Catalog catalog, Targets targets, Clock clock) {
        this.shelf = store.sessions();
        this.index = index;
        this.catalog = catalog;
        this.targets = targets;
        this.clock = clock;
    }

    /** Blocks. A use that could not be written yet is kept for a later call. */
    synchronized void sweep() {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        targets.all().stream().filter(Target::takeUse).forEach(target -> unrecorded.put(target.sessionId(), now));
        quietUntil.values().removeIf(until -> !until.isAfter(now));
        try {
            unrecorded.entrySet().removeIf(use -> record(use.getKey(), use.getValue(), now));
        } catch (RuntimeException e) {
            log.debug("Activity will be recorded later: {}", e.getMessage());
        }
    }

    /** Returns whether the use needs no more thought. */
    private boolean record(String id, Instant used, Instant now) {
        Session session =
                index.byId(id).filter(each -> each.phase() == Phase.RUNNING).orElse(null);
        if (session == null) {
            return true;
        }
        // Also for an app that never sleeps, or giving it a time-out would put its busy sessions to sleep at once.
        Duration quarter = catalog.find(session.key().app())
                .flatMap(App::idleTimeout)
                .orElse(Duration.ofHours(1))
                .dividedBy(4);
        Instant known = Stream.concat(
                        session.activeAt().stream(), Session.parseTime(session.status().phaseSince).stream())
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        if (!used.isAfter(known)) {
            return true;
        }
        if (now.isBefore(known.plus(quarter)) || quietUntil.containsKey(id)) {
            return false;
        }
        try {
            shelf.annotate(session.stored(), Session.ACTIVE_AT, used.toString());
        } catch (StaleWriteException e) {
            return false;
        }
        quietUntil.put(id, now.plus(quarter));
        return true;
    }
}
