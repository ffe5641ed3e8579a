package dev.podbroker.install;

import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** An object of a known kind, as it is wanted or as it was found. */
record Item(Kind kind, GenericKubernetesResource object) {
    /** With no content yet. */
    static Item named(Kind kind, @Nullable String namespace, String name) {
        GenericKubernetesResource object = new GenericKubernetesResource();
        object.setApiVersion(kind.apiVersion());
        object.setKind(kind.name());
        object.setMetadata(
                new ObjectMetaBuilder().withNamespace(namespace).withName(name).build());
        return new Item(kind, object);
    }

    static Item of(Kind kind, Object content) {
        return new Item(kind, Json.convert(content, GenericKubernetesResource.class));
    }

    String name() {
        return object.getMetadata().getName();
    }

    /** The value at a JSON pointer, such as {@code /spec/group}. */
    JsonNode at(String pointer) {
        return Json.tree(object.getAdditionalProperties()).at(pointer);
    }

    /** A condition of the status, or the missing node. */
    JsonNode condition(String type) {
        return at("/status/conditions")
                .valueStream()
                .filter(condition -> type.equals(condition.path("type").asString("")))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Empty once the condition holds, and else what it says. */
    Optional<String> whyNot(String type) {
        JsonNode condition = condition(type);
        return "True".equals(condition.path("status").asString(""))
                ? Optional.empty()
                : Optional.of(condition.path("message").asString("it is not " + type));
    }

    /** Names it for people, and tells it from every other object. */
    String title() {
        String place = kind.namespaced() ? object.getMetadata().getNamespace() + "/" : "";
        return "the " + (kind.equals(Kind.CRD) ? "CRD" : kind.name()) + " " + place + name();
    }
}
