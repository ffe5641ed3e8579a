package dev.podbroker.web;

import dev.podbroker.identity.Admins;
import dev.podbroker.identity.Caller;
import dev.podbroker.logs.LogQuery;
import dev.podbroker.session.SessionKey;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Sessions' logs, for their owners and for admins. A guest gets none. */
@Controller
final class LogsController {
    private final LogStreams streams;
    private final SessionActions actions;
    private final Roster roster;
    private final Admins admins;
    private final Readings readings;

    LogsController(LogStreams streams, SessionActions actions, Roster roster, Admins admins, Readings readings) {
        this.streams = streams;
        this.actions = actions;
        this.roster = roster;
        this.admins = admins;
        this.readings = readings;
    }

    @GetMapping("/api/v1/sessions/{app}/logs")
    Mono<Void> own(
            @RequestAttribute(VisitFilter.CALLER) Caller caller, @PathVariable String app, ServerWebExchange exchange) {
        SessionKey key = Links.keyOf(exchange, caller, app);
        actions.requireVisible(caller, key);
        return streams.reply(exchange, key, queryOf(exchange), anyone -> true);
    }

    @GetMapping(AdminFilter.API + "/sessions/{id}/logs")
    Mono<Void> anyones(@PathVariable String id, ServerWebExchange exchange) {
        SessionKey key = roster.require(id).key();
        LogQuery query = queryOf(exchange);
        readings.record(exchange, key);
        return streams.reply(exchange, key, query, admins::include);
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
