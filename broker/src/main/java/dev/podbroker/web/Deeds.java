package dev.podbroker.web;

import dev.podbroker.audit.Audit;
import dev.podbroker.audit.Event;
import dev.podbroker.catalog.Durations;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Gate;
import dev.podbroker.quota.Quotas;
import dev.podbroker.session.SessionKey;
import dev.podbroker.store.StoreException;
import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Carries out the changes that callers ask for, off the event loops and with a line in the audit log. */
@Component
final class Deeds {
    /** A store that takes longer is reported as unavailable. */
    private static final Duration LONGEST_WRITE = Duration.ofSeconds(30);

    private final Audit audit;
    private final Gate gate;
    private final Quotas quotas;
    private final Workers writers = new Workers("wishes", 32);

    Deeds(Audit audit, Gate gate, Quotas quotas) {
        this.quotas = quotas;
        this.gate = gate;
        this.audit = audit;
    }

    /** Begins the event for something that the request's caller does. */
    static Event event(String name, ServerWebExchange exchange) {
        Caller caller = exchange.getAttribute(VisitFilter.CALLER);
        return new Event(name)
                .by(caller == null ? null : caller.user(), exchange.getAttribute(VisitFilter.CLIENT))
                .with(
                        "via",
                        caller == null || caller.proof() == null
                                ? null
                                : caller.proof().kind().label());
    }

    static Event event(String name, ServerWebExchange exchange, SessionKey key) {
        return event(name, exchange).with("app", key.app()).with("session", key.id());
    }

    /**
     * Counts against the caller's changes a minute. The event is recorded once the work has returned, even if the client
     * has hung up by then.
     */
    <T> Mono<T> write(Event event, Supplier<T> work) {
        return Mono.deferContextual(context -> {
            quotas.change(context.get(Caller.class));
            return conclude(event, work);
        });
    }

    /** A later step of a change that {@link #write} has counted. A limit here would refuse what is half done. */
    <T> Mono<T> conclude(Event event, Supplier<T> work) {
        return run(() -> {
            T result = work.get();
            audit.record(event);
            return result;
        });
    }

    /** For an admin's work, which is not paced. It may fail halfway, and is recorded either way. */
    <T> Mono<T> attempt(Event event, Supplier<T> work) {
        return run(() -> {
            event.with("outcome", "failed");
            try {
                T result = work.get();
                event.with("outcome", "done");
                return result;
            } finally {
                audit.record(event);
            }
        });
    }

    /** Judges the caller again, since they could have held their request's body back until now. */
    private <T> Mono<T> run(Supplier<T> work) {
        return Mono.deferContextual(context -> writers.call(() -> {
                    if (gate.again(context.get(Caller.class)).isEmpty()) {
                        throw Failure.signedOutMeanwhile();
                    }
                    return work.get();
                }))
                .timeout(
                        LONGEST_WRITE,
                        Mono.error(() -> new StoreException("no answer in " + Durations.format(LONGEST_WRITE), null)));
    }
}
