package dev.podbroker.web;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.gateway.Reception;
import dev.podbroker.identity.User;
import dev.podbroker.quota.Quotas;
import dev.podbroker.session.SessionViews;
import dev.podbroker.store.Json;
import dev.podbroker.store.Subscription;
import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** The replies that stay open: event streams and held waits. They follow watches, and never poll. */
@Component
final class Changes {
    /** Proxies commonly cut a silent connection after 30 s or 60 s. */
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(15);

    /** A stream knows its caller as they were when it began. Browsers reconnect, and are identified anew. */
    private static final Duration LONGEST_STREAM = Duration.ofMinutes(30);

    private final Sinks.Empty<Void> lastCall = Sinks.empty();
    private final SessionViews views;
    private final Catalog catalog;
    private final Quotas quotas;

    Changes(SessionViews views, Catalog catalog, Quotas quotas, Reception reception) {
        reception.drain().atLastCall(lastCall::tryEmitEmpty);
        this.views = views;
        this.catalog = catalog;
        this.quotas = quotas;
    }

    /** What {@code read} gives now, and after each change to it. A slow reader skips to the latest. */
    <T> Flux<T> of(User user, Supplier<T> read) {
        return Flux.<Boolean>create(
                        sink -> {
                            Subscription sessions = views.watch(user, () -> sink.next(true));
                            Subscription apps = catalog.watchEdits(app -> sink.next(true));
                            sink.onDispose(() -> {
                                sessions.close();
                                apps.close();
                            });
                            sink.next(true);
                        },
                        FluxSink.OverflowStrategy.LATEST)
                .publishOn(Schedulers.parallel(), 1)
                .map(changed -> read.get())
                .distinctUntilChanged()
                .takeUntilOther(lastCall());
    }

    /** Completes when the gateway is about to exit. What is open must end then, or its connection is cut. */
    Mono<Void> lastCall() {
        return lastCall.asMono();
    }

    /** Counts against the user's limit while it runs. At the limit it fails with 429, and never starts. */
    <T> Mono<T> held(User user, Mono<T> reply) {
        return Mono.using(() -> quotas.openStream(user), place -> reply, Runnable::run);
    }

    /** Sends each value as a server-sent event, in JSON, which has no line breaks to end an event early. */
    Mono<Void> stream(ServerWebExchange exchange, User user, Flux<?> values) {
        Flux<String> keepAlives = Flux.interval(KEEP_ALIVE).onBackpressureDrop().map(tick -> ": keep-alive\n\n");
        Flux<String> events = values.map(value -> "data: " + Json.text(value) + "\n\n");
        // The keep-alives never end by themselves, so an empty frame marks the end of the values.
        Flux<String> frames = Flux.merge(1, events.concatWithValues(""), keepAlives)
                .takeWhile(frame -> !frame.isEmpty())
                .take(LONGEST_STREAM)
                .takeUntilOther(lastCall());
        return held(user, Mono.defer(() -> Replies.events(exchange, frames)));
    }
}
