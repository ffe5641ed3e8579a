package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.crds.BrokerUser;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.store.Revisions;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Store;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.UsageRecords;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The broker's resources, in its own namespace. */
final class KubernetesStore implements Store {
    private final KubernetesClient client;
    private final String namespace;
    private final Shelf<AppSpec, AppStatus> apps;
    private final Shelf<SessionSpec, SessionStatus> sessions;
    private final Shelf<UserSpec, Void> users;
    private final Mirror<ConfigMap, ConfigMap> configMaps;
    private final UsageRecords usage;
    private final CompletableFuture<Void> ready;

    KubernetesStore(Api api, String namespace, CompletableFuture<Void> ready) {
        this.client = api.client();
        this.namespace = namespace;
        this.apps = new KubernetesShelf<>(api, namespace, BrokerAppConfig.class, AppSpec.class, AppStatus.class);
        this.sessions = new KubernetesShelf<>(
                api, namespace, BrokerAppUserConfig.class, SessionSpec.class, SessionStatus.class);
        this.users = new KubernetesShelf<>(api, namespace, BrokerUser.class, UserSpec.class, Void.class);
        // Months of usage are too large to hold in memory.
        this.configMaps = api.mirror(
                ConfigMap.class,
                client.configMaps().inNamespace(namespace).withoutLabel(ClusterUsage.LABEL),
                map -> map);
        this.usage = new ClusterUsage(api, namespace);
        this.ready = ready;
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
    public UsageRecords usage() {
        return usage;
    }

    @Override
    public Revisions revisions() {
        return new ClusterRevisions(client, namespace);
    }

    @Override
    public Optional<Map<String, String>> configMap(String name) {
        return wholeConfigMap(name).map(map -> requireNonNullElse(map.getData(), Map.of()));
    }

    @Override
    public void refreshConfigMap(String name) {
        ApiErrors.run(
                name,
                () -> configMaps.refresh(
                        namespace, name, () -> Api.listOne(client.configMaps().inNamespace(namespace), name)));
    }

    Optional<ConfigMap> wholeConfigMap(String name) {
        return configMaps.get(namespace, name);
    }

    @Override
    public Subscription watchConfigMaps(Consumer<String> changedName) {
        return configMaps.watch(key -> changedName.accept(key.name()));
    }

    @Override
    public boolean synced() {
        return ready.isDone();
    }
}
