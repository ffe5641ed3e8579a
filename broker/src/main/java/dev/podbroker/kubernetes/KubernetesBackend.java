package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.podbroker.identity.KeySource;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instances;
import dev.podbroker.session.TurnCredentials;
import dev.podbroker.session.Workloads;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.NodeSettings;
import dev.podbroker.store.Store;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The Kubernetes back end. Without the controller role it watches only what a gateway may. */
public final class KubernetesBackend implements Backend {
    private final Api api;
    private final String namespace;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final KubernetesStore store;
    private final PodInstances instances;
    private final KeysSecret keys;
    private final @Nullable PodWorkloads workloads;
    private Subscription keyKeeper = () -> {};

    /** Takes over the client, and closes it. */
    public KubernetesBackend(
            KubernetesClient client, SessionObjects objects, NodeSettings nodes, boolean controller, Clock clock) {
        this.api = new Api(client);
        this.namespace = objects.broker();
        this.store = new KubernetesStore(api, namespace, ready);
        this.instances = new PodInstances(api, namespace);
        this.keys = new KeysSecret(api, namespace);
        this.workloads = controller ? new PodWorkloads(api, objects, store, instances, keys, nodes, clock) : null;
    }

    public static KubernetesBackend connect(BrokerSettings settings, Clock clock) {
        return new KubernetesBackend(
                Clients.connect(),
                new SessionObjects(settings.namespace(), settings.pods(), new TurnCredentials(settings.turn())),
                settings.nodes(),
                settings.runs(BrokerSettings.Role.CONTROLLER),
                clock);
    }

    @Override
    public Store store() {
        return store;
    }

    @Override
    public Instances instances() {
        return instances;
    }

    @Override
    public Workloads workloads() {
        return requireNonNull(workloads, "only the controller starts and stops pods");
    }

    @Override
    public KeySource keys() {
        return keys;
    }

    @Override
    public Supplier<Map<String, String>> secret(String name) {
        return new GivenSecret(api, namespace, name);
    }

    @Override
    public void start() {
        if (workloads != null) {
            keyKeeper = keys.keep();
        }
        var unused = CompletableFuture.allOf(api.start(), keys.known()).thenRun(() -> ready.complete(null));
    }

    @Override
    public CompletableFuture<Void> ready() {
        return ready;
    }

    @Override
    public Subscription campaign(Supplier<Subscription> lead) {
        Leadership leadership = new Leadership(api, namespace, lead);
        var unused = ready.thenRunAsync(leadership::campaign, api.executor());
        return leadership;
    }

    @Override
    public void close() {
        keyKeeper.close();
        api.close();
    }
}
