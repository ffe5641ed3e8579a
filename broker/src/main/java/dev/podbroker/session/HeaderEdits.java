package dev.podbroker.session;

import com.google.re2j.Pattern;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Changes to the headers of a message, made in the order of the components. */
public record HeaderEdits(List<String> remove, Map<String, String> set, Map<String, String> add) {
    private static final Pattern NAME = Pattern.compile("[-!#$%&'*+.^_`|~0-9A-Za-z]+");

    /** These say where a message goes and ends, on which the two hops must agree. */
    private static final Set<String> FIXED = Set.of(
            "connection", "content-length", "expect", "host", "keep-alive", "te", "transfer-encoding", "upgrade");

    public static final HeaderEdits NONE = new HeaderEdits(List.of(), Map.of(), Map.of());

    /** Throws an {@link IllegalArgumentException} that names a header which must not be sent. */
    public HeaderEdits {
        remove = List.copyOf(remove);
        remove.forEach(HeaderEdits::checkName);
        set = checked(set);
        add = checked(add);
    }

    private static Map<String, String> checked(Map<String, String> headers) {
        Map<String, String> checked = new TreeMap<>();
        headers.forEach((name, value) -> {
            checkName(name);
            if (value.strip().chars().anyMatch(Character::isISOControl)) {
                throw new IllegalArgumentException("the value of the header " + name + " is not one line");
            }
            checked.put(name, value.strip());
        });
        return Collections.unmodifiableMap(checked);
    }

    private static void checkName(String name) {
        if (!NAME.matches(name) || FIXED.contains(name.toLowerCase(Locale.ROOT))) {
            throw new IllegalArgumentException("the header '" + name + "' cannot be changed");
        }
    }
}
