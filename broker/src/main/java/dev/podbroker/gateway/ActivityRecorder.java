package dev.podbroker.gateway;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Stored;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the controller when sessions were last used, with at most one write per quarter of their idle time-out. */
final class ActivityRecorder {
    private static final Logger log = LoggerFactory.getLogger(ActivityRecorder.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(2);
    /** A write may lose a race, and at an exit no later sweep would make up for it. */
    private static final int LAST_ATTEMPTS = 3;

    private final Shelf<SessionSpec, SessionStatus> shelf;
    private final SessionIndex index;
    private final Catalog catalog;
    private final Supplier<Collection<Target>> targets;
    private final Clock clock;
    private final Set<Use> saidByPods = ConcurrentHashMap.newKeySet();

    /** A pod's word comes first, since the traffic beside it may not count and must not take its turn to write. */
    private final Map<Use, Instant> unrecorded =
            new TreeMap<>(Comparator.comparing(Use::annotation).reversed().thenComparing(Use::sessionId));

    private final Map<String, Pause> pauses = new HashMap<>();

    private final Map<Use, Known> known = new HashMap<>();

    /** The last use that one version of a session tells of. A use waits for thousands of sweeps, which read it once. */
    private record Known(Stored<SessionSpec, SessionStatus> version, Instant time) {}

    private record Use(String sessionId, String annotation) {}

    private record Pause(Instant since, Duration length) {
        /** A time-out that is shortened shortens the pause with it. */
        boolean holds(Instant now, Duration atMost) {
            return now.isBefore(since.plus(Collections.min(List.of(length, atMost))));
        }
    }

    ActivityRecorder(
            Shelf<SessionSpec, SessionStatus> shelf,
            SessionIndex index,
            Catalog catalog,
            Supplier<Collection<Target>> targets,
            Clock clock) {
        this.shelf = shelf;
        this.index = index;
        this.catalog = catalog;
        this.targets = targets;
        this.clock = clock;
    }

    /** Takes an instance's word that it is in use. Returns at once. */
    void takeWord(Instance instance) {
        boolean probed = instance.stamp().serving().useSigns().probe() != null;
        saidByPods.add(new Use(instance.sessionId(), probed ? Session.IN_USE_AT : Session.ACTIVE_AT));
    }

    /** Blocks. A use that could not be written yet is kept for a later call. */
    void sweep() {
        recordAll(false);
    }

    /** Writes every use that is being held back, for a gateway that is about to exit. Blocks. */
    void flush() {
        for (int attempt = 0; attempt < LAST_ATTEMPTS; attempt++) {
            recordAll(true);
        }
    }

    private synchronized void recordAll(boolean atOnce) {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        targets.get().stream()
                .filter(Target::takeUse)
                .forEach(target -> unrecorded.put(new Use(target.sessionId(), Session.ACTIVE_AT), now));
        for (Use use : List.copyOf(saidByPods)) {
            saidByPods.remove(use);
            unrecorded.put(use, now);
        }
        pauses.values().removeIf(pause -> !pause.holds(now, pause.length()));
        unrecorded.entrySet().removeIf(use -> record(use.getKey(), use.getValue(), now, atOnce));
        if (known.size() > unrecorded.size()) {
            known.keySet().retainAll(unrecorded.keySet());
        }
    }

    @SuppressWarnings("ReferenceEquality") // The store hands out the same instance until it changes.
    private Instant lastRecorded(Use use, Session session) {
        Known last = known.get(use);
        if (last == null || last.version() != session.stored()) {
            Instant time = Stream.of(
                            session.stored().annotation(use.annotation()).flatMap(Session::parseTime),
                            session.inUseAt(),
                            Session.parseTime(session.status().startedAt))
                    .flatMap(Optional::stream)
                    .max(Comparator.naturalOrder())
                    .orElse(Instant.EPOCH);
            last = new Known(session.stored(), time);
            known.put(use, last);
        }
        return last.time();
    }

    /** Returns whether the use needs no more thought. */
    private boolean record(Use use, Instant used, Instant now, boolean atOnce) {
        String id = use.sessionId();
        // Also while a lost pod is being replaced, since the idle clock runs on meanwhile.
        Session session = index.byId(id).filter(each -> !each.ended()).orElse(null);
        if (session == null) {
            return true;
        }
        // Also for an app that never sleeps, or giving it a time-out would put its busy sessions to sleep at once.
        Duration quarter = catalog.find(session.key().app())
                .flatMap(App::idleTimeout)
                .orElse(Duration.ofHours(1))
                .dividedBy(4);
        Instant recorded = lastRecorded(use, session);
        if (!used.isAfter(recorded)) {
            return true;
        }
        Pause pause = pauses.get(id);
        if (!atOnce && (now.isBefore(recorded.plus(quarter)) || (pause != null && pause.holds(now, quarter)))) {
            return false;
        }
        try {
            shelf.annotate(session.stored(), use.annotation(), used.toString());
        } catch (StaleWriteException e) {
            return false;
        } catch (RuntimeException e) {
            log.debug("The use of {} will be recorded later: {}", id, e.getMessage());
            pauses.put(id, new Pause(now, PAUSE_AFTER_FAILURE));
            return false;
        }
        pauses.put(id, new Pause(now, quarter));
        return true;
    }
}
