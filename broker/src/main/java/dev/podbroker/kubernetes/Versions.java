package dev.podbroker.kubernetes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An informer's store that keeps only what it takes to tell a change from a repeat, and to report a deletion that a list
 * reveals. Whole objects would be a second copy of the {@link Mirror}'s, many times the size, and with Secrets' data.
 */
final class Versions<T extends HasMetadata> implements ItemStore<T> {
    private record Version(@Nullable String namespace, String name, String uid, String resourceVersion) {}

    private final Class<T> type;
    private final Map<String, Version> byKey = new ConcurrentHashMap<>();

    Versions(Class<T> type) {
        this.type = type;
    }

    @Override
    public String getKey(T object) {
        return Cache.metaNamespaceKeyFunc(object);
    }

    @Override
    public @Nullable T put(String key, T object) {
        ObjectMeta seen = object.getMetadata();
        return shellOf(byKey.put(
                key, new Version(seen.getNamespace(), seen.getName(), seen.getUid(), seen.getResourceVersion())));
    }

    @Override
    public @Nullable T remove(String key) {
        return shellOf(byKey.remove(key));
    }

    @Override
    public @Nullable T get(String key) {
        return shellOf(byKey.get(key));
    }

    @Override
    public Stream<String> keySet() {
        return byKey.keySet().stream();
    }

    @Override
    public Stream<T> values() {
        return byKey.values().stream().map(this::shellOf);
    }

    @Override
    public int size() {
        return byKey.size();
    }

    /** So the informer hands over each object of its first list as it comes, and does not fetch it from here later. */
    @Override
    public boolean isFullState() {
        return false;
    }

    private @Nullable T shellOf(@Nullable Version version) {
        if (version == null) {
            return null;
        }
        ObjectMeta metadata = new ObjectMeta();
        metadata.setNamespace(version.namespace());
        metadata.setName(version.name());
        metadata.setUid(version.uid());
        metadata.setResourceVersion(version.resourceVersion());
        try {
            T shell = type.getDeclaredConstructor().newInstance();
            shell.setMetadata(metadata);
            return shell;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("a resource's type has a public constructor without parameters", e);
        }
    }
}
