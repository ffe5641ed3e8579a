package dev.podbroker.work;

import static java.util.Objects.requireNonNull;

import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.StoreException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
 *
 * <p>Reviews have a line of their own, so that a launch does not wait behind a look at every session.
 */
public final class WorkQueue implements Work {
    private static final Logger log = LoggerFactory.getLogger(WorkQueue.class);
    private static final Duration FIRST_BACK_OFF = Duration.ofMillis(50);
    private static final Duration LONGEST_BACK_OFF = Duration.ofSeconds(15);

    /** While both lines have keys, one turn in this many goes to a review, so that a rush cannot put them off for ever. */
    private static final int TURNS_PER_REVIEW = 8;

    private static final class Entry {
        boolean queued;
        boolean urgent;
        boolean running;
        int failures;

        @Nullable
        ScheduledFuture<?> timer;
    }

    private final String name;
    private final Function<String, Optional<Duration>> task;
    private final ScheduledThreadPoolExecutor threads;
    private final Map<String, Entry> entries = new HashMap<>();
    private final Set<String> urgent = new LinkedHashSet<>();
    private final Set<String> reviews = new LinkedHashSet<>();
    private final Set<String> chores = new HashSet<>();

    /** The executor is given no more turns than it has threads, or its timers would wait behind them. */
    private int turnsGiven;

    private long turnsTaken;

    /** The task returns how long until its key is due again, if it is. */
    public WorkQueue(String name, int workers, Function<String, Optional<Duration>> task) {
        this.name = name;
        this.task = task;
        this.threads = new ScheduledThreadPoolExecutor(workers, new DefaultThreadFactory(name, true));
        threads.setRemoveOnCancelPolicy(true);
    }

    @Override
    public void add(String key) {
        add(key, true);
    }

    @Override
    public void addForReview(String key) {
        add(key, false);
    }

    @Override
    public synchronized void addAsChore(String key) {
        if (!threads.isShutdown() && chores.add(key)) {
            var unused = threads.schedule(() -> beginChore(key), CHORE_DELAY.toMillis(), TimeUnit.MILLISECONDS);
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

    private synchronized void beginChore(String key) {
        chores.remove(key);
        add(key);
    }

    private synchronized void add(String key, boolean isUrgent) {
        if (threads.isShutdown()) {
            return;
        }
        Entry entry = entries.computeIfAbsent(key, absent -> new Entry());
        if (entry.timer != null) {
            entry.timer.cancel(false);
            entry.timer = null;
        }
        entry.queued = true;
        entry.urgent |= isUrgent;
        if (!entry.running) {
            lineUp(key, entry);
            giveTurn();
        }
    }

    /** A key that is in its line already keeps its place. */
    private void lineUp(String key, Entry entry) {
        if (entry.urgent) {
            reviews.remove(key);
        }
        (entry.urgent ? urgent : reviews).add(key);
    }

    private void giveTurn() {
        if (turnsGiven < threads.getCorePoolSize() && !(urgent.isEmpty() && reviews.isEmpty())) {
            turnsGiven++;
            threads.execute(this::takeTurn);
        }
    }

    private void takeTurn() {
        String key;
        Entry entry;
        synchronized (this) {
            boolean reviewsTurn = ++turnsTaken % TURNS_PER_REVIEW == 0 && !reviews.isEmpty();
            Set<String> line = reviewsTurn || urgent.isEmpty() ? reviews : urgent;
            if (line.isEmpty()) {
                turnsGiven--;
                return;
            }
            key = line.iterator().next();
            line.remove(key);
            entry = requireNonNull(entries.get(key));
            entry.queued = false;
            entry.urgent = false;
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
        turnsGiven--;
        if (threads.isShutdown()) {
            return;
        }
        if (entry.queued) {
            lineUp(key, entry);
        } else if (again.isPresent()) {
            // Somebody may be waiting for a retry, but not for what could be put off for longer than any retry is.
            boolean isUrgent = again.get().compareTo(LONGEST_BACK_OFF) <= 0;
            entry.timer = threads.schedule(() -> add(key, isUrgent), again.get().toMillis() + 1, TimeUnit.MILLISECONDS);
        } else {
            entries.remove(key);
        }
        giveTurn();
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
