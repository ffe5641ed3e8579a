package dev.podbroker.selkies.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Preconditions;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and writes objects of any kind, as JSON and past every cache. */
final class AnyObjects {
    private final KubernetesClient client;

    AnyObjects(KubernetesClient client) {
        this.client = client;
    }

    Optional<ObjectNode> get(Ref ref) {
        return read(ref.path());
    }

    /** Those of the kind and namespace that carry a session's label. */
    List<ObjectNode> ofSession(Ref kind, String sessionId) {
        String selector = URLEncoder.encode(Names.SESSION_LABEL + "=" + sessionId, UTF_8);
        return read(kind.collectionPath() + "?labelSelector=" + selector).stream()
                .flatMap(list -> list.path("items").valueStream())
                .map(item ->
                        ((ObjectNode) item).put("apiVersion", kind.apiVersion()).put("kind", kind.kind()))
                .toList();
    }

    /** By server-side apply. Without {@code force}, a field that another manager has set otherwise is a conflict. */
    void apply(Placed placed, String manager, boolean force) {
        PatchContext context = PatchContext.of(PatchType.SERVER_SIDE_APPLY);
        context.setFieldManager(manager);
        context.setForce(force);
        patch(placed.ref(), context, placed.object());
    }

    /** By merge patch, unless the object has changed since it was read. */
    void amend(Ref ref, JsonNode seen, ObjectNode changes) {
        Marks.child(changes, "metadata").put("resourceVersion", Marks.meta(seen, "resourceVersion"));
        patch(ref, PatchContext.of(PatchType.JSON_MERGE), changes);
    }

    /** Deletes this very object and what it owns, and never a successor. */
    void delete(Ref ref, JsonNode seen) {
        DeleteOptions options = new DeleteOptions();
        options.setPreconditions(new Preconditions(null, Marks.meta(seen, "uid")));
        options.setPropagationPolicy("Background");
        ApiErrors.unlessStale(() -> client.raw(ref.path(), "DELETE", options));
    }

    private Optional<ObjectNode> read(String path) {
        return Optional.ofNullable(client.raw(path)).map(text -> Json.parse(text, ObjectNode.class));
    }

    private void patch(Ref ref, PatchContext context, ObjectNode body) {
        ResourceDefinitionContext kind = new ResourceDefinitionContext.Builder()
                .withGroup(ref.group())
                .withVersion(ref.apiVersion().substring(ref.apiVersion().indexOf('/') + 1))
                .withKind(ref.kind())
                .withPlural(ref.plural())
                .withNamespaced(ref.namespace() != null)
                .build();
        // Given an object, fabric8 patches without reading it first.
        GenericKubernetesResource target = new GenericKubernetesResource();
        target.setApiVersion(ref.apiVersion());
        target.setKind(ref.kind());
        target.setMetadata(new ObjectMeta());
        target.getMetadata().setNamespace(ref.namespace());
        target.getMetadata().setName(ref.name());
        client.genericKubernetesResources(kind).resource(target).patch(context, body.toString());
    }
}
