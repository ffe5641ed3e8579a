package dev.podbroker.appfile;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A field of a document, and what it may hold. */
record Place(String path, Shape shape, @Nullable Place parent) {
    static Place top(Shape shape) {
        return new Place("", shape, null);
    }

    String pathOf(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }

    Place field(String key, Shape held) {
        return new Place(pathOf(key), held, this);
    }

    Place item(int index, Shape held) {
        return new Place(path + "[" + index + "]", held, this);
    }

    boolean inPatch() {
        return shape instanceof Shape.Patch || (parent != null && parent.inPatch());
    }

    /** The fields that have set names here. */
    Map<String, Shape> fields() {
        if (shape instanceof Shape.Patch patch) {
            return patch.target().get().fields();
        }
        return shape instanceof Shape.Struct struct ? struct.fields() : Map.of();
    }
}
