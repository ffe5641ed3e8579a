package dev.podbroker.work;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Makes blocking calls that do not depend on each other take the time of one. */
public final class SideBySide {
    /** More wait for these to end, which bounds the threads and connections that one caller takes. */
    static final int MOST_AT_ONCE = 4;

    private final ExecutorService threads;

    public SideBySide(ExecutorService threads) {
        this.threads = threads;
    }

    /**
     * Returns once every call has worked. If any fails, the first such in the list is thrown when those beside it have
     * ended, and no more are begun. An interrupt is passed on to the calls.
     */
    public void run(List<Runnable> calls) {
        for (int from = 0; from < calls.size(); from += MOST_AT_ONCE) {
            List<Runnable> batch = calls.subList(from, Math.min(from + MOST_AT_ONCE, calls.size()));
            if (batch.size() == 1) {
                batch.get(0).run();
            } else {
                runAtOnce(batch);
            }
        }
    }

    private void runAtOnce(List<Runnable> calls) {
        try {
            for (Future<Object> call :
                    threads.invokeAll(calls.stream().map(Executors::callable).toList())) {
                call.get();
            }
        } catch (ExecutionException e) {
            throw Errands.unwrap(e.getCause() == null ? e : e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }
}
