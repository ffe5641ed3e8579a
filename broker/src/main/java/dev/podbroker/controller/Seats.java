package dev.podbroker.controller;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Cause;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.UserLimit;
import dev.podbroker.settings.Limits;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Keeps sessions within the limits, for one term of leadership. It counts what this controller has decided, and so
 * needs no cache to catch up. A seat is held until the session has ended and its instance has gone.
 */
final class Seats {
    private final Limits limits;
    private final UserLimit userLimit;
    private final Catalog catalog;
    private final Instances instances;
    private final Consumer<String> wake;
    private final Ledger ledger = new Ledger();
    /** The version of each app that all its waiters' tickets were made from. */
    private final Map<String, App> versions = new HashMap<>();

    private Instant lastArrival = Instant.EPOCH;

    /** {@code wake} gets the id of each waiting session whose turn has changed, and must not block. */
    Seats(Limits limits, Catalog catalog, SessionIndex index, Instances instances, Consumer<String> wake) {
        this.limits = limits;
        this.userLimit = new UserLimit(index, limits);
        this.catalog = catalog;
        this.instances = instances;
        this.wake = wake;
    }

    /**
     * Takes over from the last controller. Only what runs, or is about to be claimed, proves a seat. Any other session
     * that was let in goes to the front of the queue.
     */
    synchronized void restore(
            List<Session> sessions,
            Function<Session, Caller> owners,
            Function<Session, Optional<Instance>> claimed,
            Instant now) {
        instances.all().forEach(instance -> seat(instance.sessionId(), instance, true));
        List<Instant> arrivals = sessions.stream()
                .flatMap(session -> Session.parseTime(session.status().queuedAt).stream())
                .toList();
        Instant front = arrivals.stream().min(Comparator.naturalOrder()).orElse(now);
        lastArrival = arrivals.stream().max(Comparator.naturalOrder()).orElse(now);
        for (Session session : sessions) {
            Optional<Instance> instance = claimed.apply(session).or(() -> instances.find(session.id()));
            if (instance.isPresent()) {
                seat(session.id(), session.key().user().address(), instance.get(), session.ended());
            } else if (!session.ended()) {
                Instant since = Session.parseTime(session.status().queuedAt).orElse(front.minusMillis(1));
                enqueue(session.id(), Ticket.Wish.of(session, owners.apply(session)), since);
            }
        }
    }

    /** For a session that has no instance, and wants one. On {@link Turn.Go} it has its seat. */
    synchronized Turn ask(Facts facts) {
        String id = facts.session().id();
        followEdits();
        Ticket.Wish wish = Ticket.Wish.of(facts.session(), facts.owner());
        Ticket ticket = Ticket.wanted(wish, facts.app(), limits);
        Turn turn = decide(facts, wish, ticket);
        if (turn instanceof Turn.Go) {
            ledger.seat(id, new Ledger.Seat(ticket, false));
        } else if (turn instanceof Turn.Refused) {
            ledger.remove(id);
        }
        wakeOthersThan(id);
        return turn;
    }

    Duration queueTimeout() {
        return limits.queueTimeout();
    }

    /** Takes in whether the session's stored status says that it has ended, and whether it still has an instance. */
    synchronized void settle(String id, boolean ended) {
        Instance instance = instances.find(id).orElse(null);
        if (instance != null) {
            // A new run that waits for the last to end has only the seat that it had.
            boolean kept = ledger.seatOf(id).filter(seat -> !seat.leaving()).isPresent();
            seat(id, instance, ended || !(kept || instance.alive()));
        } else if (ended) {
            ledger.remove(id);
        }
        wakeOthersThan(id);
    }

    private Turn decide(Facts facts, Ticket.Wish wish, Ticket ticket) {
        String id = facts.session().id();
        if (ledger.seatOf(id)
                .filter(seat -> !seat.leaving() && seat.ticket().isLike(ticket))
                .isPresent()) {
            return new Turn.Go();
        }
        boolean newcomer = !ledger.isActive(id);
        Optional<Cause> objection = newcomer
                ? userLimit.objection(facts.session().key(), other -> ledger.isActive(other.id()))
                : Optional.empty();
        if (objection.isPresent()) {
            return new Turn.Refused(objection.get());
        }
        Instant since = ledger.waiter(id).map(Line.Waiter::since).orElseGet(() -> arrive(facts.now()));
        enqueue(id, wish, since);
        Turn turn = ledger.turnOf(id);
        if (turn instanceof Turn.Go
                && facts.app() != null
                && facts.app().fault().isPresent()) {
            // The app was mended after these facts were gathered, and that edit brings another look.
            turn = new Turn.Wait(1, Ticket.Kind.FAULT, since);
        }
        return turn instanceof Turn.Wait wait ? Queueing.bounded(wait, newcomer, limits, facts.now()) : turn;
    }

    /** No two arrive at once, so that the stored times give the order to the next controller. */
    private Instant arrive(Instant now) {
        lastArrival = Collections.max(List.of(now.truncatedTo(ChronoUnit.MILLIS), lastArrival.plusMillis(1)));
        return lastArrival;
    }

    private void seat(String id, Instance instance, boolean leaving) {
        seat(id, instance.stamp().user(), instance, leaving);
    }

    private void seat(String id, String user, Instance instance, boolean leaving) {
        ledger.seat(id, new Ledger.Seat(Ticket.held(user, instance.stamp()), leaving));
    }

    /** An edit reaches all waiters at once, or whoever happened to ask first would get the room that it makes. */
    private void followEdits() {
        for (App known : List.copyOf(versions.values())) {
            if (!catalog.find(known.name()).equals(Optional.of(known))) {
                versions.remove(known.name());
                ledger.waitersFor(known.name()).forEach(waiter -> enqueue(waiter.id(), waiter.wish(), waiter.since()));
            }
        }
    }

    private void enqueue(String id, Ticket.Wish wish, Instant since) {
        String app = wish.key().app();
        catalog.find(app).ifPresent(current -> versions.putIfAbsent(app, current));
        ledger.enqueue(new Line.Waiter(id, wish, Ticket.wanted(wish, versions.get(app), limits), since));
    }

    private void wakeOthersThan(String id) {
        ledger.takeMoved().stream().filter(other -> !other.equals(id)).forEach(wake);
    }
}
