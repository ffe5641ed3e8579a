package dev.podbroker.controller;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Who has a seat and who waits for one, for one thread at a time. A seat is taken before anything is written. */
final class Ledger {
    /** Places further back move at the next review, or each departure would rewrite the status of the whole queue. */
    private static final int TOLD_AT_ONCE = 10;

    /** A session that is leaving counts until its instance has gone, but has no claim to the seat after that. */
    record Seat(Ticket ticket, boolean leaving) {}

    private final Map<String, Seat> seats = new HashMap<>();
    private final Map<Ticket.Scope, Integer> taken = new HashMap<>();
    private final Map<String, Line.Waiter> waiters = new HashMap<>();
    private Map<String, Turn> turns = Map.of();
    private boolean changed;
    private final Set<String> moved = new LinkedHashSet<>();

    Optional<Seat> seatOf(String id) {
        return Optional.ofNullable(seats.get(id));
    }

    Optional<Line.Waiter> waiter(String id) {
        return Optional.ofNullable(waiters.get(id));
    }

    List<Line.Waiter> waitersFor(String app) {
        return waiters.values().stream()
                .filter(waiter -> waiter.wish().key().app().equals(app))
                .toList();
    }

    /** Whether the session has a seat that it means to keep, or waits for one. */
    boolean isActive(String id) {
        return waiters.containsKey(id)
                || seatOf(id).filter(seat -> !seat.leaving()).isPresent();
    }

    void seat(String id, Seat seat) {
        if (!seat.equals(seats.get(id))) {
            remove(id);
            seats.put(id, seat);
            seat.ticket().scopes().forEach(scope -> taken.merge(scope, 1, Integer::sum));
            changed = true;
        }
    }

    void enqueue(Line.Waiter waiter) {
        if (!waiter.equals(waiters.get(waiter.id()))) {
            remove(waiter.id());
            waiters.put(waiter.id(), waiter);
            changed = true;
        }
    }

    void remove(String id) {
        Seat seat = seats.remove(id);
        if (seat != null) {
            seat.ticket().scopes().forEach(scope -> taken.compute(scope, (same, n) -> n == 1 ? null : n - 1));
        }
        changed |= waiters.remove(id) != null || seat != null;
    }

    /** Of a session that waits. */
    Turn turnOf(String id) {
        serve();
        return requireNonNull(turns.get(id));
    }

    /** Those who should hear that their turn has changed since the last call. */
    List<String> takeMoved() {
        serve();
        List<String> ids = moved.stream().filter(waiters::containsKey).toList();
        moved.clear();
        return ids;
    }

    private void serve() {
        if (changed) {
            Map<String, Turn> before = turns;
            turns = Line.serve(taken, waiters.values());
            changed = false;
            turns.forEach((id, turn) -> {
                boolean farBack = turn instanceof Turn.Wait wait && wait.position() > TOLD_AT_ONCE;
                if (!farBack && !turn.equals(before.get(id))) {
                    moved.add(id);
                }
            });
        }
    }
}
