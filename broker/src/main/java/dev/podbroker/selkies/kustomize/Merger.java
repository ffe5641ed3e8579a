package dev.podbroker.selkies.kustomize;

import dev.podbroker.store.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Merges one patch into an object as {@code kubectl patch} does. An inline app's pod template follows other rules, made
 * for people who do not count list positions.
 */
final class Merger {
    private static final String PATCH = "$patch";
    private static final String RETAIN = "$retainKeys";
    private static final String ORDER = "$setElementOrder/";
    private static final String DELETE_VALUES = "$deleteFromPrimitiveList/";

    private final Resource patch;
    private final boolean keepsNulls;

    private Merger(Resource patch, boolean keepsNulls) {
        this.patch = patch;
        this.keepsNulls = keepsNulls;
    }

    static Merger of(Resource patch) {
        return new Merger(patch, false);
    }

    /** For merging into an earlier patch, where a null has yet to do its deleting. */
    static Merger ofPatches(Resource patch) {
        return new Merger(patch, true);
    }

    static boolean deletes(JsonNode map) {
        return Trees.text(map, PATCH).equals("delete");
    }

    static boolean hasDirectives(JsonNode tree) {
        return tree.propertyNames().stream().anyMatch(Merger::isDirective)
                || tree.valueStream().anyMatch(Merger::hasDirectives);
    }

    /** Changes the object in place. */
    void merge(ObjectNode object) {
        mergeMap(object, patch.body());
    }

    private void mergeMap(ObjectNode base, ObjectNode changes) {
        String directive = directiveOf(changes);
        if (!directive.equals("merge")) {
            base.removeAll();
            if (directive.equals("replace")) {
                base.setAll((ObjectNode) withoutDirectives(changes));
            }
            return;
        }
        if (changes.has(RETAIN)) {
            base.retain(changes.path(RETAIN)
                    .valueStream()
                    .map(key -> key.asString(""))
                    .toList());
        }
        changes.forEachEntry((field, value) -> {
            if (!isDirective(field)) {
                mergeField(base, field, value);
            }
        });
        changes.forEachEntry((field, value) -> applyListDirective(base, field, value));
    }

    private void mergeField(ObjectNode base, String field, JsonNode value) {
        JsonNode old = base.path(field);
        if (value.isNull() && !keepsNulls) {
            base.remove(field);
        } else if (old instanceof ObjectNode map && value instanceof ObjectNode changes) {
            mergeMap(map, changes);
        } else if (old instanceof ArrayNode list && value instanceof ArrayNode changes) {
            base.set(field, mergeList(field, list, changes));
        } else if (!deletes(value)) {
            base.set(field, withoutDirectives(value));
        }
    }

    private JsonNode mergeList(String field, ArrayNode base, ArrayNode changes) {
        boolean merges = MergeKeys.isSet(patch.builtInKind(), field)
                || MergeKeys.of(patch.builtInKind(), field).isPresent();
        if (!merges || changes.valueStream().anyMatch(item -> directiveOf(item).equals("replace"))) {
            return withoutDirectives(changes);
        }
        Function<JsonNode, JsonNode> keyOf = keysOf(field);
        Set<JsonNode> deleted =
                changes.valueStream().filter(Merger::deletes).map(keyOf).collect(Collectors.toSet());
        List<JsonNode> before = base.valueStream()
                .filter(item -> !deleted.contains(keyOf.apply(item)))
                .toList();
        Map<JsonNode, JsonNode> byKey = new HashMap<>();
        before.forEach(item -> byKey.putIfAbsent(keyOf.apply(item), item));
        List<JsonNode> merged = new ArrayList<>(before);
        List<JsonNode> given = changes.valueStream()
                .filter(item -> !deletes(item) && !isBareDirective(item))
                .toList();
        for (JsonNode item : given) {
            JsonNode match = byKey.get(keyOf.apply(item));
            if (match == null) {
                JsonNode added = withoutDirectives(item);
                merged.add(added);
                byKey.put(keyOf.apply(item), added);
            } else if (match instanceof ObjectNode map && item instanceof ObjectNode itemChanges) {
                mergeMap(map, itemChanges);
            }
        }
        return base.arrayNode().addAll(ListOrder.arrange(merged, given, before, keyOf));
    }

    private void applyListDirective(ObjectNode base, String directive, JsonNode value) {
        String field = directive.substring(directive.indexOf('/') + 1);
        if (!(base.get(field) instanceof ArrayNode list)) {
            return;
        }
        List<JsonNode> items = list.valueStream().toList();
        if (directive.startsWith(DELETE_VALUES)) {
            Set<JsonNode> deleted = value.valueStream().collect(Collectors.toSet());
            list.removeAll()
                    .addAll(items.stream()
                            .filter(item -> !deleted.contains(item))
                            .toList());
        } else if (directive.startsWith(ORDER)) {
            list.removeAll().addAll(ListOrder.arrange(items, value.valueStream().toList(), items, keysOf(field)));
        }
    }

    private Function<JsonNode, JsonNode> keysOf(String field) {
        String key = MergeKeys.of(patch.builtInKind(), field).orElse(null);
        return item -> {
            if (key != null && !item.hasNonNull(key)) {
                throw patch.position().fault("cannot merge " + field + ": an item has no " + key);
            }
            return key == null ? item : item.get(key);
        };
    }

    private String directiveOf(JsonNode map) {
        String directive = map.has(PATCH) ? Trees.text(map, PATCH) : "merge";
        if (!List.of("merge", "replace", "delete").contains(directive)) {
            throw patch.position().fault(PATCH + " must be merge, replace or delete");
        }
        return directive;
    }

    /** A copy of a value that has nothing to merge with. Its nulls stay. */
    private static JsonNode withoutDirectives(JsonNode value) {
        if (value instanceof ArrayNode list) {
            return list.arrayNode()
                    .addAll(list.valueStream()
                            .filter(item -> !deletes(item) && !isBareDirective(item))
                            .map(Merger::withoutDirectives)
                            .toList());
        }
        if (!value.isObject()) {
            return value;
        }
        ObjectNode copy = Json.object();
        value.forEachEntry((field, inner) -> {
            if (!isDirective(field) && !deletes(inner)) {
                copy.set(field, withoutDirectives(inner));
            }
        });
        return copy;
    }

    private static boolean isBareDirective(JsonNode item) {
        return item.has(PATCH) && item.size() == 1;
    }

    private static boolean isDirective(String field) {
        return field.equals(PATCH)
                || field.equals(RETAIN)
                || field.startsWith(ORDER)
                || field.startsWith(DELETE_VALUES);
    }
}
