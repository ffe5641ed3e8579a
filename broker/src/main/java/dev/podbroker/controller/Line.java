package dev.podbroker.controller;

import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Serves those who wait in the order in which they came. One that must wait holds up nobody who needs other room. */
final class Line {
    record Waiter(String id, Ticket.Wish wish, Ticket ticket, Instant since) {}

    private static final Comparator<Waiter> FIRST_COME =
            Comparator.comparing(Waiter::since).thenComparing(Waiter::id);

    private Line() {}

    /** Each waiter's turn, by id. The room that one may take is not offered to a later one. */
    static Map<String, Turn> serve(Map<Ticket.Scope, Integer> taken, Collection<Waiter> waiters) {
        Map<Ticket.Scope, Integer> offered = new HashMap<>();
        Map<Ticket.Scope, Integer> ahead = new HashMap<>();
        Map<String, Turn> turns = new LinkedHashMap<>();
        for (Waiter waiter : waiters.stream().sorted(FIRST_COME).toList()) {
            Ticket ticket = waiter.ticket();
            Optional<Ticket.Scope> longest = ticket.scopes().stream()
                    .filter(scope -> taken.getOrDefault(scope, 0) + offered.getOrDefault(scope, 0)
                            >= ticket.limits().getOrDefault(scope, Integer.MAX_VALUE))
                    .max(Comparator.comparing(scope -> ahead.getOrDefault(scope, 0)));
            turns.put(
                    waiter.id(),
                    longest.<Turn>map(
                                    full -> new Turn.Wait(ahead.getOrDefault(full, 0) + 1, full.kind(), waiter.since()))
                            .orElseGet(Turn.Go::new));
            ticket.scopes().forEach(scope -> (longest.isEmpty() ? offered : ahead).merge(scope, 1, Integer::sum));
        }
        return turns;
    }
}
