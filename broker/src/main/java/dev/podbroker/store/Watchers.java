package dev.podbroker.store;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Those who want to hear of changes. One that throws does not keep the news from the others. */
public final class Watchers<T> {
    private static final Logger log = LoggerFactory.getLogger(Watchers.class);

    private final Map<Object, Consumer<T>> watchers = new ConcurrentHashMap<>();

    public Subscription add(Consumer<T> watcher) {
        Object key = new Object();
        watchers.put(key, watcher);
        return () -> watchers.remove(key);
    }

    public boolean isEmpty() {
        return watchers.isEmpty();
    }

    public void announce(T change) {
        for (Consumer<T> watcher : watchers.values()) {
            try {
                watcher.accept(change);
            } catch (RuntimeException e) {
                log.error("A watcher failed", e);
            }
        }
    }
}
