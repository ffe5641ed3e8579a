package dev.podbroker.kubernetes;

import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Subscription;
import dev.podbroker.work.WorkQueue;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Preconditions;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Keeps the node helpers of one kind equal to a wanted set, for one term of leadership. */
final class HelperSet<T extends HasMetadata> implements Subscription {
    /** The API server fills in defaults, so an object cannot be compared with what was sent. */
    private static final String DIGEST = "app.broker/digest";
    /** Each object is at least one pod, and a pre-puller is one on every node of its tier. */
    private static final int MOST = 500;

    private final KubernetesClient client;
    private final Class<T> type;
    private final String broker;
    private final Mirror<T, T> mirror;
    private final WorkQueue queue;
    private volatile Map<String, String> refusals = Map.of();

    /** The objects that should exist, and how long that holds unless something changes. */
    record Wanted<T>(List<T> objects, Optional<Duration> validFor) {}

    /** Its cache is its own, so sessions are served even while the right to these objects is missing. */
    HelperSet(Api api, Class<T> type, String broker, String kind, Supplier<Wanted<T>> wanted) {
        this.client = api.client();
        this.type = type;
        this.broker = broker;
        Map<String, String> labels = Map.of(Names.BROKER_LABEL, broker, NodeHelpers.KIND_LABEL, kind);
        this.mirror = new Mirror<>(
                type, client.resources(type).inNamespace(broker).withLabels(labels), api.executor(), same -> same);
        this.queue = new WorkQueue(kind, 1, all -> mirror.synced().isDone() ? settle(wanted.get()) : Optional.empty());
    }

    void start() {
        mirror.watch(key -> review());
        var unused = mirror.synced().thenRun(this::review);
        mirror.start();
    }

    void review() {
        queue.add(HasMetadata.getPlural(type));
    }

    /** What the API server said against each object that it last refused, by the object's name. */
    Map<String, String> refusals() {
        return refusals;
    }

    /** Leaves the objects as they are, for the next leader. */
    @Override
    public void close() {
        queue.close();
        mirror.close();
    }

    /** An object that is refused holds up no other. */
    private Optional<Duration> settle(Wanted<T> wanted) {
        Map<String, T> byName = new LinkedHashMap<>();
        List<String> faults = new ArrayList<>();
        Map<String, String> refused = new LinkedHashMap<>();
        wanted.objects().forEach(object -> byName.putIfAbsent(nameOf(object), object));
        if (byName.size() > MOST) {
            faults.add(byName.size() + " are wanted, and only the first " + MOST + " are kept");
            byName.keySet().stream().skip(MOST).toList().forEach(byName::remove);
        }
        mirror.all().stream()
                .filter(live -> !byName.containsKey(nameOf(live)))
                .forEach(live -> attempt(live, this::delete, refused));
        byName.values().forEach(object -> attempt(object, this::apply, refused));
        refusals = refused;
        refused.forEach((name, why) -> faults.add(name + ": " + why));
        if (!faults.isEmpty()) {
            throw new StoreException(String.join("; ", faults), null);
        }
        return wanted.validFor();
    }

    private void attempt(T object, Consumer<T> write, Map<String, String> refused) {
        try {
            write.accept(object);
        } catch (KubernetesClientException e) {
            if (e.getStatus() == null) {
                throw new StoreException("The Kubernetes API failed: " + ApiErrors.describe(e), e);
            }
            refused.put(nameOf(object), ApiErrors.describe(e));
        }
    }

    private void apply(T wanted) {
        String digest = Json.digest(wanted);
        T live = mirror.get(broker, nameOf(wanted)).orElse(null);
        if (live == null) {
            wanted.getMetadata().getAnnotations().put(DIGEST, digest);
            mirror.observe(client.resource(wanted).create());
        } else if (!digest.equals(Names.annotation(live, DIGEST)) || wasScaled(live, wanted)) {
            wanted.setMetadata(
                    live.getMetadata().edit().addToAnnotations(DIGEST, digest).build());
            ApiErrors.unlessStale(() -> mirror.observe(client.resource(wanted).update()));
        }
    }

    private void delete(T live) {
        String uid = live.getMetadata().getUid();
        String path = Deletes.path(type, broker, nameOf(live));
        ApiErrors.unlessStale(() -> Deletes.send(client, path, new Preconditions(null, uid)));
        mirror.observeDeletion(Mirror.Key.of(live), uid);
    }

    private static boolean wasScaled(HasMetadata live, HasMetadata wanted) {
        return live instanceof Deployment is
                && wanted instanceof Deployment should
                && !should.getSpec().getReplicas().equals(is.getSpec().getReplicas());
    }

    private static String nameOf(HasMetadata object) {
        return object.getMetadata().getName();
    }
}
