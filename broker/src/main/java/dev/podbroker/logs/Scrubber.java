package dev.podbroker.logs;

import com.google.re2j.Pattern;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a program's output plain text, without its secrets. */
public record Scrubber(List<String> secrets) {
    public static final String MASK = "[secret]";

    /** Control sequences, strings such as titles and links, other escapes, and control characters but for the tab. */
    private static final Pattern CODES = Pattern.compile("(?:\\x1b\\[|\\x9b)[0-?]*[ -/]*[@-~]"
            + "|\\x1b[\\]PX^_][^\\x07\\x1b]*"
            + "|\\x1b[ -/]*[0-~]"
            + "|[\\x00-\\x08\\x0a-\\x1f\\x7f-\\x9f]");

    /** Of a line that was drawn over and over, as by a progress bar, the last drawing is left. */
    public String line(String raw) {
        String text = raw;
        if (raw.chars().anyMatch(Character::isISOControl)) {
            List<String> drawings = Stream.of(raw.split("\r", -1))
                    .map(drawing -> CODES.matcher(drawing).replaceAll(""))
                    .filter(drawing -> !drawing.isEmpty())
                    .toList();
            text = drawings.isEmpty() ? "" : drawings.get(drawings.size() - 1);
        }
        for (String secret : secrets) {
            text = text.replace(secret, MASK);
        }
        return text;
    }

    public String lines(String raw) {
        return Stream.of(raw.split("\n", -1)).map(this::line).collect(Collectors.joining("\n"));
    }
}
