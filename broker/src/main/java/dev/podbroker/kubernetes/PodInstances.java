package dev.podbroker.kubernetes;

import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.SessionKey;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pods of this broker's sessions and pools, in every namespace. */
final class PodInstances implements Instances {
    /** A pod, with the resourceVersion that a write to it must carry. */
    record Seen(Instance instance, String version) {}

    private final KubernetesClient client;
    private final String broker;
    private final Mirror<Pod, Seen> pods;
    private final PooledPods pooled = new PooledPods();
    private final Watchers<String> sessionWatchers = new Watchers<>();
    private final Watchers<String> namespaceWatchers = new Watchers<>();

    PodInstances(Api api, String broker) {
        this.client = api.client();
        this.broker = broker;
        this.pods = api.mirror(
                Pod.class, client.pods().inAnyNamespace().withLabel(Names.BROKER_LABEL, broker), PodInstances::seen);
        pods.watch(this::announce);
    }

    @Override
    public Optional<Instance> find(String sessionId) {
        List<Instance> claimed = pooled.claimedBy(sessionId);
        return claimed.isEmpty() ? cold(sessionId) : Optional.of(claimed.get(0));
    }

    @Override
    public Collection<Instance> all() {
        return pods.all().stream()
                .map(Seen::instance)
                .filter(instance -> !instance.isSpare())
                .toList();
    }

    @Override
    public Subscription watch(Consumer<String> changedSessionId) {
        return sessionWatchers.add(changedSessionId);
    }

    @Override
    public boolean synced() {
        return pods.synced().isDone();
    }

    /** The pods that a session has besides the one that counts. Only a late write of a former leader makes any. */
    List<Instance> surplus(String sessionId) {
        return Stream.concat(pooled.claimedBy(sessionId).stream(), cold(sessionId).stream())
                .skip(1)
                .toList();
    }

    PooledPods pooled() {
        return pooled;
    }

    Subscription watchNamespaces(Consumer<String> changedNamespace) {
        return namespaceWatchers.add(changedNamespace);
    }

    /** Spares included. */
    List<Instance> in(String namespace) {
        return pods.in(namespace).stream().map(Seen::instance).toList();
    }

    Set<String> namespaces() {
        return pods.namespaces();
    }

    void observe(Pod pod) {
        pods.observe(pod);
    }

    /** Reads a pod past the cache. Another's pod of that name stays out of it, as no watch would remove it. */
    Optional<Instance> refresh(String namespace, String name) {
        pods.refresh(namespace, name, () -> live(namespace, name));
        announce(new Mirror.Key(namespace, name)); // The watch may have brought it first, and not yet told of it.
        return pods.get(namespace, name).map(Seen::instance);
    }

    /** Reads a pod past the cache, and tells nobody. */
    Optional<Instance> fetch(String namespace, String name) {
        return Optional.ofNullable(live(namespace, name)).map(PodReader::read);
    }

    /** Reads a session's pods past the cache, and announces only what has changed. */
    void refresh(SessionKey key) {
        String id = key.id();
        String pool = Names.pool(key.app());
        Stream<String> claimed = client
                .pods()
                .inNamespace(pool)
                .withLabels(Map.of(Names.BROKER_LABEL, broker, Names.SESSION_LABEL, id))
                .list()
                .getItems()
                .stream()
                .map(pod -> pod.getMetadata().getName());
        Stream.concat(claimed, pooled.claimedBy(id).stream().map(Instance::name))
                .distinct()
                .forEach(name -> pods.refresh(pool, name, () -> live(pool, name)));
        String own = Names.namespaceOfSession(id);
        pods.refresh(own, id, () -> live(own, id));
    }

    /** Reads a namespace's pods past the cache. */
    List<Instance> fetchIn(String namespace) {
        return client.pods().inNamespace(namespace).withLabel(Names.BROKER_LABEL, broker).list().getItems().stream()
                .flatMap(pod -> Stream.ofNullable(PodReader.read(pod)))
                .toList();
    }

    private @Nullable Pod live(String namespace, String name) {
        Pod pod = client.pods().inNamespace(namespace).withName(name).get();
        return pod != null && broker.equals(Names.label(pod, Names.BROKER_LABEL)) ? pod : null;
    }

    private Optional<Instance> cold(String sessionId) {
        return pods.get(Names.namespaceOfSession(sessionId), sessionId).map(Seen::instance);
    }

    private void announce(Mirror.Key key) {
        if (Names.appOfPool(key.namespace()).isPresent()) {
            pooled.update(key, () -> pods.get(key.namespace(), key.name())).forEach(sessionWatchers::announce);
        } else {
            sessionWatchers.announce(key.name());
        }
        namespaceWatchers.announce(key.namespace());
    }

    private static @Nullable Seen seen(Pod pod) {
        Instance instance = PodReader.read(pod);
        return instance == null ? null : new Seen(instance, pod.getMetadata().getResourceVersion());
    }
}
