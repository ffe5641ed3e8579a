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
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Makes an informer reopen its watch at short intervals, from where it left off. A connection that has silently died
 * looks like a quiet one, and fabric8 alone would trust it for up to ten minutes.
 */
record RenewingWatch<T extends HasMetadata>(ListerWatcher<T, KubernetesResourceList<T>> source)
        implements ListerWatcher<T, KubernetesResourceList<T>> {

    /** The server ends the watch itself, since it then sends a bookmark that keeps a quiet one from expiring. */
    private static final long SERVER_SECONDS = 30;

    private static final long RENEW_SECONDS = SERVER_SECONDS + 5;
    /** A dead peer never confirms a close, and fabric8 would wait a minute or more for it. */
    private static final int CLOSE_MILLIS = 2000;

    /** A list of thousands in one reply would need more memory than all that is kept of it, and outlast a call's time. */
    private static final long PAGE = 500;

    @Override
    public CompletableFuture<AbstractWatchManager<T>> submitWatch(ListOptions options, Watcher<T> watcher) {
        options.setTimeoutSeconds(SERVER_SECONDS);
        AtomicBoolean over = new AtomicBoolean();
        CompletableFuture<AbstractWatchManager<T>> opening = source.submitWatch(options, new Watcher<>() {
            @Override
            public void eventReceived(Action action, T object) {
                watcher.eventReceived(action, object);
            }

            @Override
            public boolean reconnecting() {
                return watcher.reconnecting();
            }

            @Override
            public void onClose() {
                over.set(true);
                watcher.onClose();
            }

            @Override
            public void onClose(WatcherException cause) {
                over.set(true);
                watcher.onClose(cause);
            }
        });
        var unused = opening.thenAccept(watch -> {
            watch.setWatchEndCheckMs(CLOSE_MILLIS);
            renewLater(watch, over);
        });
        return opening;
    }

    private void renewLater(AbstractWatchManager<T> watch, AtomicBoolean over) {
        CompletableFuture.delayedExecutor(RENEW_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> {
                    if (!over.get()) {
                        renewLater(watch, over);
                        watch.closeRequest();
                    }
                });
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
}
