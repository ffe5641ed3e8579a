package dev.podbroker.web;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Gate;
import dev.podbroker.identity.SignInException;
import dev.podbroker.identity.User;
import dev.podbroker.logs.Inspector;
import dev.podbroker.logs.LogQuery;
import dev.podbroker.logs.SessionLog;
import dev.podbroker.quota.Quotas;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.store.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Sends a log: as it stands, or with {@code follow=true} as server-sent events until its run is over. */
@Component
final class LogStreams {
    private static final Duration PACE = Duration.ofSeconds(1);

    /** No longer than one line in the audit log stands for. The reader goes on from its cursor. */
    private static final Duration LONGEST_STREAM = Readings.ONE_READING;

    /** In rounds, to stay well within the 30 s after which proxies cut a silent connection. */
    private static final int KEEP_ALIVE_EVERY = 10;

    private final Inspector inspector;
    private final SessionIndex index;
    private final Changes changes;
    private final Quotas quotas;
    private final Gate gate;
    private final Clock clock;

    /** One look at the log. Whether the run is over is settled before it, so that the last look misses nothing. */
    private record Round(int number, SessionLog log, LogQuery next, boolean over) {}

    LogStreams(Inspector inspector, SessionIndex index, Changes changes, Quotas quotas, Gate gate, Clock clock) {
        this.inspector = inspector;
        this.index = index;
        this.changes = changes;
        this.quotas = quotas;
        this.gate = gate;
        this.clock = clock;
    }

    /** A stream ends when its reader is signed out, or no longer {@code allowed}. */
    Mono<Void> reply(ServerWebExchange exchange, SessionKey key, LogQuery query, Predicate<Caller> allowed) {
        Caller caller = exchange.getRequiredAttribute(VisitFilter.CALLER);
        String follow = ListAddress.of(exchange).query().getOrDefault("follow", "false");
        if (!follow.equals("true") && !follow.equals("false")) {
            throw Failure.invalid("InvalidQuery", "follow", "follow must be true or false, not '" + follow + "'.");
        }
        BooleanSupplier stillAllowed = () -> gate.again(caller).filter(allowed).isPresent();
        Mono<Void> reading = look(0, caller.user(), key, query)
                .flatMap(first -> follow.equals("true")
                        ? Replies.events(exchange, frames(first, caller.user(), key, stillAllowed))
                        : Replies.json(exchange, first.log()));
        return changes.held(caller.user(), Mono.using(() -> quotas.openLog(caller), place -> reading, Runnable::run));
    }

    private Mono<Round> look(int number, User reader, SessionKey key, LogQuery query) {
        return Mono.defer(() -> {
            boolean ended = index.find(key).filter(Session::active).isEmpty();
            return inspector
                    .log(reader, key, query)
                    .map(log -> new Round(
                            number,
                            log,
                            log.cursor() == null
                                    ? query
                                    : new LogQuery(LogQuery.MOST_LINES, query.container(), log.cursor()),
                            ended && log.source() != SessionLog.Source.LIVE));
        });
    }

    private Flux<String> frames(Round first, User reader, SessionKey key, BooleanSupplier allowed) {
        Instant deadline = clock.instant().plus(LONGEST_STREAM);
        Function<Round, Mono<Round>> next = last -> Mono.delay(PACE).flatMap(tick -> {
            if (!allowed.getAsBoolean()) {
                return Mono.error(new Failure(401, SignInException.SIGNED_OUT, "You may no longer read this log."));
            }
            return clock.instant().isBefore(deadline)
                    ? look(last.number() + 1, reader, key, last.next())
                    : Mono.error(askAgain());
        });
        return Mono.just(first)
                .expand(last -> last.over() ? Mono.empty() : next.apply(last))
                .takeUntilOther(changes.lastCall().then(Mono.error(LogStreams::askAgain)))
                .map(LogStreams::frame)
                .filter(frame -> !frame.isEmpty())
                .concatWithValues(end(new Cause("Ended", "The run is over.")))
                .onErrorResume(Failure.class, failure -> Mono.just(end(failure.why())))
                .onErrorResume(
                        RefusedException.class,
                        refused -> Mono.just(end(refused.refusal().cause())));
    }

    private static Failure askAgain() {
        return new Failure(408, "TimeLimit", "Ask again, with the last cursor.");
    }

    private static String frame(Round round) {
        if (round.number() == 0 || !round.log().lines().isEmpty()) {
            return event("log", round.log());
        }
        return round.number() % KEEP_ALIVE_EVERY == 0 ? ": keep-alive\n\n" : "";
    }

    private static String end(Cause why) {
        return event("end", Map.of("reason", why.reason(), "detail", why.message()));
    }

    private static String event(String type, Object data) {
        return "event: " + type + "\ndata: " + Json.text(data) + "\n\n";
    }
}
