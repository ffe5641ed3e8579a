package dev.podbroker.controller;

import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import dev.podbroker.testing.Samples;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A shelf in memory, for one thread. Each write of a status passes through {@code gate}, which may fail or delay it. */
final class MemoryShelf<P, S> implements Shelf<P, S> {
    private final Class<P> specType;
    private final Consumer<Runnable> gate;
    private final Map<String, Stored<P, S>> objects = new TreeMap<>();
    private final Watchers<String> watchers = new Watchers<>();
    private long version;

    MemoryShelf(Class<P> specType, Consumer<Runnable> gate) {
        this.specType = specType;
        this.gate = gate;
    }

    @Override
    public Optional<Stored<P, S>> get(String name) {
        return Optional.ofNullable(objects.get(name));
    }

    @Override
    public Collection<Stored<P, S>> list() {
        return List.copyOf(objects.values());
    }

    @Override
    public Subscription watch(Consumer<String> changedName) {
        return watchers.add(changedName);
    }

    @Override
    public Optional<Stored<P, S>> fetch(String name) {
        return get(name);
    }

    @Override
    public Stored<P, S> create(String name, P spec) {
        if (objects.containsKey(name)) {
            throw new StaleWriteException(name);
        }
        ObjectMeta metadata = Samples.metadata(name);
        metadata.setUid(name + "-" + version);
        return put(metadata, spec, null);
    }

    @Override
    public Stored<P, S> updateSpec(Stored<P, S> seen, Consumer<P> edit) {
        P spec = Json.convert(unchanged(seen).spec(), specType);
        edit.accept(spec);
        return replaceSpec(seen, spec);
    }

    Stored<P, S> replaceSpec(Stored<P, S> seen, P spec) {
        return put(seen.metadata().edit().withGeneration(seen.generation() + 1).build(), spec, seen.status());
    }

    @Override
    public Stored<P, S> updateStatus(Stored<P, S> seen, S status) {
        gate.accept(() -> put(unchanged(seen).metadata().edit().build(), seen.spec(), status));
        return objects.get(seen.name());
    }

    @Override
    public Stored<P, S> annotate(Stored<P, S> seen, String key, String value) {
        return put(
                unchanged(seen).metadata().edit().addToAnnotations(key, value).build(), seen.spec(), seen.status());
    }

    @Override
    public void delete(Stored<P, S> seen) {
        objects.remove(unchanged(seen).name());
        watchers.announce(seen.name());
    }

    private Stored<P, S> unchanged(Stored<P, S> seen) {
        return get(seen.name())
                .filter(now -> now.metadata().equals(seen.metadata()))
                .orElseThrow(() -> new StaleWriteException(seen.name()));
    }

    private Stored<P, S> put(ObjectMeta metadata, P spec, S status) {
        metadata.setResourceVersion(Long.toString(++version));
        Stored<P, S> stored = new Stored<>(metadata, spec, status, null);
        objects.put(stored.name(), stored);
        watchers.announce(stored.name());
        return stored;
    }
}
