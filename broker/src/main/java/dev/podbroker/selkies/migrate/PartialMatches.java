package dev.podbroker.selkies.migrate;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.podbroker.catalog.Patterns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Spots patterns that meant more under Selkies, which looked for them anywhere in a value. */
final class PartialMatches {
    private static final Pattern OPEN_START = Pattern.compile("(\\(\\?[a-zA-Z]+\\))?(\\^|\\\\A|\\(?\\.[*+]).*");
    private static final Pattern OPEN_END = Pattern.compile(".*(\\$|\\\\z|\\.[*+]\\)?)");
    private static final Pattern ADDRESS = Pattern.compile(".+@.+\\..+");
    private static final int MOST_NAMED = 5;

    private PartialMatches() {}

    /** A pattern that spells out an address was meant whole, unless a known user shows otherwise. */
    static Optional<String> ofUsers(String pattern, Collection<String> users) {
        return remark(pattern, users, part -> ADDRESS.matches(part) || isWhole(part));
    }

    static Optional<String> ofValues(String pattern, Collection<String> values) {
        return remark(pattern, values, PartialMatches::isWhole);
    }

    private static Optional<String> remark(String text, Collection<String> seen, Predicate<String> meantWhole) {
        Pattern pattern;
        try {
            pattern = Patterns.compile(text, 0);
        } catch (PatternSyntaxException e) {
            return Optional.empty(); // The app's own check reports it.
        }
        List<String> lost = seen.stream()
                .filter(value -> pattern.matcher(value).find() && !pattern.matches(value))
                .distinct()
                .sorted()
                .toList();
        if (lost.isEmpty() && alternatives(text).stream().allMatch(meantWhole)) {
            return Optional.empty();
        }
        String named = lost.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                + (lost.size() > MOST_NAMED ? " and " + (lost.size() - MOST_NAMED) + " more" : "");
        return Optional.of("'" + text + "' must now match the whole value, not a part of it"
                + (lost.isEmpty() ? "" : ", which leaves out " + named));
    }

    private static boolean isWhole(String part) {
        return OPEN_START.matches(part) && OPEN_END.matches(part);
    }

    /** Splits at each bar that is in no group or class. */
    private static List<String> alternatives(String text) {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        boolean escaped = false;
        for (int i = 0; i < text.length(); i++) {
            char next = escaped ? ' ' : text.charAt(i);
            escaped = next == '\\';
            if (next == '(' || next == '[') {
                depth++;
            } else if (next == ')' || next == ']') {
                depth--;
            } else if (next == '|' && depth == 0) {
                parts.add(text.substring(start, i));
                start = i + 1;
            }
        }
        parts.add(text.substring(start));
        return parts;
    }
}
