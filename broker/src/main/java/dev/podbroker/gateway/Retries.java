package dev.podbroker.gateway;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Paces the starts that held requests make of a failed session, or a script that polls it would cause pod after pod. */
final class Retries {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(10);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    /** Longer than a slow start and the longest pause together. */
    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(30);

    /** The latest retry, of the run that had failed, and the pause that its own failure earns. */
    private record Retry(long run, long appGeneration, Instant at, Duration pause) {}

    private final SessionIndex index;
    private final Catalog catalog;
    private final Clock clock;
    /** The oldest first. */
    private final Map<SessionKey, Retry> latest = new LinkedHashMap<>();

    Retries(SessionIndex index, Catalog catalog, Clock clock) {
        this.index = index;
        this.catalog = catalog;
        this.clock = clock;
    }

    /** For a session that has failed. Notes a retry and returns zero, or else returns how long it is until one is due. */
    synchronized Duration take(SessionKey key) {
        Session session = index.find(key).orElse(null);
        App app = catalog.find(key.app()).orElse(null);
        if (session == null || app == null) {
            return Duration.ZERO;
        }
        Instant now = clock.instant();
        forgetBefore(now.minus(FORGOTTEN_AFTER));
        long generation = app.stored().generation();
        Duration pause = FIRST_PAUSE;
        Retry last = latest.get(key);
        // An edit of the app may have mended it.
        if (last != null && last.appGeneration() == generation) {
            if (last.run() == session.run()) {
                return Duration.ZERO; // Requests that come together share the retry.
            }
            Instant failedAt = Session.parseTime(session.status().phaseSince).orElse(last.at());
            Duration left = Duration.between(now, failedAt.plus(last.pause()));
            if (left.compareTo(Duration.ZERO) > 0) {
                return left;
            }
            pause = Collections.min(List.of(last.pause().multipliedBy(2), LONGEST_PAUSE));
        }
        latest.remove(key);
        latest.put(key, new Retry(session.run(), generation, now, pause));
        return Duration.ZERO;
    }

    private void forgetBefore(Instant time) {
        var oldest = latest.values().iterator();
        while (oldest.hasNext() && oldest.next().at().isBefore(time)) {
            oldest.remove();
        }
    }
}
