package dev.podbroker.selkies.template;

import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A Go map with strings for keys, which templates may change.
 *
 * @param type the type of its values
 */
record Dict(String type, SortedMap<String, Object> entries) {
    static Dict empty(String type) {
        return new Dict(type, new TreeMap<>());
    }

    /** What {@code index} gives for a missing key. */
    Object zero() {
        return type.equals(Values.STRING) ? "" : Nil.NIL;
    }
}
