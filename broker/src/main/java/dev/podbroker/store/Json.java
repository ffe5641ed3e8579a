package dev.podbroker.store;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Converts between the resource types and JSON. Unknown fields are skipped, since a later release may add some. */
public final class Json {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .withConfigOverride(List.class, list -> list.setNullHandling(JsonSetter.Value.forContentNulls(Nulls.FAIL)))
            .withConfigOverride(Map.class, map -> map.setNullHandling(JsonSetter.Value.forContentNulls(Nulls.SKIP)))
            .build();

    private Json() {}

    public static <T> T convert(Object value, Class<T> type) {
        return MAPPER.treeToValue(tree(value), type);
    }

    /** Makes every field of {@code target} what it is in {@code source}, nulls included. */
    public static <T> void copy(T source, T target) {
        try {
            for (Field field : source.getClass().getFields()) {
                field.set(target, field.get(source));
            }
        } catch (IllegalAccessException e) {
            throw new IllegalArgumentException("a resource's fields are public and not final", e);
        }
    }

    public static JsonNode tree(@Nullable Object value) {
        return MAPPER.valueToTree(value);
    }

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static <T> T parse(String text, Class<T> type) {
        return MAPPER.readValue(text, type);
    }

    public static String text(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    public static boolean same(@Nullable Object one, @Nullable Object other) {
        return tree(one).equals(tree(other));
    }

    /** A short fingerprint of the values, the same in every process. */
    public static String digest(@Nullable Object... values) {
        return Digests.sha256(text(Arrays.asList(values))).substring(0, 10);
    }

    /** Where a conversion failed, such as {@code spec.nodeTiers[0].name}. */
    public static String pathOf(String root, JacksonException failure) {
        StringBuilder path = new StringBuilder(root);
        for (JacksonException.Reference step : failure.getPath()) {
            path.append(step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName());
        }
        return path.toString();
    }
}
