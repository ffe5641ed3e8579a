package dev.podbroker.selkies.cluster;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Tier;
import dev.podbroker.crds.PoolStatus;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.kubernetes.Extension;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.kubernetes.PodReader;
import dev.podbroker.session.StartException;
import dev.podbroker.store.Store;
import dev.podbroker.store.Subscription;
import dev.podbroker.work.WorkQueue;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps each pool's objects as its bundle renders them, and drains the pools that are no longer wanted. */
final class Pools {

    /** Mends what someone, a former leader included, has changed. Only free pods can have been affected meanwhile. */
    private static final Duration REVIEW = Duration.ofMinutes(1);

    private static final Duration RETRY = Duration.ofSeconds(5);

    /** How the last pass ended. */
    private record Outcome(int size, @Nullable StartException failure) {}

    private final Store store;
    private final Catalog catalog;
    private final Renders renders;
    private final Kinds kinds;
    private final BundlePods pods;
    private final Applier applier;
    private final AnyObjects objects;
    private final PoolRecords records;
    private final Map<String, Outcome> outcomes = new ConcurrentHashMap<>();

    Pools(Extension.Toolkit toolkit, Renders renders, Kinds kinds, Runs runs, BundlePods pods) {
        this.store = toolkit.store();
        this.catalog = new Catalog(store);
        this.renders = renders;
        this.kinds = kinds;
        this.pods = pods;
        this.applier =
                new Applier(toolkit.api().client(), runs, toolkit.objects().broker());
        this.objects = new AnyObjects(toolkit.api().client());
        this.records = new PoolRecords(toolkit.api(), toolkit.objects().broker());
    }

    Subscription keep() {
        WorkQueue queue = new WorkQueue("bundle-pool", 2, app -> ApiErrors.call(app, () -> reconcile(app)));
        Subscription watch = catalog.watch(queue::add);
        catalog.all().forEach(app -> queue.add(app.name()));
        records.apps().forEach(queue::add);
        return watch.and(queue::close);
    }

    /** What an admin must mend before the pool can be applied. */
    Optional<Cause> fault(App app) {
        return Optional.ofNullable(outcomes.get(app.name()))
                .map(Outcome::failure)
                .filter(failure -> !failure.mayPass())
                .map(StartException::why);
    }

    Optional<PoolStatus> status(App app) {
        return Optional.ofNullable(outcomes.get(app.name())).map(outcome -> {
            List<Pod> unclaimed = pods.unclaimed(app.name(), app.spec());
            PoolStatus status = new PoolStatus();
            status.size = outcome.size();
            status.ready = (int) unclaimed.stream().filter(BundlePods::isReady).count();
            Optional.ofNullable(outcome.failure())
                    .map(StartException::why)
                    .or(() -> whyShort(app, unclaimed, outcome.size()))
                    .ifPresent(cause -> {
                        status.reason = cause.reason();
                        status.message = cause.message();
                    });
            return status;
        });
    }

    private static Optional<Cause> whyShort(App app, List<Pod> unclaimed, int size) {
        String tier = app.defaultTier().map(Tier::name).orElse(null);
        Optional<Cause> waiting = unclaimed.stream()
                .filter(pod -> !BundlePods.isReady(pod))
                .flatMap(pod -> Stream.ofNullable(PodReader.hindrance(pod, tier).cause()))
                .findFirst();
        return waiting.isPresent() || unclaimed.size() >= size
                ? waiting
                : Optional.of(new Cause(
                        RunReader.NO_POD,
                        "Waiting for pods labelled " + BundlePods.selectorOf(app.name(), app.spec()) + "."));
    }

    private Optional<Duration> reconcile(String name) {
        App app = catalog.find(name).orElse(null);
        if (isUnwanted(app)) {
            outcomes.remove(name);
            if (records.of(name).isEmpty()) {
                return Optional.empty();
            }
            drain(name);
            return Optional.of(REVIEW);
        }
        if (app == null || app.fault().isPresent()) {
            return Optional.empty(); // A mistake in the app leaves its pool as it is.
        }
        try {
            outcomes.put(name, new Outcome(apply(app), null));
            return Optional.of(REVIEW);
        } catch (StartException e) {
            return failed(name, e);
        } catch (KubernetesClientException e) {
            return failed(name, ApiErrors.ofStart(e));
        }
    }

    /** Only an edit mends a template, and that brings a pass of its own. */
    private Optional<Duration> failed(String name, StartException failure) {
        outcomes.merge(name, new Outcome(0, failure), (last, now) -> new Outcome(last.size(), failure));
        return Optional.of(failure.why().reason().equals("InvalidBundle") ? REVIEW : RETRY);
    }

    private boolean isUnwanted(@Nullable App app) {
        return app == null
                || (app.stored().fault() == null
                        && (!Renders.isPool(app)
                                || app.disabled()
                                || app.bundleNames().stream()
                                        .anyMatch(name -> store.configMap(name).isEmpty())));
    }

    /** Returns the pool's size. */
    private int apply(App app) {
        String name = app.name();
        List<Placed> wanted = kinds.place(renders.fitted(renders.pool(app).all()), name);
        kinds.require(rightsFor(wanted));
        applier.ensurePoolNamespace(name);
        List<Ref> refs = wanted.stream()
                .filter(each -> !Marks.isKept(each.object()))
                .map(Placed::ref)
                .toList();
        records.write(
                name,
                Stream.concat(records.of(name).stream(), refs.stream())
                        .distinct()
                        .toList());
        wanted.forEach(object -> applier.applyLasting(object, name, name));
        // Anything else that is no longer rendered stays, since a claimed pod may be using it.
        records.of(name).stream()
                .filter(ref -> isDeployment(ref)
                        && wanted.stream().noneMatch(each -> each.ref().equals(ref)))
                .forEach(ref -> remove(ref, name));
        return wanted.stream()
                .filter(each -> isDeployment(each.ref()))
                .mapToInt(each -> each.object().at("/spec/replicas").asInt(1))
                .sum();
    }

    static Stream<Kinds.Right> rightsFor(List<Placed> pool) {
        return Stream.concat(
                Kinds.rightsFor(pool, false),
                Kinds.rightsFor(
                        pool.stream()
                                .filter(each -> Marks.isWorkload(each.ref().kind()))
                                .toList(),
                        true));
    }

    /** Ends what makes pods, which claimed ones no longer belong to. What those may use stays, as does the namespace. */
    private void drain(String name) {
        List<Ref> running = records.of(name).stream()
                .filter(ref -> Marks.isWorkload(ref.kind()) && objects.get(ref).isPresent())
                .toList();
        if (running.isEmpty()) {
            return;
        }
        App live = catalog.fetch(name).orElse(null);
        Stream.ofNullable(live)
                .flatMap(app -> app.bundleNames().stream())
                .filter(bundle -> !bundle.isEmpty())
                .forEach(store::refreshConfigMap);
        if (isUnwanted(live)) {
            running.stream().filter(ref -> live == null || isDeployment(ref)).forEach(ref -> remove(ref, name));
        }
    }

    private void remove(Ref ref, String app) {
        objects.get(ref)
                .filter(live -> Marks.label(live, Names.APP_LABEL).equals(app) && !Marks.isKept(live))
                .ifPresent(live -> objects.delete(ref, live));
    }

    private static boolean isDeployment(Ref ref) {
        return ref.kind().equals("Deployment");
    }
}
