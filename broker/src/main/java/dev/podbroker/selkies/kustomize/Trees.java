package dev.podbroker.selkies.kustomize;

import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Paths such as {@code spec/volumes/configMap} into JSON trees. */
final class Trees {

    private Trees() {}

    /** The string at a path without lists, or the empty string. */
    static String text(JsonNode root, String path) {
        JsonNode value = root.at("/" + path);
        return value.isString() ? value.asString() : "";
    }

    /** The maps that exist at a path. A list on the way stands for each of its items. */
    static List<ObjectNode> maps(JsonNode root, String path) {
        Stream<JsonNode> found = Stream.of(root);
        for (String step : path.split("/", -1)) {
            found = found.map(node -> node.path(step))
                    .flatMap(node -> node.isArray() ? node.valueStream() : Stream.of(node));
        }
        return found.filter(JsonNode::isObject).map(ObjectNode.class::cast).toList();
    }

    /** The map at a path without lists, which is made if it is absent or null. */
    static ObjectNode make(ObjectNode root, String path, Position where) {
        ObjectNode map = root;
        for (String step : path.split("/", -1)) {
            if (map.get(step) instanceof ObjectNode inner) {
                map = inner;
            } else if (map.hasNonNull(step)) {
                throw where.fault(step + " must be a map, in " + path.replace('/', '.'));
            } else {
                map = map.putObject(step);
            }
        }
        return map;
    }
}
