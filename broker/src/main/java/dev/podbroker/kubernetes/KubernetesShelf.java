package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Preconditions;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One kind of our resources. They are read untyped, so that one of an older shape cannot stop the informer. */
final class KubernetesShelf<P, S> implements Shelf<P, S> {
    private final KubernetesClient client;
    private final Class<? extends CustomResource<P, S>> kind;
    private final Class<P> specType;
    private final Class<S> statusType;
    private final String namespace;
    private final NonNamespaceOperation<
                    GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            objects;
    private final Mirror<GenericKubernetesResource, Stored<P, S>> mirror;

    KubernetesShelf(
            Api api,
            String namespace,
            Class<? extends CustomResource<P, S>> kind,
            Class<P> specType,
            Class<S> statusType) {
        this.client = api.client();
        this.kind = kind;
        this.specType = specType;
        this.statusType = statusType;
        this.namespace = namespace;
        this.objects = api.client()
                .genericKubernetesResources(ResourceDefinitionContext.fromResourceType(kind))
                .inNamespace(namespace);
        this.mirror = api.mirror(GenericKubernetesResource.class, objects, this::read);
    }

    @Override
    public Optional<Stored<P, S>> get(String name) {
        return mirror.get(namespace, name);
    }

    @Override
    public Collection<Stored<P, S>> list() {
        return mirror.all();
    }

    @Override
    public Subscription watch(Consumer<String> changedName) {
        return mirror.watch(key -> changedName.accept(key.name()));
    }

    @Override
    public Optional<Stored<P, S>> fetch(String name) {
        return ApiErrors.call(name, () -> Optional.ofNullable(mirror.refresh(namespace, name, () -> live(name))))
                .map(live -> get(name).orElseGet(() -> read(live)));
    }

    @Override
    public Stored<P, S> create(String name, P spec) {
        ObjectMeta metadata = Names.metadata(namespace, namespace, name);
        return write(
                name, () -> objects.resource(object(metadata, "spec", spec)).create());
    }

    /** Sends only what the edit changed, so that fields which this release does not know are kept. */
    @Override
    public Stored<P, S> updateSpec(Stored<P, S> seen, Consumer<P> edit) {
        P spec = Json.convert(requireNonNullElse(seen.spec(), Map.of()), specType);
        edit.accept(spec);
        ObjectNode patch = conditionalPatch(seen);
        patch.set("spec", difference(Json.tree(seen.spec()), Json.tree(spec)));
        return patch(seen, patch);
    }

    @Override
    public Stored<P, S> updateStatus(Stored<P, S> seen, S status) {
        ObjectMeta metadata = new ObjectMeta();
        metadata.setName(seen.name());
        metadata.setResourceVersion(seen.metadata().getResourceVersion());
        return write(
                seen.name(),
                () -> objects.resource(object(metadata, "status", status)).updateStatus());
    }

    @Override
    public Stored<P, S> annotate(Stored<P, S> seen, String key, String value) {
        ObjectNode patch = conditionalPatch(seen);
        patch.withObjectProperty("metadata").putObject("annotations").put(key, value);
        return patch(seen, patch);
    }

    @Override
    public void delete(Stored<P, S> seen) {
        Preconditions unchanged = new Preconditions(
                seen.metadata().getResourceVersion(), seen.metadata().getUid());
        ApiErrors.run(seen.name(), () -> Deletes.send(client, Deletes.path(kind, namespace, seen.name()), unchanged));
        mirror.observeDeletion(
                new Mirror.Key(namespace, seen.name()), seen.metadata().getUid());
    }

    private @Nullable GenericKubernetesResource live(String name) {
        return kind.equals(BrokerAppConfig.class)
                ? Api.listOne(objects, name)
                : objects.withName(name).get();
    }

    private Stored<P, S> patch(Stored<P, S> seen, ObjectNode patch) {
        // Given an object, fabric8 patches without reading it first.
        Resource<GenericKubernetesResource> resource = objects.resource(object(seen.metadata(), "spec", Map.of()));
        return write(seen.name(), () -> resource.patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString()));
    }

    private Stored<P, S> write(String name, Supplier<GenericKubernetesResource> call) {
        GenericKubernetesResource written = ApiErrors.call(name, call);
        mirror.observe(written);
        return read(written);
    }

    private Stored<P, S> read(GenericKubernetesResource object) {
        Map<String, Object> fields = object.getAdditionalProperties();
        return Stored.read(object.getMetadata(), fields.get("spec"), fields.get("status"), specType, statusType);
    }

    private GenericKubernetesResource object(ObjectMeta metadata, String field, Object value) {
        GenericKubernetesResource object = new GenericKubernetesResource();
        object.setApiVersion(HasMetadata.getApiVersion(kind));
        object.setKind(HasMetadata.getKind(kind));
        object.setMetadata(metadata);
        object.setAdditionalProperty(field, Json.convert(value, Map.class));
        return object;
    }

    private static ObjectNode conditionalPatch(Stored<?, ?> seen) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("resourceVersion", seen.metadata().getResourceVersion());
        return patch;
    }

    /** The JSON merge patch that leads from one value to the other. */
    private static JsonNode difference(JsonNode before, JsonNode after) {
        if (!before.isObject() || !after.isObject()) {
            return after;
        }
        ObjectNode patch = Json.object();
        before.propertyNames().stream().filter(field -> !after.has(field)).forEach(patch::putNull);
        after.forEachEntry((field, value) -> {
            if (!value.equals(before.get(field))) {
                patch.set(field, difference(before.path(field), value));
            }
        });
        return patch;
    }
}
