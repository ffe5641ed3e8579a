package dev.podbroker.selkies.kustomize;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Small builds, written as YAML. */
final class Builds {
    private final List<Source> resources = new ArrayList<>();
    private final List<Source> merges = new ArrayList<>();
    private final List<Kustomization.Patch> patches = new ArrayList<>();
    private final List<ImageChange> images = new ArrayList<>();

    static JsonNode yaml(String text) {
        return YamlReader.read(Source.literal("test", text), new Budget())
                .get(0)
                .value();
    }

    /** An object as one line; {@code type} is such as {@code apps/v1 Deployment}. */
    static String object(String type, String name, String fields) {
        String[] parts = type.split(" ", -1);
        return "{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}".formatted(parts[0], parts[1], name, fields);
    }

    static Builds of(String... objects) {
        Builds build = new Builds();
        build.resources.add(Source.literal("resource", String.join("\n---\n", objects)));
        return build;
    }

    Builds merge(String... files) {
        Stream.of(files).forEach(text -> merges.add(Source.literal("patch" + merges.size(), text)));
        return this;
    }

    /** For the Widget named w. */
    Builds jsonPatch(String text) {
        return jsonPatch(new Target("a.test/v1", "Widget", "w"), text);
    }

    Builds jsonPatch(Target target, String text) {
        patches.add(new Kustomization.Patch(target, Source.literal("jsonpatch", text)));
        return this;
    }

    Builds image(ImageChange change) {
        images.add(change);
        return this;
    }

    /** In the namespace ns, with the prefix p-, the label l and the annotation a. */
    List<ObjectNode> all(Budget budget) {
        return new Kustomization(
                        resources, List.of(), merges, "ns", "p-", Map.of("l", "v"), Map.of("a", "w"), patches, images)
                .build(budget).stream().map(Kustomization.Built::object).toList();
    }

    List<ObjectNode> all() {
        return all(new Budget());
    }

    /** A part of the first object. */
    JsonNode at(String pointer) {
        return all().get(0).at(pointer);
    }
}
