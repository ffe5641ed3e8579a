package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.podbroker.banner.Billboard;
import dev.podbroker.editor.AppSources;
import dev.podbroker.homes.HomeStock;
import dev.podbroker.identity.KeySource;
import dev.podbroker.logs.LogSource;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Exposure;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Notices;
import dev.podbroker.session.RestartTurns;
import dev.podbroker.session.Session;
import dev.podbroker.session.TurnCredentials;
import dev.podbroker.session.Workloads;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.LeaseSettings;
import dev.podbroker.settings.NodeSettings;
import dev.podbroker.settings.RouteSettings;
import dev.podbroker.store.Store;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The Kubernetes back end. Without the controller role it watches only what a gateway may. */
public final class KubernetesBackend implements Backend {
    private final Api api;
    private final String namespace;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final KubernetesStore store;
    private final KeysSecret keys;
    private final Extension.Toolkit toolkit;
    private final PodLogs logs;
    private Instances instances;
    private @Nullable Workloads workloads;
    private @Nullable Extension extension;
    private Exposure exposure = Exposure.NONE;
    private LeaseSettings lease = LeaseSettings.DEFAULTS;
    private Tenure tenure = new Tenure();
    private Subscription keyKeeper = () -> {};
    private CompletableFuture<Void> awaited = CompletableFuture.completedFuture(null);

    /** Takes over the client, and closes it. */
    public KubernetesBackend(
            KubernetesClient client, SessionObjects objects, NodeSettings nodes, boolean controller, Clock clock) {
        this(client, objects, nodes, controller, null, clock);
    }

    private KubernetesBackend(
            KubernetesClient client,
            SessionObjects objects,
            NodeSettings nodes,
            boolean controller,
            @Nullable String keysSecret,
            Clock clock) {
        this.api = new Api(client);
        this.namespace = objects.broker();
        this.store = new KubernetesStore(api, namespace, ready);
        PodInstances pods = new PodInstances(api, namespace);
        this.instances = pods;
        this.keys = new KeysSecret(api, namespace, keysSecret);
        PodWorkloads own = controller ? new PodWorkloads(api, objects, store, pods, keys, nodes, clock) : null;
        this.workloads = own;
        this.logs = new PodLogs(client, namespace, this::extension, keys);
        this.toolkit = new Extension.Toolkit(api, objects, store, keys, own == null ? null : own.supplies());
    }

    public static KubernetesBackend connect(BrokerSettings settings, Clock clock) {
        Tenure tenure = new Tenure();
        return new KubernetesBackend(
                        Clients.connect(Clients.findCluster(), tenure),
                        new SessionObjects(settings.namespace(), settings.pods(), new TurnCredentials(settings.turn())),
                        settings.nodes(),
                        settings.runs(BrokerSettings.Role.CONTROLLER),
                        settings.keysSecret(),
                        clock)
                .exposing(settings.routes(), ClusterExposure.REVIEW)
                .leasing(settings.lease(), tenure);
    }

    private KubernetesBackend leasing(LeaseSettings settings, Tenure ofClient) {
        lease = settings;
        tenure = ofClient;
        return this;
    }

    KubernetesBackend exposing(RouteSettings routes, Duration review) {
        exposure = new ClusterExposure(api.client(), namespace, store.apps(), routes, review);
        return this;
    }

    /** Adds another way of running apps. Call this once, before the back end is handed to anyone. */
    public KubernetesBackend with(Function<Extension.Toolkit, Extension> make) {
        Extension added = make.apply(toolkit);
        extension = added;
        instances = added.beside(instances);
        workloads = workloads == null ? null : added.beside(workloads);
        return this;
    }

    /** Holds readiness back until this is complete too. Call it before the back end starts. */
    public void awaitAlso(CompletionStage<Void> stage) {
        awaited = CompletableFuture.allOf(awaited, stage.toCompletableFuture());
    }

    public Optional<Extension> extension() {
        return Optional.ofNullable(extension);
    }

    /** For a process that runs the controller. */
    public LogSource logs() {
        return logs;
    }

    /** For a process that runs the controller. */
    public HomeStock homeStock() {
        return new ClaimStock(
                api,
                namespace,
                claim -> extension().flatMap(other -> other.sessionOfHome(claim)),
                ClaimStock.USUAL_PAGE);
    }

    @Override
    public void keepLog(Session session, Instance instance) {
        logs.save(session, instance);
    }

    @Override
    public List<String> secretsOf(Instance instance) {
        return logs.secretsOf(instance);
    }

    public ClusterCerts certs() {
        return new ClusterCerts(api, namespace);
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
    public Exposure exposure() {
        return exposure;
    }

    @Override
    public AppSources sources() {
        return new ClusterSources(api.client(), namespace);
    }

    @Override
    public Billboard billboard() {
        return new ClusterBillboard(api.client(), namespace, store);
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
    public Notices notices(Clock clock) {
        return new ClusterEvents(api.client(), namespace, clock);
    }

    @Override
    public RestartTurns restartTurns(RestartTurns.Replica replica, Clock clock) {
        return new RestartLease(api.client(), namespace, replica, clock);
    }

    @Override
    public List<String> pullSecrets() {
        return requireNonNull(toolkit.supplies(), "only the controller reads pull secrets").pullSecrets().stream()
                .map(secret -> secret.getData().getOrDefault(".dockerconfigjson", ""))
                .map(config -> new String(Base64.getDecoder().decode(config), StandardCharsets.UTF_8))
                .toList();
    }

    @Override
    public void start() {
        if (workloads != null) {
            keyKeeper = keys.keep();
        }
        var unused = CompletableFuture.allOf(api.start(), keys.known(), awaited).thenRun(() -> ready.complete(null));
    }

    @Override
    public CompletableFuture<Void> ready() {
        return ready;
    }

    @Override
    public Subscription campaign(Supplier<Subscription> lead) {
        Leadership leadership = new Leadership(api.client(), namespace, lease, tenure, lead);
        var unused = ready.thenRun(leadership::campaign);
        return leadership;
    }

    @Override
    public void close() {
        keyKeeper.close();
        api.close();
    }
}
