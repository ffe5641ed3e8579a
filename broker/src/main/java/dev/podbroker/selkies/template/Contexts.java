package dev.podbroker.selkies.template;

import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns Java values into those that templates work on. */
final class Contexts {
    private Contexts() {}

    static Object copy(@Nullable Object value) {
        if (value == null || value instanceof Nil) {
            return Nil.NIL;
        } else if (value instanceof String text) {
            return Bytes.encode(text);
        } else if (value instanceof Boolean) {
            return value;
        } else if (value instanceof Integer || value instanceof Long) {
            return ((Number) value).longValue();
        } else if (value instanceof Number number) {
            return number.doubleValue();
        } else if (value instanceof Struct struct) {
            return struct.map(Contexts::copy);
        } else if (value instanceof Pointer pointer) {
            return Pointer.to(copy(pointer.target()));
        } else if (value instanceof Collection<?> list) {
            return new Items(typeOfAll(list), list.stream().map(Contexts::copy).toList());
        } else if (value instanceof Map<?, ?> map) {
            Dict dict = Dict.empty(typeOfAll(map.values()));
            map.forEach((key, entry) -> dict.entries().put(Bytes.encode(String.valueOf(key)), copy(entry)));
            return dict;
        }
        throw new IllegalArgumentException(
                "a template's context cannot hold a " + value.getClass().getName());
    }

    private static String typeOfAll(Collection<?> values) {
        return values.stream().allMatch(String.class::isInstance) ? Values.STRING : Values.ANY;
    }
}
