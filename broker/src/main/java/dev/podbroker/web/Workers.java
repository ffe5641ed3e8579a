package dev.podbroker.web;

import dev.podbroker.quota.LimitException;
import dev.podbroker.quota.Quotas;
import dev.podbroker.work.Errands;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/** Threads for work that must stay off the event loops. A client that hangs up does not interrupt it halfway. */
final class Workers {
    private record Client(Object sender, Quotas quotas) {}

    private final Errands pool;

    Workers(String name, int threads) {
        pool = new Errands(name, threads);
    }

    /** For a Reactor context: the work that is done under it takes turns, as this sender's, with everyone else's. */
    static Context onBehalfOf(Object sender, Quotas quotas) {
        return Context.of(Client.class, new Client(sender, quotas));
    }

    <T> Mono<T> call(Supplier<T> work) {
        return Mono.deferContextual(context -> Mono.fromCallable(work::get)
                        .subscribeOn(Schedulers.fromExecutor(context.<Client>getOrEmpty(Client.class)
                                .map(client -> client.quotas().lane(pool, client.sender()))
                                .orElse(pool))))
                .onErrorMap(
                        RejectedExecutionException.class,
                        full -> full.getCause() instanceof LimitException limit
                                ? limit
                                : new Failure(503, "Overloaded", "The broker has too much to do. Try again shortly."));
    }
}
