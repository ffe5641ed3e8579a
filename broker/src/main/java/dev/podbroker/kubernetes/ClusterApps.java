package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.Snapshots;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.store.Json;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Stored;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Reads and edits apps with no cache, for commands that run with an admin's own rights. */
public final class ClusterApps {
    private final NonNamespaceOperation<GenericKubernetesResource, ?, Resource<GenericKubernetesResource>> objects;

    public ClusterApps(KubernetesClient client, String namespace) {
        this.objects = client.genericKubernetesResources(
                        ResourceDefinitionContext.fromResourceType(BrokerAppConfig.class))
                .inNamespace(namespace);
    }

    public Optional<Stored<AppSpec, AppStatus>> find(String name) {
        return live(name)
                .map(app -> Stored.read(app.getMetadata(), app.get("spec"), null, AppSpec.class, AppStatus.class));
    }

    /**
     * Replaces the fields that differ, and so keeps those that this release does not know.
     *
     * @throws StaleWriteException if the spec has been edited since it was seen
     */
    public void update(Stored<AppSpec, AppStatus> seen, AppSpec spec) {
        // The controller's writes of the status change the version too, and are no reason to give up.
        var unused = StaleWriteException.retry(() -> updateOnce(seen, spec), () -> {});
    }

    private GenericKubernetesResource updateOnce(Stored<AppSpec, AppStatus> seen, AppSpec spec) {
        GenericKubernetesResource app = live(seen.name())
                .filter(now -> now.getMetadata().getGeneration() == seen.generation()
                        && now.getMetadata().getUid().equals(seen.metadata().getUid()))
                .orElseThrow(() -> new StaleWriteException(seen.name()));
        List<String> changed = Snapshots.differences(requireNonNull(seen.spec()), spec);
        ObjectNode edited = ((ObjectNode) Json.tree(app.get("spec")))
                .remove(changed)
                .setAll(((ObjectNode) Json.tree(spec)).retain(changed));
        app.setAdditionalProperty("spec", Json.convert(edited, Map.class));
        return ApiErrors.call(seen.name(), () -> objects.resource(app).update());
    }

    private Optional<GenericKubernetesResource> live(String name) {
        return ApiErrors.call(
                name, () -> Optional.ofNullable(objects.withName(name).get()));
    }
}
