package dev.podbroker.appfile;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** What a field may hold. */
sealed interface Shape {
    /** How to name it in a message. */
    String describe();

    /** Fields with set names. */
    record Struct(Map<String, Shape> fields, Set<String> required) implements Shape {
        @Override
        public String describe() {
            return "a mapping";
        }

        Struct with(String name, Shape shape) {
            Map<String, Shape> more = new TreeMap<>(fields);
            more.put(name, shape);
            return new Struct(more, required);
        }
    }

    /** A change to an object, in which a key with no value deletes that key. */
    record Patch(Supplier<Struct> target) implements Shape {
        @Override
        public String describe() {
            return target.get().describe();
        }
    }

    record MapOf(Shape values) implements Shape {
        @Override
        public String describe() {
            return "a mapping";
        }
    }

    record ListOf(Shape items, int maxItems) implements Shape {
        @Override
        public String describe() {
            return "a list";
        }
    }

    /** With no choices, any text will do. */
    record Text(int maxLength, List<String> choices) implements Shape {
        static final Text ANY = new Text(Integer.MAX_VALUE, List.of());

        @Override
        public String describe() {
            return "text";
        }
    }

    record Numeric(boolean whole, BigDecimal min, BigDecimal max) implements Shape {
        static final Numeric INT32 =
                new Numeric(true, BigDecimal.valueOf(Integer.MIN_VALUE), BigDecimal.valueOf(Integer.MAX_VALUE));
        static final Numeric INT64 =
                new Numeric(true, BigDecimal.valueOf(Long.MIN_VALUE), BigDecimal.valueOf(Long.MAX_VALUE));
        static final Numeric REAL =
                new Numeric(false, BigDecimal.valueOf(-Double.MAX_VALUE), BigDecimal.valueOf(Double.MAX_VALUE));

        @Override
        public String describe() {
            return whole ? "a whole number" : "a number";
        }
    }

    enum Simple implements Shape {
        BOOLEAN("true or false"),
        INT_OR_STRING("a number or text"),
        QUANTITY("an amount such as 2, 500m or 4Gi"),
        /** Written by the cluster, and of no use here. */
        IGNORED("anything");

        private final String description;

        Simple(String description) {
            this.description = description;
        }

        @Override
        public String describe() {
            return description;
        }
    }
}
