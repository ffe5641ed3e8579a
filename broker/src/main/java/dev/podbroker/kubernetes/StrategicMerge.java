package dev.podbroker.kubernetes;

import dev.podbroker.store.Json;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lays a template over a pod. Maps merge and null removes a key. Lists merge by Kubernetes' keys; tolerations add up, so
 * that a template cannot lose the tier's by accident; other lists are replaced.
 */
final class StrategicMerge {
    private static final Map<String, String> LIST_KEYS = Map.of(
            "containers", "name",
            "initContainers", "name",
            "env", "name",
            "volumes", "name",
            "imagePullSecrets", "name",
            "volumeMounts", "mountPath",
            "ports", "containerPort");

    /** Each of these holds one of several alternatives, which would clash if they were merged. */
    private static final Set<String> REPLACED_WHOLE = Set.of("env", "volumes", "readinessProbe");

    private StrategicMerge() {}

    static JsonNode merge(JsonNode base, JsonNode patch) {
        if (!patch.isObject()) {
            return patch;
        }
        ObjectNode merged = base instanceof ObjectNode object ? object.deepCopy() : Json.object();
        patch.forEachEntry((field, value) -> {
            if (value.isNull()) {
                merged.remove(field);
            } else if (value instanceof ArrayNode items && merged.get(field) instanceof ArrayNode existing) {
                merged.set(field, mergeList(field, existing, items));
            } else {
                merged.set(field, mergeValue(field, merged.path(field), value));
            }
        });
        return merged;
    }

    private static JsonNode mergeValue(String field, JsonNode base, JsonNode patch) {
        return merge(REPLACED_WHOLE.contains(field) ? Json.object() : base, patch);
    }

    private static ArrayNode mergeList(String field, ArrayNode existing, ArrayNode items) {
        if (field.equals("tolerations")) {
            return existing.addAll(items);
        }
        String key = LIST_KEYS.get(field);
        if (key == null) {
            return items;
        }
        for (JsonNode item : items) {
            OptionalInt match = IntStream.range(0, existing.size())
                    .filter(i -> existing.get(i)
                            .path(key)
                            .asString("")
                            .equals(item.path(key).asString("")))
                    .findFirst();
            if (match.isPresent()) {
                existing.set(match.getAsInt(), mergeValue(field, existing.get(match.getAsInt()), item));
            } else {
                existing.add(merge(Json.object(), item));
            }
        }
        return existing;
    }
}
