package dev.podbroker.selkies.template;

import java.util.Collection;
import java.util.List;

/**
 * A Go slice.
 *
 * @param type the type of its items
 */
record Items(String type, List<Object> values) {
    static Items of(Collection<?> values) {
        return new Items(Values.ANY, List.copyOf(values));
    }

    static Items ofStrings(Collection<String> values) {
        return new Items(Values.STRING, List.copyOf(values));
    }

    Items slice(int from, int to) {
        return new Items(type, List.copyOf(values.subList(from, to)));
    }
}
