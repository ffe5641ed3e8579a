package dev.podbroker.web;

import dev.podbroker.audit.Audit;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.session.SessionKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;

/** Audits an admin's look at what somebody's app has printed: its log, or the last lines that a crash and its event hold. */
@Component
final class Readings {
    /** A viewer asks every few seconds, so one line in the audit log stands for this long. */
    static final Duration ONE_READING = Duration.ofMinutes(5);

    /** Beyond this many the oldest is forgotten, which only costs another line. */
    private static final int MOST_READINGS = 1000;

    private record Reading(User admin, String session) {}

    private final Audit audit;
    private final Clock clock;
    private final Map<Reading, Instant> audited = new LinkedHashMap<>();

    Readings(Audit audit, Clock clock) {
        this.audit = audit;
        this.clock = clock;
    }

    void record(ServerWebExchange exchange, SessionKey key) {
        Caller admin = exchange.getRequiredAttribute(VisitFilter.CALLER);
        if (begins(new Reading(admin.user(), key.id()))) {
            audit.record(Deeds.event("admin", exchange, key)
                    .with("action", "read-log")
                    .with("target", key.user()));
        }
    }

    private synchronized boolean begins(Reading reading) {
        Instant now = clock.instant();
        Instant last = audited.get(reading);
        if (last != null && now.isBefore(last.plus(ONE_READING))) {
            return false;
        }
        audited.remove(reading);
        if (audited.size() == MOST_READINGS) {
            audited.remove(audited.keySet().iterator().next());
        }
        audited.put(reading, now);
        return true;
    }
}
