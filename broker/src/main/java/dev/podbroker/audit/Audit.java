package dev.podbroker.audit;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes events from any thread without blocking it, and writes them in order. What it has to leave out, it counts. */
public final class Audit implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Audit.class);
    private static final int LONGEST_QUEUE = 10_000;

    /** Anyone can cause refusals, so they have a budget, and cannot crowd out other events. */
    private static final int MOST_REFUSALS = 500;

    private static final Duration REFUSAL_WINDOW = Duration.ofSeconds(10);

    /** Where lines go. */
    public interface Sink {
        void write(String lines) throws IOException;
    }

    private final Sink sink;
    private final Clock clock;
    private final BlockingQueue<String> lines = new LinkedBlockingQueue<>(LONGEST_QUEUE);
    private final ScheduledExecutorService writer =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("audit", true));
    private final Set<List<@Nullable Object>> recentRefusals = new HashSet<>();
    private final AtomicLong repeats = new AtomicLong();
    private final AtomicLong lost = new AtomicLong();
    private Instant windowEnds = Instant.MIN;

    public Audit(Sink sink, Clock clock) {
        this.sink = sink;
        this.clock = clock;
        var unused = writer.scheduleWithFixedDelay(this::flush, 100, 100, TimeUnit.MILLISECONDS);
    }

    /** Opens the file for each write, so that it can be rotated by renaming it. */
    public static Sink file(Path path) {
        return text -> Files.writeString(path, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    public static Sink standardOutput() {
        return text -> text.lines().forEach(System.out::println);
    }

    public void record(Event event) {
        if (!lines.offer(event.line(clock.instant()))) {
            lost.incrementAndGet();
        }
    }

    /** As {@link #record}, but within a window the same user, client, host and reason are written once. */
    public void refusal(Event event) {
        if (isNew(Arrays.asList(event.get("user"), event.get("client"), event.get("host"), event.get("reason")))) {
            record(event);
        } else {
            repeats.incrementAndGet();
        }
    }

    @Override
    public void close() {
        writer.shutdown();
        endWindow(clock.instant());
        flush();
    }

    private synchronized boolean isNew(List<@Nullable Object> refusal) {
        endWindowIfOver();
        return recentRefusals.size() < MOST_REFUSALS && recentRefusals.add(refusal);
    }

    private synchronized void endWindowIfOver() {
        Instant now = clock.instant();
        if (!now.isBefore(windowEnds)) {
            endWindow(now);
        }
    }

    private synchronized void endWindow(Instant now) {
        windowEnds = now.plus(REFUSAL_WINDOW);
        recentRefusals.clear();
        long unlisted = repeats.getAndSet(0);
        if (unlisted > 0) {
            record(new Event("refusals-not-listed").with("count", unlisted));
        }
    }

    private void flush() {
        endWindowIfOver();
        synchronized (sink) {
            List<String> batch = new ArrayList<>();
            int events = lines.drainTo(batch);
            long missing = lost.getAndSet(0);
            if (missing > 0) {
                batch.add(new Event("events-lost").with("count", missing).line(clock.instant()));
            }
            try {
                if (!batch.isEmpty()) {
                    sink.write(String.join("", batch));
                }
            } catch (IOException e) {
                // The events go to the ordinary log, so that they are somewhere.
                batch.subList(0, events)
                        .forEach(line -> log.error("Not audited ({}): {}", e.getMessage(), line.strip()));
                lost.addAndGet(missing + events);
            }
        }
    }
}
