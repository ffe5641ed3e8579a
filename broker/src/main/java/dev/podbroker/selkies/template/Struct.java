package dev.podbroker.selkies.template;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A Go struct in a context. Unlike a map, it makes a missing field an error. */
public final class Struct {
    private final String type;
    private final List<Field> fields;

    record Field(String name, String jsonTag, Object value) {}

    Struct(String type, List<Field> fields) {
        this.type = type;
        this.fields = List.copyOf(fields);
    }

    /** Starts a struct whose type has this name in messages. */
    public static Builder named(String type) {
        return new Builder(type);
    }

    String type() {
        return type;
    }

    List<Field> fields() {
        return fields;
    }

    Optional<Object> field(String name) {
        return fields.stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .map(Field::value);
    }

    Struct map(UnaryOperator<Object> change) {
        return new Struct(
                type,
                fields.stream()
                        .map(field -> new Field(field.name(), field.jsonTag(), change.apply(field.value())))
                        .toList());
    }

    /** Collects fields in the order in which they print. */
    public static final class Builder {
        private final String type;
        private final Map<String, Field> fields = new LinkedHashMap<>();

        private Builder(String type) {
            this.type = type;
        }

        /** Adds a field whose name in JSON starts with a small letter. */
        public Builder with(String name, @Nullable Object value) {
            return with(name, Character.toLowerCase(name.charAt(0)) + name.substring(1), value);
        }

        /** Adds a field with a tag for {@code toJson}, such as {@code cpu,omitempty}. */
        public Builder with(String name, String jsonTag, @Nullable Object value) {
            fields.put(name, new Field(name, jsonTag, value == null ? Nil.NIL : value));
            return this;
        }

        public Struct build() {
            return new Struct(type, List.copyOf(fields.values()));
        }
    }
}
