package dev.podbroker.selkies.kustomize;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The order of a merged list, which matters because JSON patches go by index. */
final class ListOrder {

    private ListOrder() {}

    /**
     * The items that the patch names keep its order, and the others their own. One of the others goes first only if it
     * stood before the next named item in the list as it was.
     */
    static List<JsonNode> arrange(
            List<JsonNode> merged, List<JsonNode> patch, List<JsonNode> before, Function<JsonNode, JsonNode> keyOf) {
        Map<JsonNode, Integer> inPatch = indexes(patch, keyOf);
        Map<JsonNode, Integer> inBefore = indexes(before, keyOf);
        ToIntFunction<JsonNode> patchIndex = item -> inPatch.getOrDefault(keyOf.apply(item), -1);
        ToIntFunction<JsonNode> oldIndex = item -> inBefore.getOrDefault(keyOf.apply(item), -1);
        Deque<JsonNode> others = merged.stream()
                .filter(item -> patchIndex.applyAsInt(item) < 0)
                .sorted(Comparator.comparingInt(oldIndex))
                .collect(Collectors.toCollection(ArrayDeque::new));
        List<JsonNode> named = merged.stream()
                .filter(item -> patchIndex.applyAsInt(item) >= 0)
                .sorted(Comparator.comparingInt(patchIndex))
                .toList();
        List<JsonNode> arranged = new ArrayList<>();
        for (JsonNode item : named) {
            while (!others.isEmpty() && oldIndex.applyAsInt(others.getFirst()) < oldIndex.applyAsInt(item)) {
                arranged.add(others.removeFirst());
            }
            arranged.add(item);
        }
        arranged.addAll(others);
        return arranged;
    }

    private static Map<JsonNode, Integer> indexes(List<JsonNode> items, Function<JsonNode, JsonNode> keyOf) {
        Map<JsonNode, Integer> indexes = new HashMap<>();
        for (int i = 0; i < items.size(); i++) {
            indexes.putIfAbsent(keyOf.apply(items.get(i)), i);
        }
        return indexes;
    }
}
