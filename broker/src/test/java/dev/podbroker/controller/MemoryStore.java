package dev.podbroker.controller;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.store.Revision;
import dev.podbroker.store.Revisions;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Store;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import dev.podbroker.usage.MemoryUsage;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The {@link Store} port in memory, for one thread. */
public final class MemoryStore implements Store, Revisions {
    private final MemoryShelf<AppSpec, AppStatus> apps;
    private final MemoryShelf<SessionSpec, SessionStatus> sessions;
    private final MemoryShelf<UserSpec, Void> users;
    private final MemoryUsage usage = new MemoryUsage();
    private final Map<String, Map<String, Revision>> revisions = new HashMap<>();

    public MemoryStore(Consumer<Runnable> gate) {
        this.apps = new MemoryShelf<>(AppSpec.class, gate);
        this.sessions = new MemoryShelf<>(SessionSpec.class, gate);
        this.users = new MemoryShelf<>(UserSpec.class, gate);
    }

    void putApp(String name, AppSpec spec) {
        apps.get(name).ifPresentOrElse(app -> apps.replaceSpec(app, spec), () -> apps.create(name, spec));
    }

    @Override
    public Shelf<AppSpec, AppStatus> apps() {
        return apps;
    }

    @Override
    public Shelf<SessionSpec, SessionStatus> sessions() {
        return sessions;
    }

    @Override
    public Shelf<UserSpec, Void> users() {
        return users;
    }

    @Override
    public MemoryUsage usage() {
        return usage;
    }

    @Override
    public Revisions revisions() {
        return this;
    }

    @Override
    public Optional<Map<String, String>> configMap(String name) {
        return Optional.empty();
    }

    @Override
    public Subscription watchConfigMaps(Consumer<String> changedName) {
        return () -> {};
    }

    @Override
    public boolean synced() {
        return true;
    }

    @Override
    public List<Revision> of(String app) {
        return revisions.getOrDefault(app, Map.of()).values().stream()
                .sorted(Comparator.comparing(Revision::number))
                .toList();
    }

    @Override
    public void save(Stored<AppSpec, AppStatus> app, Revision revision) {
        revisions.computeIfAbsent(app.name(), name -> new HashMap<>()).put(revision.id(), revision);
    }

    @Override
    public void delete(String app, Revision revision) {
        revisions.get(app).remove(revision.id());
    }
}
