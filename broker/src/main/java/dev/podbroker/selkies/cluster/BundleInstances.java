package dev.podbroker.selkies.cluster;

import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Store;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The back end's own instances, and the runs of bundles. Each is worked out when it changes, as every request asks. */
final class BundleInstances implements Instances {
    private final Instances own;
    private final Runs runs;
    private final BundlePods pods;
    private final Shelf<SessionSpec, SessionStatus> sessions;
    private final Map<String, Instance> bySession = new ConcurrentHashMap<>();
    private final Map<String, String> idOfResource = new ConcurrentHashMap<>();
    private final Watchers<String> watchers = new Watchers<>();

    BundleInstances(Instances own, Runs runs, BundlePods pods, Store store) {
        this.own = own;
        this.runs = runs;
        this.pods = pods;
        this.sessions = store.sessions();
        Consumer<String> update = id -> {
            if (reread(id)) {
                watchers.announce(id);
            }
        };
        runs.watch(update);
        pods.watch(update);
        sessions.watch(name -> Optional.ofNullable(idOfResource.get(name)).ifPresent(update));
    }

    @Override
    public Optional<Instance> find(String sessionId) {
        return own.find(sessionId).or(() -> Optional.ofNullable(bySession.get(sessionId)));
    }

    @Override
    public Collection<Instance> all() {
        return Stream.concat(own.all().stream(), bySession.values().stream()).toList();
    }

    @Override
    public Subscription watch(Consumer<String> changedSessionId) {
        return own.watch(changedSessionId).and(watchers.add(changedSessionId));
    }

    @Override
    public boolean synced() {
        return own.synced() && runs.synced() && pods.synced();
    }

    /** Returns whether the instance has changed. */
    private synchronized boolean reread(String sessionId) {
        Run run = runs.find(sessionId).orElse(null);
        Instance before = bySession.get(sessionId);
        if (run == null) {
            if (before != null) {
                bySession.remove(sessionId);
                idOfResource.remove(before.stamp().resource(), sessionId);
            }
            return before != null;
        }
        String resource = run.plan().stamp().resource();
        idOfResource.put(resource, sessionId);
        String served = sessions.get(resource)
                .map(Stored::status)
                .map(status -> status.instance)
                .orElse(null);
        Instance now = RunReader.read(run, pods.of(run), served);
        bySession.put(sessionId, now);
        return !now.equals(before);
    }
}
