package dev.podbroker.controller;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Snapshots;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Stamp;
import dev.podbroker.store.Revision;
import dev.podbroker.store.Revisions;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records each change to what an app runs, and drops the old revisions that no instance runs. */
final class RevisionKeeper {
    static final int KEPT = 10;

    /** Launches make no announcement here, so a revision that has fallen out of use is found by the clock. */
    private static final Duration REVIEW = Duration.ofMinutes(1);

    private final Backend backend;
    private final Catalog catalog;
    private final Clock clock;
    private final Map<String, Settled> settled = new ConcurrentHashMap<>();

    /** The store is called only when one of these has changed. */
    private record Settled(@Nullable String appUid, String revision, Set<String> inUse) {}

    RevisionKeeper(Backend backend, Catalog catalog, Clock clock) {
        this.backend = backend;
        this.catalog = catalog;
        this.clock = clock;
    }

    Optional<Duration> reconcile(String name) {
        // A faulty app has never run, and is nothing to go back to.
        App app = catalog.find(name).filter(found -> found.fault().isEmpty()).orElse(null);
        if (app == null) {
            settled.remove(name);
            return Optional.empty();
        }
        Settled now = new Settled(app.stored().metadata().getUid(), app.revision(), inUse(app));
        if (!now.equals(settled.get(name))) {
            settled.remove(name);
            prune(app, record(app), now.inUse());
            settled.put(name, now);
        }
        return now.inUse().isEmpty() ? Optional.empty() : Optional.of(REVIEW);
    }

    /** Returns the app's revisions, with the current one last. */
    private List<Revision> record(App app) {
        Revisions store = backend.store().revisions();
        List<Revision> revisions = new ArrayList<>(store.of(app.name()));
        Revision latest = revisions.isEmpty() ? null : revisions.get(revisions.size() - 1);
        boolean isLatest = latest != null && latest.id().equals(app.revision());
        long number = latest == null ? 1 : latest.number() + (isLatest ? 0 : 1);
        Revision current = new Revision(
                app.revision(), number, clock.instant().truncatedTo(ChronoUnit.SECONDS), Snapshots.of(app.spec()));
        store.save(app.stored(), current);
        revisions.removeIf(revision -> revision.id().equals(current.id()));
        revisions.add(current);
        return revisions;
    }

    private void prune(App app, List<Revision> revisions, Set<String> inUse) {
        revisions.subList(0, Math.max(0, revisions.size() - KEPT)).stream()
                .filter(revision -> !inUse.contains(revision.id()))
                .forEach(revision -> backend.store().revisions().delete(app.name(), revision));
    }

    /** The earlier revisions that something still runs. */
    private Set<String> inUse(App app) {
        String current = app.revision();
        return Stream.concat(backend.workloads().spares().all().stream(), backend.instances().all().stream())
                .map(Instance::stamp)
                .filter(stamp ->
                        stamp.app().equals(app.name()) && !stamp.revision().equals(current))
                .map(Stamp::revision)
                .collect(Collectors.toSet());
    }
}
