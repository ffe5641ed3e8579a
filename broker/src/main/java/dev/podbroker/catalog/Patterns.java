package dev.podbroker.catalog;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Compiles the patterns that apps state. Matching takes linear time, but RE2/J parses recursively and writes counted
 * repeats out in full, so a short pattern could exhaust the stack or the heap.
 */
public final class Patterns {
    private static final int MOST_GROUPS = 500;
    private static final long LARGEST_SIZE = 100_000;
    /** An escape, a class, a counted repeat with its highest count, or any one character. */
    static final Pattern TOKEN = Pattern.compile(
            "(?s)\\\\Q.*?(?:\\\\E|$)|\\\\.|\\[\\^?\\]?(?:\\[:\\^?\\w+:\\]|\\\\.|[^\\]])*\\]|\\{(?:\\d+,)?(\\d{1,4}),?\\}|.");

    private Patterns() {}

    public static Pattern compile(String text, int flags) {
        if (text.chars().filter(c -> c == '(').count() > MOST_GROUPS || sizeWrittenOut(text) > LARGEST_SIZE) {
            throw new PatternSyntaxException("too many groups or repeats");
        }
        if (FoldTrap.isIn(text, flags)) {
            throw new PatternSyntaxException("case cannot be ignored for U+1C80 to U+1C88, or a range that holds them");
        }
        return Pattern.compile(text, flags);
    }

    /** Roughly, and no further than past the limit. */
    private static long sizeWrittenOut(String text) {
        Deque<Long> groupStarts = new ArrayDeque<>();
        long size = 0;
        long repeated = 0;
        for (Matcher token = TOKEN.matcher(text); size <= LARGEST_SIZE && token.find(); ) {
            if (token.group(1) != null) {
                long count = Math.max(1, Long.parseLong(token.group(1)));
                size += repeated * (count - 1);
                repeated *= count;
            } else if (token.group().equals("(")) {
                groupStarts.push(size);
            } else if (token.group().equals(")") && !groupStarts.isEmpty()) {
                repeated = size - groupStarts.pop();
            } else {
                size++;
                repeated = 1;
            }
        }
        return size;
    }
}
