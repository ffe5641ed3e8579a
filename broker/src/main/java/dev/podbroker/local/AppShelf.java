package dev.podbroker.local;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The apps and ConfigMaps of the apps folder. Specs belong to the files; the rest is kept in memory. */
final class AppShelf implements Shelf<AppSpec, AppStatus> {
    /** How long a read waits for files that keep changing. The later polls take those in. */
    private static final Duration SETTLE_LIMIT = Duration.ofSeconds(2);

    /** Also the lock for reading files, so that a scan holds up no write. */
    private final AppsFolder folder;

    private final Clock clock;
    private final Map<String, Stored<AppSpec, AppStatus>> apps = new ConcurrentHashMap<>();
    private final Map<String, Path> files = new ConcurrentHashMap<>();
    private final Map<String, Map<String, String>> configMaps = new ConcurrentHashMap<>();
    private final Watchers<String> watchers = new Watchers<>();
    private final Watchers<String> configMapWatchers = new Watchers<>();
    private Map<String, AppDocument> declared = Map.of();

    AppShelf(AppsFolder folder, Clock clock) {
        this.folder = folder;
        this.clock = clock;
    }

    @Override
    public Optional<Stored<AppSpec, AppStatus>> get(String name) {
        return Optional.ofNullable(apps.get(name));
    }

    @Override
    public Collection<Stored<AppSpec, AppStatus>> list() {
        return List.copyOf(apps.values());
    }

    @Override
    public Subscription watch(Consumer<String> changedName) {
        return watchers.add(changedName);
    }

    @Override
    public Optional<Stored<AppSpec, AppStatus>> fetch(String name) {
        settle();
        return get(name);
    }

    @Override
    public Stored<AppSpec, AppStatus> create(String name, AppSpec spec) {
        throw readOnly();
    }

    @Override
    public Stored<AppSpec, AppStatus> updateSpec(Stored<AppSpec, AppStatus> seen, Consumer<AppSpec> edit) {
        throw readOnly();
    }

    @Override
    public synchronized Stored<AppSpec, AppStatus> updateStatus(Stored<AppSpec, AppStatus> seen, AppStatus status) {
        Stored<AppSpec, AppStatus> current = unchanged(seen);
        return Json.same(current.status(), status)
                ? current
                : publish(
                        successor(current, current.metadata(), false), current, Json.convert(status, AppStatus.class));
    }

    @Override
    public synchronized Stored<AppSpec, AppStatus> annotate(Stored<AppSpec, AppStatus> seen, String key, String value) {
        Stored<AppSpec, AppStatus> current = unchanged(seen);
        if (current.annotation(key).equals(Optional.of(value))) {
            return current;
        }
        ObjectMeta annotated =
                current.metadata().edit().addToAnnotations(key, value).build();
        return publish(successor(current, annotated, false), current, current.status());
    }

    @Override
    public void delete(Stored<AppSpec, AppStatus> seen) {
        throw readOnly();
    }

    Optional<Map<String, String>> configMap(String name) {
        return Optional.ofNullable(configMaps.get(name));
    }

    Subscription watchConfigMaps(Consumer<String> changedName) {
        return configMapWatchers.add(changedName);
    }

    Optional<Path> fileOf(String name) {
        return Optional.ofNullable(files.get(name));
    }

    /** The folder of the app's file, or the apps folder for an app that has just gone. */
    Path folderOf(String name) {
        return Optional.ofNullable(files.get(name)).map(Path::getParent).orElse(folder.root());
    }

    /** Takes in the changes that are complete, and returns whether those were all. */
    boolean refresh() {
        synchronized (folder) {
            AppsFolder.Content content = folder.look(System.nanoTime());
            takeConfigMaps(content.configMaps()); // First, so that no app appears without its access list.
            takeApps(content.apps());
            return content.settled();
        }
    }

    /** Takes in every change made so far. Blocks. */
    void settle() {
        long giveUpAt = System.nanoTime() + SETTLE_LIMIT.toNanos();
        while (!refresh()
                && System.nanoTime() - giveUpAt < 0
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(WatchedFile.QUIET.toNanos());
        }
    }

    private void takeConfigMaps(Map<String, Map<String, String>> now) {
        Set<String> changed = new TreeSet<>(configMaps.keySet());
        changed.addAll(now.keySet());
        changed.removeIf(name -> Objects.equals(configMaps.get(name), now.get(name)));
        for (String name : changed) {
            configMaps.compute(name, (key, before) -> now.get(name));
            configMapWatchers.announce(name);
        }
    }

    @SuppressWarnings("ReferenceEquality") // A document is the same instance until its file is read again.
    private synchronized void takeApps(Map<String, AppDocument> now) {
        for (String name : declared.keySet()) {
            if (!now.containsKey(name)) {
                apps.remove(name);
                files.remove(name);
                watchers.announce(name);
            }
        }
        now.forEach((name, document) -> {
            if (document != declared.get(name)) {
                take(document);
            }
        });
        declared = now;
    }

    private void take(AppDocument document) {
        Stored<AppSpec, AppStatus> read = document.stored();
        Stored<AppSpec, AppStatus> current = apps.get(document.name());
        AppDocument before = declared.get(document.name());
        boolean moved = !document.file().equals(files.put(document.name(), document.file()));
        if (current == null || before == null) {
            // A file saved from a cluster has that cluster's uid and versions.
            ObjectNode metadata = Json.convert(read.metadata(), ObjectNode.class)
                    .remove(List.of("uid", "resourceVersion", "generation", "creationTimestamp"));
            Metadata.complete(metadata, document.name(), clock);
            publish(Json.convert(metadata, ObjectMeta.class), read, null);
            return;
        }
        boolean specChanged = !Json.same(current.spec(), read.spec()) || !Objects.equals(current.fault(), read.fault());
        boolean metadataChanged = !before.stored().metadata().equals(read.metadata());
        if (specChanged || metadataChanged || moved) {
            ObjectMeta metadata = metadataChanged ? read.metadata() : current.metadata();
            publish(successor(current, metadata, specChanged), read, current.status());
        }
    }

    private Stored<AppSpec, AppStatus> unchanged(Stored<AppSpec, AppStatus> seen) {
        return get(seen.name())
                .filter(current -> Metadata.sameVersion(current, seen))
                .orElseThrow(() -> new StaleWriteException(seen.name()));
    }

    private static ObjectMeta successor(Stored<AppSpec, AppStatus> current, ObjectMeta metadata, boolean specChanged) {
        ObjectNode next = Json.convert(metadata, ObjectNode.class);
        Metadata.succeed(next, current.metadata(), specChanged);
        return Json.convert(next, ObjectMeta.class);
    }

    private Stored<AppSpec, AppStatus> publish(
            ObjectMeta metadata, Stored<AppSpec, AppStatus> specOf, @Nullable AppStatus status) {
        Stored<AppSpec, AppStatus> stored = new Stored<>(metadata, specOf.spec(), status, specOf.fault());
        apps.put(stored.name(), stored);
        watchers.announce(stored.name());
        return stored;
    }

    private StoreException readOnly() {
        return new StoreException("In local mode, apps are changed by editing the files in " + folder.root(), null);
    }
}
