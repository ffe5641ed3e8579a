package dev.podbroker.selkies.migrate;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.AccessRule;
import dev.podbroker.catalog.App;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.crds.BrokerUser;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.store.Stored;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Listable;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an {@link Inventory}. Any failure ends the reading, so that a part is never taken for the whole. */
record InventoryReader(KubernetesClient client, String namespace) {
    private static final long PAGE = 250;
    private static final String OLD_BROKER_CONTAINER = "reservation-broker";

    Inventory read() {
        boolean installed = hasCrd(BrokerUser.class);
        Map<String, Map<String, String>> configMaps = new HashMap<>();
        all(client.configMaps().inNamespace(namespace))
                .forEach(map ->
                        configMaps.put(map.getMetadata().getName(), requireNonNullElse(map.getData(), Map.of())));
        SelkiesSettings settings = SelkiesSettings.from(configMaps.getOrDefault(MigrationPlanner.SETTINGS, Map.of()));
        Map<String, App> apps = new TreeMap<>();
        for (Stored<AppSpec, AppStatus> app :
                stored(BrokerAppConfig.class, namespace, AppSpec.class, AppStatus.class)) {
            apps.put(
                    app.name(),
                    new App(
                            app,
                            configMaps.get(AccessRule.listName(requireNonNullElse(app.spec(), new AppSpec()))),
                            settings::allowsRepository));
        }
        return new Inventory(
                namespace,
                apps,
                configMaps,
                stored(BrokerAppUserConfig.class, null, SessionSpec.class, SessionStatus.class),
                installed ? stored(BrokerUser.class, namespace, UserSpec.class, Void.class) : List.of(),
                living(all(client.namespaces()).stream()),
                workloads(),
                living(all(client.persistentVolumeClaims().inAnyNamespace()).stream()),
                installed,
                oldBroker().orElse(null));
    }

    private List<ObjectMeta> workloads() {
        return living(Stream.concat(
                all(client.apps().statefulSets().inAnyNamespace().withLabel(Inventory.MANAGED_BY, "pod-broker"))
                        .stream()
                        .filter(set -> !Objects.equals(set.getSpec().getReplicas(), 0)),
                all(client.pods().inAnyNamespace().withLabel(Inventory.MANAGED_BY, "reservation-broker")).stream()));
    }

    private Optional<String> oldBroker() {
        return all(client.pods().inNamespace(namespace)).stream()
                .filter(pod -> pod.getSpec().getContainers().stream()
                        .anyMatch(container -> OLD_BROKER_CONTAINER.equals(container.getName())))
                .map(pod -> pod.getMetadata().getName())
                .findFirst();
    }

    private boolean hasCrd(Class<? extends HasMetadata> kind) {
        return client.apiextensions()
                        .v1()
                        .customResourceDefinitions()
                        .withName(HasMetadata.getFullResourceName(kind))
                        .get()
                != null;
    }

    /** Untyped at first, so that one malformed object spoils no other. A null namespace means all. */
    private <P, S> List<Stored<P, S>> stored(
            Class<? extends HasMetadata> kind, @Nullable String in, Class<P> spec, Class<S> status) {
        var objects = client.genericKubernetesResources(ResourceDefinitionContext.fromResourceType(kind));
        return all(in == null ? objects.inAnyNamespace() : objects.inNamespace(in)).stream()
                .map(object -> Stored.read(
                        object.getMetadata(),
                        object.getAdditionalProperties().get("spec"),
                        object.getAdditionalProperties().get("status"),
                        spec,
                        status))
                .toList();
    }

    private static List<ObjectMeta> living(Stream<? extends HasMetadata> objects) {
        return objects.map(HasMetadata::getMetadata)
                .filter(metadata -> metadata.getDeletionTimestamp() == null)
                .toList();
    }

    private static <T extends HasMetadata> List<T> all(Listable<? extends KubernetesResourceList<T>> objects) {
        List<T> items = new ArrayList<>();
        String next = null;
        do {
            KubernetesResourceList<T> page = objects.list(
                    new ListOptionsBuilder().withLimit(PAGE).withContinue(next).build());
            items.addAll(page.getItems());
            next = page.getMetadata().getContinue();
        } while (next != null && !next.isEmpty());
        return items;
    }
}
