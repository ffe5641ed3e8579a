package dev.podbroker.selkies.kustomize;

import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One object of a build, or a merge patch for one. It remembers what it was first called. */
final class Resource {
    private final Position position;
    private final String originalName;
    private final String originalNamespace;
    private ObjectNode body;

    private Resource(ObjectNode body, Position position) {
        this.body = body;
        this.position = position;
        this.originalName = name();
        this.originalNamespace = namespace().isEmpty() ? "default" : namespace();
    }

    /** The objects in a file, with those of a List in its place. */
    static List<Resource> read(Source source, Budget budget) {
        return YamlReader.readLines(source, budget).stream()
                .flatMap(document -> of(document.value(), document.position()))
                .toList();
    }

    static Stream<Resource> of(JsonNode value, Position position) {
        if (!(value instanceof ObjectNode object)) {
            throw position.fault("a document must be a Kubernetes object");
        }
        if (object.isEmpty()) {
            return Stream.empty();
        }
        if (Trees.text(object, "kind").endsWith("List") && (object.has("items") || !object.has("metadata"))) {
            return object.path("items").valueStream().flatMap(item -> of(item, position));
        }
        for (String field : List.of("apiVersion", "kind", "metadata/name")) {
            if (Trees.text(object, field).isEmpty()) {
                throw position.fault("the object needs a string as its " + field.replace('/', '.'));
            }
        }
        return Stream.of(new Resource(object, position));
    }

    ObjectNode body() {
        return body;
    }

    void replace(ObjectNode changed) {
        body = changed;
    }

    Position position() {
        return position;
    }

    String apiVersion() {
        return Trees.text(body, "apiVersion");
    }

    String kind() {
        return Trees.text(body, "kind");
    }

    String name() {
        return Trees.text(body, "metadata/name");
    }

    String namespace() {
        return Trees.text(body, "metadata/namespace");
    }

    String originalName() {
        return originalName;
    }

    String originalNamespace() {
        return originalNamespace;
    }

    Target identity() {
        return new Target(apiVersion(), kind(), originalName);
    }

    /** The kind, if Kubernetes itself defines it; else the empty string, since a custom kind may borrow any name. */
    String builtInKind() {
        return Kinds.isBuiltIn(apiVersion()) ? kind() : "";
    }
}
