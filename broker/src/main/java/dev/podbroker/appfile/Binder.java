package dev.podbroker.appfile;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Fits YAML to a shape. What does not fit is reported and left out, and the rest comes back as plain maps and lists. */
final class Binder {
    /** To take one of these for absent would let everyone in. */
    private static final Set<String> ACCESS_FIELDS = Set.of("authorizedUsers", "authorizedGroups", "authorization");

    private final Remarks remarks;
    private final ScalarBinder scalars;

    Binder(Remarks remarks) {
        this.remarks = remarks;
        this.scalars = new ScalarBinder(remarks);
    }

    Map<String, @Nullable Object> bindDocument(Value.Fields document, Shape.Struct shape) {
        return bindStruct(document, Place.top(shape), shape.required());
    }

    private @Nullable Object bind(Value value, Place place) {
        Shape shape = place.shape();
        if (shape == Shape.Simple.IGNORED) {
            return null;
        }
        if (value instanceof Value.Fields mapping) {
            if (shape instanceof Shape.Struct struct) {
                return bindStruct(mapping, place, struct.required());
            }
            if (shape instanceof Shape.Patch) {
                return bindStruct(mapping, place, Set.of());
            }
            if (shape instanceof Shape.MapOf map) {
                return bindFields(mapping, place, key -> map.values());
            }
        }
        if (value instanceof Value.Items list && shape instanceof Shape.ListOf listOf) {
            return bindItems(list, place, listOf);
        }
        return scalars.bind(value, place);
    }

    private Map<String, @Nullable Object> bindStruct(Value.Fields mapping, Place place, Set<String> required) {
        Map<String, @Nullable Object> bound = bindFields(mapping, place, place.fields()::get);
        for (String name : new TreeSet<>(required)) {
            if (!bound.containsKey(name) && !remarks.gaps().contains(place.pathOf(name))) {
                Optional<Value> empty = mapping.field(name);
                remarks.unread(
                        empty.orElse(mapping).line(),
                        place.pathOf(name),
                        empty.isPresent() ? "is required, and has no value" : "is required");
            }
        }
        return bound;
    }

    private Map<String, @Nullable Object> bindFields(
            Value.Fields mapping, Place place, Function<String, @Nullable Shape> shapeOf) {
        remarks.repeats(mapping, place);
        Map<String, @Nullable Object> bound = new LinkedHashMap<>();
        mapping.fields().forEach((key, value) -> {
            Shape shape = shapeOf.apply(key);
            if (shape == null) {
                reportUnknown(key, value, mapping, place);
            } else if (!value.isNull()) {
                Optional.ofNullable(bind(value, place.field(key, shape))).ifPresent(read -> bound.put(key, read));
            } else if (place.inPatch()) {
                bound.put(key, null);
            } else if (ACCESS_FIELDS.contains(key) && place.fields().containsKey(key)) {
                remarks.unread(
                        value.line(),
                        place.pathOf(key),
                        "has no value; say who is allowed, or remove the key to set no such rule");
            }
        });
        return bound;
    }

    private void reportUnknown(String key, Value value, Value.Fields mapping, Place place) {
        Guess guess = Guess.forField(key, place);
        remarks.unread(value.line(), place.pathOf(key), "unknown field; " + guess.advice());
        guess.paths().forEach(remarks::gap);
        guess.name()
                .filter(name -> mapping.field(name).isEmpty())
                .map(place::pathOf)
                .ifPresent(remarks::gap);
    }

    private List<Object> bindItems(Value.Items list, Place place, Shape.ListOf shape) {
        if (list.items().size() > shape.maxItems()) {
            remarks.error(
                    list.line(),
                    place.path(),
                    "has " + list.items().size() + " items; the most allowed is " + shape.maxItems());
        }
        List<Object> bound = new ArrayList<>();
        for (Value item : list.items()) {
            Object read = bind(item, place.item(bound.size(), shape.items()));
            bound.add(read == null ? filler(shape.items()) : read);
        }
        return bound;
    }

    /** Holds the place of an item that cannot be read, so that later problems name the right index. */
    private static Object filler(Shape shape) {
        if (shape instanceof Shape.Text text) {
            return text.choices().stream().findFirst().orElse("");
        }
        return shape instanceof Shape.Numeric ? 0 : Map.of();
    }
}
