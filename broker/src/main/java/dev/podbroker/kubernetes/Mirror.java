package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.impl.DefaultSharedIndexInformer;
import io.fabric8.kubernetes.client.informers.impl.ListerWatcher;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An informer's objects, each converted once, together with our own writes that the watch has yet to show. Without
 * those, a reconciler would act twice on what it has already dealt with.
 */
public final class Mirror<T extends HasMetadata, V> implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Mirror.class);

    public record Key(String namespace, String name) implements Comparable<Key> {
        /** An object of the whole cluster has the empty namespace. */
        public static Key of(HasMetadata object) {
            return new Key(
                    requireNonNullElse(object.getMetadata().getNamespace(), ""),
                    object.getMetadata().getName());
        }

        @Override
        public int compareTo(Key other) {
            int order = namespace.compareTo(other.namespace);
            return order == 0 ? name.compareTo(other.name) : order;
        }
    }

    /** An item is confirmed once the informer has delivered it. */
    private record Item<V>(
            String uid, long version, @Nullable V value, boolean confirmed) {}

    private final Function<T, @Nullable V> convert;
    private final SharedIndexInformer<T> informer;
    private final ConcurrentNavigableMap<Key, Item<V>> items = new ConcurrentSkipListMap<>();
    private final Watchers<Key> watchers = new Watchers<>();
    private final CompletableFuture<Void> synced = new CompletableFuture<>();
    /** Every deletion up to this version has been applied, so an older object that is absent is gone. */
    private long horizon;

    /** Objects that convert to null are left out. */
    @SuppressWarnings("unchecked") // Each of fabric8's operations is the ListerWatcher of its own informers.
    Mirror(Class<T> type, Informable<T> objects, Executor executor, Function<T, @Nullable V> convert) {
        this.convert = convert;
        var source = new RenewingWatch<>((ListerWatcher<T, KubernetesResourceList<T>>) objects);
        this.informer = new DefaultSharedIndexInformer<>(type, source, 0, executor);
        informer.itemStore(new Versions<>(type));
        informer.removeNamespaceIndex().addEventHandler(new Events()).exceptionHandler((started, failure) -> {
            log.warn(
                    "Cannot read {}, and will keep trying: {}",
                    source.getApiEndpointPath(),
                    ApiErrors.describe(failure));
            return true;
        });
    }

    void start() {
        informer.start();
    }

    public CompletableFuture<Void> synced() {
        return synced;
    }

    public Optional<V> get(String namespace, String name) {
        return Optional.ofNullable(items.get(new Key(namespace, name))).map(Item::value);
    }

    public List<V> all() {
        return valuesOf(items);
    }

    public List<V> in(String namespace) {
        return valuesOf(items.subMap(new Key(namespace, ""), new Key(namespace + "\0", "")));
    }

    Set<String> namespaces() {
        return items.keySet().stream().map(Key::namespace).collect(Collectors.toSet());
    }

    public Subscription watch(Consumer<Key> changed) {
        return watchers.add(changed);
    }

    /** Takes in a write of ours. The watch may have brought it first and not yet told of it, so it is always announced. */
    public void observe(T object) {
        put(object, false);
        watchers.announce(Key.of(object));
    }

    /** Takes in a deletion of ours. The item stays, empty, so that an event still on its way brings nothing back. */
    public void observeDeletion(Key key, String uid) {
        synchronized (this) {
            items.computeIfPresent(
                    key,
                    (same, known) -> known.uid().equals(uid)
                            ? new Item<>(uid, known.version(), null, known.confirmed())
                            : known);
        }
        watchers.announce(key);
    }

    /** Takes in a live read, which returns null for an object that does not exist. */
    public @Nullable T refresh(String namespace, String name, Supplier<@Nullable T> read) {
        Key key = new Key(namespace, name);
        Item<V> before = items.get(key);
        T live = read.get();
        if (live != null ? put(live, false) : before != null && before.value() != null && items.remove(key, before)) {
            watchers.announce(key);
        }
        return live;
    }

    @Override
    public void close() {
        informer.close();
    }

    private synchronized boolean put(T object, boolean confirmed) {
        Key key = Key.of(object);
        long version = versionOf(object.getMetadata().getResourceVersion());
        Item<V> known = items.get(key);
        if (known != null && known.version() == version) {
            items.put(key, new Item<>(known.uid(), version, known.value(), known.confirmed() || confirmed));
            return false;
        }
        // The informer may take versions back, as it does after etcd was restored.
        boolean outdated = known == null
                ? !confirmed && version <= horizon
                : version < known.version() && !(confirmed && known.confirmed());
        if (outdated) {
            return false;
        }
        items.put(key, new Item<>(object.getMetadata().getUid(), version, convert.apply(object), confirmed));
        return true;
    }

    private synchronized boolean remove(T object) {
        horizon = Math.max(horizon, versionOf(object.getMetadata().getResourceVersion()));
        Item<V> known = items.get(Key.of(object));
        boolean same = known != null
                && (known.confirmed() || known.uid().equals(object.getMetadata().getUid()));
        return same && items.remove(Key.of(object)) != null;
    }

    /** Drops what we wrote, and someone deleted, while no watch was open. */
    private synchronized List<Key> afterList(long version) {
        horizon = version;
        List<Key> gone = items.entrySet().stream()
                .filter(entry ->
                        !entry.getValue().confirmed() && entry.getValue().version() <= version)
                .map(Map.Entry::getKey)
                .toList();
        gone.forEach(items::remove);
        return gone;
    }

    private static long versionOf(String resourceVersion) {
        return Long.parseLong(resourceVersion);
    }

    private static <V> List<V> valuesOf(Map<Key, Item<V>> some) {
        return some.values().stream()
                .flatMap(item -> Stream.ofNullable(item.value()))
                .toList();
    }

    private final class Events implements ResourceEventHandler<T> {
        @Override
        public void onAdd(T object) {
            if (put(object, true)) {
                watchers.announce(Key.of(object));
            }
        }

        @Override
        public void onUpdate(T before, T object) {
            onAdd(object);
        }

        @Override
        public void onDelete(T object, boolean finalStateUnknown) {
            if (remove(object)) {
                watchers.announce(Key.of(object));
            }
        }

        @Override
        public void onList(String resourceVersion, boolean remainedEmpty) {
            afterList(versionOf(resourceVersion)).forEach(watchers::announce);
            synced.complete(null);
        }
    }
}
