package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.AppEdits;
import dev.podbroker.catalog.AppRules;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.Provides;
import dev.podbroker.identity.KeySource;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Launch;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.StartException;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Store;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import dev.podbroker.work.SideBySide;
import dev.podbroker.work.WorkQueue;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What stands beside the pods of a namespace: its NetworkPolicies, each pod's secret, the pull secrets and what the apps
 * provide. A user's pods share these, so they are reconciled by namespace.
 */
final class Companions {
    /** Longer than the pause between the tries of a start that is being refused. */
    private static final Duration KEPT_FOR_RETRY = Duration.ofSeconds(15);

    private final SessionObjects objects;
    private final Supplies supplies;
    private final Shelf<AppSpec, AppStatus> apps;
    private final PodInstances instances;
    private final UserNamespaces namespaces;
    private final UserRecords users;
    private final PoolNamespaces pools;
    private final KeySource keys;
    private final Clock clock;
    private final SideBySide sideBySide;
    private final Managed<NetworkPolicy> policies;
    private final Managed<Secret> secrets;
    private final Managed<ConfigMap> configMaps;
    private final Map<String, Attempt> attempts = new ConcurrentHashMap<>();
    private final Object[] locks = Stream.generate(Object::new).limit(256).toArray();

    /** What a namespace should hold. It is not whole if some app cannot be read, and then nothing is withdrawn. */
    private record Wanted(Map<String, Secret> secrets, Map<String, ConfigMap> configMaps, boolean whole) {}

    /** A start whose pod has not been created. What it needs is kept, and not made and withdrawn at each try. */
    private record Attempt(String app, Secret own, long began) {}

    Companions(
            Api api,
            SessionObjects objects,
            Supplies supplies,
            Store store,
            PodInstances instances,
            KeySource keys,
            Clock clock) {
        this.objects = objects;
        this.supplies = supplies;
        this.apps = store.apps();
        this.users = new UserRecords(store);
        this.instances = instances;
        this.namespaces = new UserNamespaces(api.client(), objects);
        this.pools = new PoolNamespaces(api.client(), objects.broker());
        this.keys = keys;
        this.clock = clock;
        this.sideBySide = new SideBySide(api.executor());
        Map<String, String> companion = Map.of(Names.BROKER_LABEL, objects.broker(), Names.COMPANION_LABEL, "true");
        this.policies = new Managed<>(api, NetworkPolicy.class, Map.of(Names.BROKER_LABEL, objects.broker()));
        this.secrets = new Managed<>(api, Secret.class, companion);
        this.configMaps = new Managed<>(api, ConfigMap.class, companion);
    }

    /**
     * Makes the namespace fit for a launch, and has its pod created before anything can be withdrawn as unused.
     *
     * @param alongside further calls that the pod must wait for
     */
    void prepare(Launch launch, List<Runnable> alongside, Runnable createPod) {
        String namespace = Names.namespace(launch);
        SessionKey key = launch.key();
        synchronized (lockOf(namespace)) {
            if (key == null) {
                pools.ensure(namespace);
            } else if (policies.in(namespace).isEmpty()) {
                namespaces.ensureNew(key.user());
            } else {
                namespaces.ensure(key.user());
            }
            Wanted wanted = new Wanted(new HashMap<>(), new HashMap<>(), true);
            Secret own = objects.instanceSecret(namespace, launch.name(), launch.nonce(), launch.secret());
            want(wanted, namespace, launch.app().spec().provides, own);
            attempts.put(launch.name(), new Attempt(launch.app().name(), own, System.nanoTime()));
            apply(List.of(objects.networkPolicy(namespace), objects.egressPolicy(launch)), wanted, alongside);
            createPod.run();
            attempts.remove(launch.name());
        }
    }

