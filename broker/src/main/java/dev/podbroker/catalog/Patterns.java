package dev.podbroker.catalog;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;

/** Compiles the patterns that apps state. Matching takes linear time, but the parser recurses, so their size is bounded. */
final class Patterns {
    private static final int MOST_GROUPS = 500;

    private Patterns() {}

    static Pattern compile(String text, int flags) {
        if (text.chars().filter(c -> c == '(').count() > MOST_GROUPS) {
            throw new PatternSyntaxException("more than " + MOST_GROUPS + " groups");
        }
        return Pattern.compile(text, flags);
    }
}
