package dev.podbroker.appfile;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A piece of YAML, with aliases and merges expanded and its text as it was written. */
sealed interface Value {
    /** The line of its key, or of its start if it has none. */
    int line();

    /** How to name it in a message. */
    String describe();

    default boolean isNull() {
        return this instanceof Scalar scalar && scalar.type() == ScalarType.NULL;
    }

    default Optional<Value> field(String name) {
        return this instanceof Fields mapping
                ? Optional.ofNullable(mapping.fields().get(name))
                : Optional.empty();
    }

    /** The text of a field, or the empty string. */
    default String textOf(String name) {
        return field(name).orElse(null) instanceof Scalar scalar && !scalar.isNull() ? scalar.text() : "";
    }

    record Scalar(int line, String text, ScalarType type) implements Value {
        private static final int MAX_QUOTED = 60;

        @Override
        public String describe() {
            return "'" + (text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + "'";
        }
    }

    record Items(int line, List<Value> items) implements Value {
        @Override
        public String describe() {
            return "a list";
        }
    }

    /** The repeats are the later uses of a key that was given more than once. */
    record Fields(int line, Map<String, Value> fields, List<Repeat> repeats) implements Value {
        @Override
        public String describe() {
            return "a mapping";
        }
    }

    record Repeat(String key, int line, int firstLine) {}

    /** Valid YAML that has no counterpart in a Kubernetes object. */
    record Unusable(int line, String describe) implements Value {}
}