    /** Keeps every namespace as wanted, until the subscription is closed. */
    Subscription keep() {
        CrowdPace pace = new CrowdPace(System::nanoTime);
        WorkQueue queue = new WorkQueue("namespace", 2, namespace -> {
            Optional<Duration> delay =
                    pace.delayOf(namespace, () -> instances.in(namespace).size());
            if (delay.isPresent()) {
                return delay;
            }
            synchronized (lockOf(namespace)) {
                ApiErrors.run(namespace, () -> tend(namespace));
            }
            return nextReview(namespace);
        });
        Runnable everyInUse = () -> instances.namespaces().forEach(queue::addForReview);
        List<Subscription> parts = List.of(
                instances.watchNamespaces(queue::addAsChore),
                policies.watch(queue::add), // At once, as a pod may be unguarded.
                secrets.watch(queue::addAsChore),
                configMaps.watch(queue::addAsChore),
                supplies.watch(everyInUse),
                AppEdits.watch(apps, name -> everyInUse.run()),
                queue::close);
        Stream.of(instances.namespaces(), secrets.namespaces(), configMaps.namespaces())
                .flatMap(Set::stream)
                .distinct()
                .forEach(queue::addForReview);
        return () -> parts.forEach(Subscription::close);
    }

    /** Time alone ends an attempt, and ages the TURN credentials in pods' secrets. */
    private Optional<Duration> nextReview(String namespace) {
        List<Duration> due = new ArrayList<>();
        if (!attemptsIn(namespace).isEmpty()) {
            due.add(KEPT_FOR_RETRY);
        }
        if (objects.turn().settings().enabled() && !instances.in(namespace).isEmpty()) {
            due.add(objects.turn().reviewInterval());
        }
        return due.stream().min(Duration::compareTo);
    }

    private void tend(String namespace) {
        List<Instance> pods = instances.in(namespace);
        Wanted wanted = wantedFor(namespace, pods);
        Optional<Instance> living = pods.stream().filter(Instance::alive).findFirst();
        List<NetworkPolicy> guards = policiesFor(namespace, pods);
        boolean current = guards.stream().allMatch(policies::isCurrent)
                && wanted.secrets().values().stream().allMatch(secrets::isCurrent)
                && wanted.configMaps().values().stream().allMatch(configMaps::isCurrent);
        try {
            if (living.isPresent() && !current) {
                verify(namespace, living.get());
                apply(guards, wanted, List.of());
            }
        } catch (StartException e) {
            throw new StoreException(e.why().message(), e);
        } finally {
            // Whatever becomes of the rest, a secret that was withdrawn must go.
            List<Managed.Known> oldSecrets = surplus(secrets, namespace, wanted.secrets());
            if (!surplus(configMaps, namespace, wanted.configMaps()).isEmpty()
                    || !oldSecrets.stream().allMatch(Companions::isOnePods)) {
                withdraw(namespace, wantedFor(namespace, instances.fetchIn(namespace)));
            } else if (wanted.whole()) {
                oldSecrets.forEach(secret -> withdrawFromPod(namespace, secret));
            }
        }
    }

    private static boolean isOnePods(Managed.Known secret) {
        return Names.podOfSecret(secret.name()).isPresent();
    }

    /** Reads only that pod, since the namespace of a pool may hold thousands. */
    private void withdrawFromPod(String namespace, Managed.Known secret) {
        boolean needed = Names.podOfSecret(secret.name())
                .flatMap(pod -> instances.fetch(namespace, pod))
                .filter(pod ->
                        Names.instanceSecret(pod.name(), pod.stamp().nonce()).equals(secret.name()))
                .isPresent();
        if (!needed) {
            secrets.delete(namespace, secret);
        }
    }

    private void verify(String namespace, Instance inhabitant) {
        if (Names.appOfPool(namespace).isPresent()) {
            pools.ensure(namespace);
        } else {
            namespaces.verify(users.resolve(User.of(inhabitant.stamp().user())));
        }
    }

