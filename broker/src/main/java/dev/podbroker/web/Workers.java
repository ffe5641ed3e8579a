package dev.podbroker.web;

import dev.podbroker.work.Errands;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Threads for work that must stay off the event loops. A client that hangs up does not interrupt it halfway. */
final class Workers {
    private final Errands pool;

    Workers(String name, int threads) {
        pool = new Errands(name, threads);
    }

    <T> Mono<T> call(Supplier<T> work) {
        return Mono.fromCallable(work::get)
                .subscribeOn(Schedulers.fromExecutor(pool))
                .onErrorMap(
                        RejectedExecutionException.class,
                        full -> new Failure(503, "Overloaded", "The broker has too much to do. Try again shortly."));
    }
}
