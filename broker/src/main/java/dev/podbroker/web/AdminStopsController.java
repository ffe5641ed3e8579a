package dev.podbroker.web;

import dev.podbroker.audit.Event;
import dev.podbroker.session.AdminStops;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.Wishes;
import dev.podbroker.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.core.JsonParser;

/** Stops other people's sessions, with a line in the audit log for each. Their homes are kept. */
@Controller
final class AdminStopsController {
    private static final Logger log = LoggerFactory.getLogger(AdminStopsController.class);

    /** So many fit in a body, and are done in seconds. The console sends a larger choice in turns. */
    static final int MOST_AT_ONCE = 500;

    /** Leaves most of the writers free for users' own launches. */
    private static final int SIDE_BY_SIDE = 8;

    /** Then the store itself is taken to be down, and the rest is not tried: each could take as long to fail. */
    private static final int MOST_FAILURES = 8;

    private final Roster roster;
    private final SessionIndex index;
    private final AdminStops stops;
    private final Deeds deeds;

    /** @param outcome {@code stopped}, {@code unchanged}, {@code notFound} or {@code failed} */
    record Outcome(String id, String outcome, @Nullable String detail) {}

    AdminStopsController(Roster roster, SessionIndex index, Backend backend, Wishes wishes, Deeds deeds) {
        this.roster = roster;
        this.index = index;
        this.stops = new AdminStops(backend.store(), wishes);
        this.deeds = deeds;
    }

    @DeleteMapping(AdminFilter.API + "/sessions/{id}")
    Mono<Void> one(@PathVariable String id, ServerWebExchange exchange) {
        return stop(roster.require(id), exchange)
                .flatMap(changed -> Replies.json(exchange, roster.of(roster.require(id))));
    }

    @PostMapping(AdminFilter.API + "/sessions/stop")
    Mono<Void> many(ServerWebExchange exchange) {
        AtomicInteger failures = new AtomicInteger();
        return JsonBody.read(exchange.getRequest(), AdminStopsController::idsOf)
                .filter(ids -> !ids.isEmpty() && ids.size() <= MOST_AT_ONCE)
                .switchIfEmpty(Mono.error(AdminStopsController::notIds))
                .flatMapIterable(ids -> ids)
                .flatMapSequential(id -> outcomeOf(id, failures, exchange), SIDE_BY_SIDE)
                .collectList()
                .flatMap(outcomes -> Replies.json(exchange, Map.of("items", outcomes)));
    }

    private Mono<Outcome> outcomeOf(String id, AtomicInteger failures, ServerWebExchange exchange) {
        Session session = index.byId(id).orElse(null);
        if (session == null) {
            return Mono.just(new Outcome(id, "notFound", "There is no session " + id + "."));
        }
        Outcome failed = new Outcome(id, "failed", "The stop could not be stored. The broker's log says why.");
        if (failures.get() >= MOST_FAILURES) {
            return Mono.just(failed);
        }
        return stop(session, exchange)
                .map(changed -> new Outcome(id, changed ? "stopped" : "unchanged", null))
                .onErrorResume(StoreException.class, error -> {
                    log.warn("The session {} cannot be stopped: {}", id, error.getMessage());
                    failures.incrementAndGet();
                    return Mono.just(failed);
                });
    }

    private Mono<Boolean> stop(Session session, ServerWebExchange exchange) {
        SessionKey key = session.key();
        Event event = Deeds.event("admin", exchange, key).with("action", "stop").with("target", key.user());
        return deeds.attempt(event, () -> stops.stop(session));
    }

    private static Set<String> idsOf(JsonParser parser) {
        Set<String> ids = Set.of();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            JsonBody.requireKnown(name, List.of("ids"));
            ids = JsonBody.texts(parser, AdminStopsController::notIds);
        }
        return ids;
    }

    private static Failure notIds() {
        return Failure.invalid("InvalidField", "ids", "ids must be a list of 1 to " + MOST_AT_ONCE + " session ids.");
    }
}
