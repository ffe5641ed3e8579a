package dev.podbroker.logs;

import com.google.re2j.Pattern;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a program's output plain text, without its secrets. */
public record Scrubber(List<String> secrets) {
    public static final String MASK = "[secret]";

    /** Far more than is shown of a line. It bounds the work that one line can cause. */
    private static final int LONGEST_DRAWING = 64 * 1024;

    /** Control sequences, strings such as titles and links, other escapes, and control characters but for the tab. */
    private static final Pattern CODES = Pattern.compile("(?:\\x1b\\[|\\x9b)[0-?]*[ -/]*[@-~]"
            + "|\\x1b[\\]PX^_][^\\x07\\x1b]*"
            + "|\\x1b[ -/]*[0-~]"
            + "|[\\x00-\\x08\\x0a-\\x1f\\x7f-\\x9f]");

    /** Of a line that was drawn over and over, as by a progress bar, the last drawing is left. */
    public String line(String raw) {
        String text = "";
        for (int end = raw.length(); end > 0 && text.isEmpty(); ) {
            int start = raw.lastIndexOf('\r', end - 1) + 1;
            text = plain(raw.substring(start, Math.min(end, start + LONGEST_DRAWING)));
            end = start - 1;
        }
        for (String secret : secrets) {
            text = text.replace(secret, MASK);
        }
        return text;
    }

    public String lines(String raw) {
        return Stream.of(raw.split("\n", -1)).map(this::line).collect(Collectors.joining("\n"));
    }

    private static String plain(String text) {
        return text.chars().anyMatch(Character::isISOControl)
                ? CODES.matcher(text).replaceAll("")
                : text;
    }
}
