package dev.podbroker.web;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Threads for work that must stay off the event loops. A client that hangs up does not interrupt it halfway. */
final class Workers {
    /** Beyond this many waiting tasks, the answer is 503. */
    private static final int LONGEST_QUEUE = 1000;

    private final ThreadPoolExecutor pool;

    Workers(String name, int threads) {
        pool = new ThreadPoolExecutor(
                threads, threads, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(LONGEST_QUEUE), task -> {
                    Thread thread = new Thread(task, name);
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
    }

    <T> Mono<T> call(Supplier<T> work) {
        return Mono.fromCallable(work::get)
                .subscribeOn(Schedulers.fromExecutor(pool))
                .onErrorMap(
                        RejectedExecutionException.class,
                        full -> new Failure(503, "Overloaded", "The broker has too much to do. Try again shortly."));
    }
}
