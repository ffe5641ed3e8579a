package dev.podbroker.metrics;

import dev.podbroker.store.StaleWriteException;
import dev.podbroker.work.Work;
import dev.podbroker.work.WorkQueue;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Opens the controller's work queues, and measures what they do. */
public final class WorkMetrics implements Work.Source {
    private static final double[] BOUNDS = {0.001, 0.01, 0.05, 0.25, 1, 5, 20};

    private final Map<String, WorkQueue> queues = new ConcurrentHashMap<>();
    private final Histogram durations;
    private final Counter errors;

    public WorkMetrics(Meters meters) {
        durations = meters.histogram("reconcile_duration_seconds", "How long reconciles take.", BOUNDS, "queue");
        errors = meters.counter("reconcile_errors", "Reconciles that failed, other than by losing a race.", "queue");
        meters.gauge(
                "work_queue_depth",
                "Keys that wait for a worker.",
                out -> queues.forEach((name, queue) -> out.call((double) queue.waiting(), name)),
                "queue");
    }

    @Override
    public Work open(String name, int workers, Function<String, Optional<Duration>> task) {
        var timed = durations.labelValues(name);
        var failed = errors.labelValues(name);
        WorkQueue queue = new WorkQueue(name, workers, key -> {
            long began = System.nanoTime();
            try {
                return task.apply(key);
            } catch (RuntimeException e) {
                if (!(e instanceof StaleWriteException)) {
                    failed.inc();
                }
                throw e;
            } finally {
                timed.observe((System.nanoTime() - began) / 1e9);
            }
        });
        queues.put(name, queue);
        return queue;
    }
}
