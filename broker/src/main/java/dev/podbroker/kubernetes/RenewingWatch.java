package dev.podbroker.kubernetes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.dsl.internal.AbstractWatchManager;
import io.fabric8.kubernetes.client.informers.impl.ListerWatcher;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Has the server end an informer's watch at short intervals, and reopens one whose end is overdue, from where it left off.
 * A connection that has silently died looks like a quiet one, and fabric8 alone would trust it for up to ten minutes.
 *
 * @param whenOverdue runs each task once a watch that was opened now should have ended
 */
record RenewingWatch<T extends HasMetadata>(ListerWatcher<T, KubernetesResourceList<T>> source, Executor whenOverdue)
        implements ListerWatcher<T, KubernetesResourceList<T>> {

    /** The server ends the watch itself, since it then sends a bookmark that keeps a quiet one from expiring. */
    private static final long SERVER_SECONDS = 30;

    private static final long OVERDUE_SECONDS = SERVER_SECONDS + 5;
    /** A dead peer never confirms a close, and fabric8 would wait a minute or more for it. */
    private static final int CLOSE_MILLIS = 2000;

    /** A list of thousands in one reply would need more memory than all that is kept of it, and outlast a call's time. */
    private static final long PAGE = 500;

    RenewingWatch(ListerWatcher<T, KubernetesResourceList<T>> source) {
        this(source, CompletableFuture.delayedExecutor(OVERDUE_SECONDS, TimeUnit.SECONDS, Runnable::run));
    }

    @Override
    public CompletableFuture<AbstractWatchManager<T>> submitWatch(ListOptions options, Watcher<T> watcher) {
        options.setTimeoutSeconds(SERVER_SECONDS);
        Minder<T> minder = new Minder<>(watcher, whenOverdue);
        CompletableFuture<AbstractWatchManager<T>> opening = source.submitWatch(options, minder);
        var unused = opening.thenAccept(minder::mind);
        return opening;
    }

    @Override
    public CompletableFuture<KubernetesResourceList<T>> submitList(ListOptions options) {
        return source.submitList(options);
    }

    @Override
    public Long getLimit() {
        return PAGE;
    }

    @Override
    public int getWatchReconnectInterval() {
        return source.getWatchReconnectInterval();
    }

    @Override
    public String getApiEndpointPath() {
        return source.getApiEndpointPath();
    }

    @Override
    public Config getConfig() {
        return source.getConfig();
    }

    /**
     * Times each connection of a watch anew. A sound one must not be closed: fabric8 logs an error if that is slow, and
     * lists everything again if the connection was less than 2 s old.
     */
    private static final class Minder<T extends HasMetadata> implements Watcher<T> {
        private final Watcher<T> watcher;
        private final Executor whenOverdue;
        private final AtomicLong connections = new AtomicLong();
        private volatile @Nullable AbstractWatchManager<T> watch;
        private volatile boolean over;

        Minder(Watcher<T> watcher, Executor whenOverdue) {
            this.watcher = watcher;
            this.whenOverdue = whenOverdue;
        }

        void mind(AbstractWatchManager<T> opened) {
            opened.setWatchEndCheckMs(CLOSE_MILLIS);
            watch = opened;
            timeNextConnection();
        }

        @Override
        public void eventReceived(Action action, T object) {
            watcher.eventReceived(action, object);
        }

        /** fabric8 asks this whenever a connection has ended, and gives no other sign of that. */
        @Override
        public boolean reconnecting() {
            timeNextConnection();
            return watcher.reconnecting();
        }

        @Override
        public void onClose() {
            over = true;
            watcher.onClose();
        }

        @Override
        public void onClose(WatcherException cause) {
            over = true;
            watcher.onClose(cause);
        }

        private void timeNextConnection() {
            long timed = connections.incrementAndGet();
            whenOverdue.execute(() -> {
                AbstractWatchManager<T> open = watch;
                if (open != null && !over && connections.get() == timed) {
                    timeNextConnection(); // A dead connection is replaced without ever ending.
                    open.closeRequest();
                }
            });
        }
    }
}
