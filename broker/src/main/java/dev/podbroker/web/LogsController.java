package dev.podbroker.web;

import dev.podbroker.audit.Audit;
import dev.podbroker.identity.Admins;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.logs.Inspector;
import dev.podbroker.logs.LogQuery;
import dev.podbroker.session.SessionKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Sessions' logs, for their owners and for admins, and their events, for admins. A guest gets neither. */
@Controller
final class LogsController {
    /** A viewer asks every few seconds, so one line in the audit log stands for this long. */
    private static final Duration ONE_READING = Duration.ofMinutes(5);

    /** Beyond this many the oldest is forgotten, which only costs another line. */
    private static final int MOST_READINGS = 1000;

    private record Reading(User admin, String session) {}

    private final Inspector inspector;
    private final LogStreams streams;
    private final SessionActions actions;
    private final Roster roster;
    private final Admins admins;
    private final Audit audit;
    private final Clock clock;
    private final Map<Reading, Instant> audited = new LinkedHashMap<>();

    LogsController(
            Inspector inspector,
            LogStreams streams,
            SessionActions actions,
            Roster roster,
            Admins admins,
            Audit audit,
            Clock clock) {
        this.inspector = inspector;
        this.streams = streams;
        this.actions = actions;
        this.roster = roster;
        this.admins = admins;
        this.audit = audit;
        this.clock = clock;
    }

    @GetMapping("/api/v1/sessions/{app}/logs")
    Mono<Void> own(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        SessionKey key = Links.keyOf(exchange, caller, app);
        actions.requireVisible(caller, key);
        return streams.reply(exchange, key, queryOf(exchange), anyone -> true);
    }

    @GetMapping(AdminFilter.API + "/sessions/{id}/logs")
    Mono<Void> anyones(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String id, ServerWebExchange exchange) {
        SessionKey key = roster.require(id).key();
        LogQuery query = queryOf(exchange);
        if (begins(new Reading(caller.user(), id))) {
            audit.record(Deeds.event("admin", exchange, key)
                    .with("action", "read-log")
                    .with("target", key.user()));
        }
        return streams.reply(exchange, key, query, admins::include);
    }

    @GetMapping(AdminFilter.API + "/sessions/{id}/events")
    Mono<Void> events(@PathVariable String id, ServerWebExchange exchange) {
        return inspector
                .events(roster.require(id).key())
                .flatMap(events -> Replies.json(exchange, Map.of("items", events)));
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

    private static LogQuery queryOf(ServerWebExchange exchange) {
        Map<String, String> query = ListAddress.of(exchange).query();
        String after = query.get("after");
        if (after != null && !LogQuery.isCursor(after)) {
            throw Failure.invalid("InvalidQuery", "after", "after must be the cursor of an earlier answer.");
        }
        return new LogQuery(
                Paging.number(query, "tail", LogQuery.USUAL_LINES, LogQuery.MOST_LINES), query.get("container"), after);
    }
}
