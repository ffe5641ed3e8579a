package dev.podbroker.work;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Threads for blocking work that an event loop needs done. Work that has begun is never interrupted. */
public final class Errands implements Executor {
    private static final Logger log = LoggerFactory.getLogger(Errands.class);

    /** Beyond this many waiting tasks, more are refused with a {@link RejectedExecutionException}. */
    private static final int LONGEST_QUEUE = 1000;

    /** One sender's tasks: how many the pool has, and those that wait for one of them to end. */
    private static final class Lane {
        final Deque<Runnable> waiting = new ArrayDeque<>(1);
        int inPool;
    }

    private final ThreadPoolExecutor pool;
    private final int laneWidth;
    private final Map<Object, Lane> lanes = new HashMap<>();

    public Errands(String name, int threads) {
        pool = new ThreadPoolExecutor(
                threads,
                threads,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(LONGEST_QUEUE),
                new DefaultThreadFactory(name, true));
        pool.allowCoreThreadTimeOut(true);
        laneWidth = Math.max(2, threads / 4);
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    /**
     * As {@link #execute}, but one sender has only a few tasks in the pool at a time, so that nobody waits behind all
     * of another's. Returns false if {@code mostWaiting} of theirs wait already.
     */
    public synchronized boolean offer(Object sender, int mostWaiting, Runnable task) {
        Lane lane = lanes.getOrDefault(sender, new Lane());
        if (lane.inPool >= laneWidth) {
            return lane.waiting.size() < mostWaiting && lane.waiting.add(task);
        }
        pool.execute(() -> work(sender, lane, task));
        lane.inPool++;
        lanes.put(sender, lane);
        return true;
    }

    /** Never throws: a full queue fails the result. */
    public <T> CompletableFuture<T> run(Supplier<T> work) {
        return run(pool, work);
    }

    /** Never throws: whatever the executor refuses the work with fails the result. */
    public static <T> CompletableFuture<T> run(Executor executor, Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, executor);
        } catch (RuntimeException full) {
            return CompletableFuture.failedFuture(full);
        }
    }

    /** What a future failed with, without the wrapper that its stages add. */
    public static RuntimeException unwrap(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        return cause instanceof RuntimeException unchecked ? unchecked : new CompletionException(cause);
    }

    private void work(Object sender, Lane lane, Runnable first) {
        for (Runnable task = first; task != null; task = passOn(sender, lane)) {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                log.error("An errand failed", e); // The lane must go on.
            }
        }
    }

    /** Puts the lane's next task at the end of the pool's queue. If that is full, this thread is to run it. */
    private synchronized @Nullable Runnable passOn(Object sender, Lane lane) {
        Runnable next = lane.waiting.poll();
        if (next == null) {
            if (--lane.inPool == 0) {
                lanes.remove(sender);
            }
            return null;
        }
        try {
            pool.execute(() -> work(sender, lane, next));
            return null;
        } catch (RejectedExecutionException full) {
            return next;
        }
    }
}
