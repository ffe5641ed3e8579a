package dev.podbroker.selkies.bundle;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The objects of one stage, as Selkies would apply them. Each render makes its own, so they may be changed.
 *
 * @param shared a session's first build, which all the user's apps share; else empty
 * @param own the objects of the session, the pool or the claim
 */
public record Rendered(String namespace, List<ObjectNode> shared, List<ObjectNode> own) {

    /** The Namespace comes first, so that they can be applied in this order. */
    public List<ObjectNode> all() {
        return Stream.concat(shared.stream(), own.stream())
                .sorted(Comparator.comparing(
                        object -> !object.path("kind").asString("").equals("Namespace")))
                .toList();
    }

    /** The value of the annotation {@code app.broker/last-applied-object-types}. */
    public String kinds() {
        return own.stream()
                .map(object -> object.path("kind").asString(""))
                .distinct()
                .sorted()
                .collect(Collectors.joining(","));
    }

    @Override
    public String toString() {
        return "Rendered[" + namespace + ": " + kinds() + "]";
    }
}
