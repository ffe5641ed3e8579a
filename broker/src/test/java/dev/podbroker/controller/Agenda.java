package dev.podbroker.controller;

import dev.podbroker.store.StoreException;
import dev.podbroker.work.Work;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Stands in for the controller's threads and timers: a task runs only when the test picks it, on the test's thread. */
final class Agenda implements Work.Source {
    private static final Duration BACK_OFF = Duration.ofMillis(50);

    private final Clock clock;
    private final Map<String, Function<String, Optional<Duration>>> tasks = new HashMap<>();
    private final Map<Job, Instant> due = new TreeMap<>(Comparator.comparing(Job::toString));
    private final Set<Job> running = new HashSet<>();

    /** The key of each task that has run. */
    final List<String> done = new ArrayList<>();

    private record Job(String queue, String key) {}

    Agenda(Clock clock) {
        this.clock = clock;
    }

    @Override
    public Work open(String name, int workers, Function<String, Optional<Duration>> task) {
        tasks.put(name, task);
        return new Work() {
            @Override
            public void add(String key) {
                due.put(new Job(name, key), Instant.MIN);
            }

            @Override
            public void close() {
                due.keySet().removeIf(job -> job.queue().equals(name));
            }
        };
    }

    /** Runs one of the tasks that are due, and returns whether there was any. A task may call this, to be overtaken. */
    boolean runOne(Random random) {
        List<Job> ready = due.keySet().stream()
                .filter(job -> !running.contains(job) && !due.get(job).isAfter(clock.instant()))
                .toList();
        if (ready.isEmpty()) {
            return false;
        }
        run(ready.get(random.nextInt(ready.size())));
        return true;
    }

    /** Runs this task, whether it is due or not. */
    void run(String queue, String key) {
        run(new Job(queue, key));
    }

    private void run(Job job) {
        due.remove(job);
        running.add(job);
        done.add(job.key());
        Optional<Duration> again = Optional.of(BACK_OFF);
        try {
            again = tasks.get(job.queue()).apply(job.key());
        } catch (StoreException e) {
            // It is tried again, as the real queue would.
        } finally {
            running.remove(job);
        }
        again.ifPresent(
                pause -> due.putIfAbsent(job, clock.instant().plus(pause).plusMillis(1)));
    }
}
