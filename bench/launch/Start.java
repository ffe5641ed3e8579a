package launch;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Pods that were asked for at one moment, and their first pages in the order of asking. */
record Start(long began, List<Page> pages) {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    });

    static Start of(List<Callable<Page>> launches) throws Exception {
        long began = System.nanoTime();
        List<Page> pages = atOnce(launches);
        return new Start(began, pages);
    }

    static <T> List<T> atOnce(List<Callable<T>> tasks) throws Exception {
        List<T> results = new ArrayList<>();
        for (Future<T> result : THREADS.invokeAll(tasks)) {
            results.add(result.get());
        }
        return results;
    }

    /** Until the last of them answered. */
    double millis() {
        return Samples.millis(
                began, pages.stream().mapToLong(Page::arrived).max().orElseThrow());
    }
}