    /** Policies are never withdrawn: one that selects no pod does nothing. */
    private List<NetworkPolicy> policiesFor(String namespace, List<Instance> pods) {
        List<NetworkPolicy> wanted = new ArrayList<>(List.of(objects.networkPolicy(namespace)));
        for (String app : pods.stream().map(pod -> pod.stamp().app()).collect(Collectors.toSet())) {
            Optional<AppSpec> sound = apps.get(app)
                    .map(Stored::spec)
                    .filter(spec -> AppRules.checkEgress(spec.egress).isEmpty());
            if (sound.isPresent()) {
                wanted.add(EgressPolicy.of(objects, namespace, app, sound.get()));
            } else if (policies.in(namespace).stream()
                    .noneMatch(known -> known.name().equals(Names.egressPolicy(app)))) {
                // A mistake in the app leaves its last policy as it is, but a pod is never left without one.
                wanted.add(EgressPolicy.closed(objects, namespace, app));
            }
        }
        return wanted;
    }

    /** Returns only once all of it stands, so no pod comes before its policies. */
    private void apply(List<NetworkPolicy> guards, Wanted wanted, List<Runnable> alongside) {
        List<Runnable> writes = new ArrayList<>(policies.writesFor(guards));
        writes.addAll(secrets.writesFor(wanted.secrets().values()));
        writes.addAll(configMaps.writesFor(wanted.configMaps().values()));
        writes.addAll(alongside);
        sideBySide.run(writes);
    }

    private void withdraw(String namespace, Wanted wanted) {
        if (wanted.whole()) {
            surplus(secrets, namespace, wanted.secrets()).forEach(known -> secrets.delete(namespace, known));
            surplus(configMaps, namespace, wanted.configMaps()).forEach(known -> configMaps.delete(namespace, known));
        }
    }

    private Wanted wantedFor(String namespace, List<Instance> pods) {
        boolean whole = pods.stream()
                .flatMap(pod -> apps.get(pod.stamp().app()).stream())
                .allMatch(app -> app.fault() == null);
        Wanted wanted = new Wanted(new HashMap<>(), new HashMap<>(), whole);
        for (Instance pod : pods) {
            want(
                    wanted,
                    namespace,
                    providesOf(pod.stamp().app()),
                    objects.instanceSecret(namespace, pod.name(), pod.stamp().nonce(), pod.secret(keys.keys())));
        }
        attemptsIn(namespace).forEach(attempt -> want(wanted, namespace, providesOf(attempt.app()), attempt.own()));
        return wanted;
    }

    private List<Attempt> attemptsIn(String namespace) {
        attempts.values().removeIf(attempt -> System.nanoTime() - attempt.began() >= KEPT_FOR_RETRY.toNanos());
        return attempts.values().stream()
                .filter(attempt -> attempt.own().getMetadata().getNamespace().equals(namespace))
                .toList();
    }

    private @Nullable Provides providesOf(String app) {
        return apps.get(app).map(Stored::spec).map(spec -> spec.provides).orElse(null);
    }

    /** Adds what one pod needs. */
    private void want(Wanted wanted, String namespace, @Nullable Provides provides, Secret own) {
        Provides named = requireNonNullElse(provides, new Provides());
        wanted.secrets().put(own.getMetadata().getName(), TurnVolume.fill(own, objects.turn(), clock.instant()));
        Stream.concat(
                        supplies.pullSecrets().stream(),
                        Stream.ofNullable(named.secrets)
                                .flatMap(List::stream)
                                .flatMap(name -> supplies.secret(name).stream()))
                .forEach(source ->
                        wanted.secrets().put(source.getMetadata().getName(), objects.copy(source, namespace)));
        Stream.ofNullable(named.configMaps)
                .flatMap(List::stream)
                .flatMap(name -> supplies.configMap(name).stream())
                .forEach(source ->
                        wanted.configMaps().put(source.getMetadata().getName(), objects.copy(source, namespace)));
    }

    private static List<Managed.Known> surplus(Managed<?> kind, String namespace, Map<String, ?> wanted) {
        return kind.in(namespace).stream()
                .filter(known -> !wanted.containsKey(known.name()))
                .toList();
    }

    private Object lockOf(String namespace) {
        return locks[Math.floorMod(namespace.hashCode(), locks.length)];
    }
}
