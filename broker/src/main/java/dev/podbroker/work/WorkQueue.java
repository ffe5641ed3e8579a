package dev.podbroker.work;

import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.StoreException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a task for each key that is added. A key is never worked on twice at once, and is queued at most once, so the
 * queue is as long as there are keys. A task that throws is tried again, after a pause that grows.
 */
public final class WorkQueue implements Work {
    private static final Logger log = LoggerFactory.getLogger(WorkQueue.class);
    private static final Duration FIRST_BACK_OFF = Duration.ofMillis(50);
    private static final Duration LONGEST_BACK_OFF = Duration.ofSeconds(15);

    private static final class Entry {
        boolean queued;
        boolean running;
        int failures;

        @Nullable
        ScheduledFuture<?> timer;
    }

    private final String name;
    private final Function<String, Optional<Duration>> task;
    private final ScheduledThreadPoolExecutor threads;
    private final Map<String, Entry> entries = new HashMap<>();

    /** The task returns how long until its key is due again, if it is. */
    public WorkQueue(String name, int workers, Function<String, Optional<Duration>> task) {
        this.name = name;
        this.task = task;
        this.threads = new ScheduledThreadPoolExecutor(workers, new DefaultThreadFactory(name, true));
        threads.setRemoveOnCancelPolicy(true);
    }

    @Override
    public synchronized void add(String key) {
        if (threads.isShutdown()) {
            return;
        }
        Entry entry = entries.computeIfAbsent(key, absent -> new Entry());
        if (entry.timer != null) {
            entry.timer.cancel(false);
            entry.timer = null;
        }
        if (!entry.queued) {
            entry.queued = true;
            if (!entry.running) {
                threads.execute(() -> run(key, entry));
            }
        }
    }

    /** How many keys are due, and wait for a worker. */
    public synchronized long waiting() {
        return threads.isShutdown()
                ? 0
                : entries.values().stream().filter(entry -> entry.queued).count();
    }

    /** Interrupts the tasks that are running, and waits a moment for them. */
    @Override
    public void close() {
        synchronized (this) {
            threads.shutdownNow();
        }
        try {
            threads.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(String key, Entry entry) {
        synchronized (this) {
            entry.queued = false;
            entry.running = true;
        }
        Optional<Duration> again = Optional.of(LONGEST_BACK_OFF);
        try {
            again = task.apply(key);
            entry.failures = 0;
        } catch (RuntimeException e) {
            report(key, e);
            Duration pause = FIRST_BACK_OFF.multipliedBy(1L << Math.min(entry.failures++, 16));
            again = Optional.of(Collections.min(List.of(pause, LONGEST_BACK_OFF)));
        } finally {
            finish(key, entry, again);
        }
    }

    private synchronized void finish(String key, Entry entry, Optional<Duration> again) {
        entry.running = false;
        if (threads.isShutdown()) {
            return;
        }
        if (entry.queued) {
            threads.execute(() -> run(key, entry));
        } else if (again.isPresent()) {
            entry.timer = threads.schedule(() -> add(key), again.get().toMillis() + 1, TimeUnit.MILLISECONDS);
        } else {
            entries.remove(key);
        }
    }

    private void report(String key, RuntimeException failure) {
        if (failure instanceof StaleWriteException || threads.isShutdown()) {
            log.debug("{} {}: {}", name, key, failure.getMessage());
        } else if (failure instanceof StoreException) {
            log.warn("{} {}: {}", name, key, failure.getMessage());
        } else {
            log.error("{} {} failed", name, key, failure);
        }
    }
}
