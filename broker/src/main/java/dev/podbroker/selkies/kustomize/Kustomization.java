package dev.podbroker.selkies.kustomize;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * One build: its files, and what is done to every object in them.
 *
 * @param given objects that join the build without a file, after the others
 */
public record Kustomization(
        List<Source> resources,
        List<ObjectNode> given,
        List<Source> mergePatches,
        String namespace,
        String prefix,
        Map<String, String> labels,
        Map<String, String> annotations,
        List<Patch> jsonPatches,
        List<ImageChange> images) {

    /** Each is a request to the API server at every launch. The largest known bundle makes about 20. */
    private static final int MOST_OBJECTS = 200;

    /** A file of RFC 6902 operations, and the object that they are for. */
    public record Patch(Target target, Source source) {}

    /** An object as it comes out, and what it was when it went in. */
    public record Built(Target origin, ObjectNode object) {}

    /**
     * Runs the steps in kustomize's order.
     *
     * @throws BuildException at the first fault
     */
    public List<Built> build(Budget budget) {
        Map<Target, Resource> objects = read(budget);
        MergePatches.apply(mergePatches, objects, budget);
        for (Resource resource : objects.values()) {
            Marks.namespace(resource, namespace);
            Marks.prefix(resource, prefix);
            Marks.labels(resource, labels);
            Marks.annotations(resource, annotations);
        }
        for (Patch patch : jsonPatches) {
            Resource target = objects.get(patch.target());
            if (target == null) {
                throw patch.source().whole().fault("the patch has no target: the build holds no " + patch.target());
            }
            JsonPatches.apply(patch.source(), target, budget);
        }
        References references = new References(objects.values());
        for (Resource resource : objects.values()) {
            budget.checkTime(resource.position());
            images.forEach(image -> image.applyTo(resource.body()));
            references.rewrite(resource);
        }
        return objects.entrySet().stream()
                .map(entry -> new Built(entry.getKey(), entry.getValue().body()))
                .toList();
    }

    private Map<Target, Resource> read(Budget budget) {
        Map<Target, Resource> objects = new LinkedHashMap<>();
        Stream.concat(
                        resources.stream().flatMap(source -> Resource.read(source, budget).stream()),
                        given.stream()
                                .flatMap(object -> Resource.of(
                                        object.deepCopy(),
                                        new Position("the broker's " + Trees.text(object, "kind"), 0))))
                .forEach(resource -> {
                    Resource twin = objects.putIfAbsent(resource.identity(), resource);
                    if (twin != null) {
                        throw twin.position().fault(resource.identity() + " is also given by " + resource.position());
                    }
                    if (objects.size() > MOST_OBJECTS) {
                        throw resource.position().fault("the build holds more than " + MOST_OBJECTS + " objects");
                    }
                });
        return objects;
    }
}
