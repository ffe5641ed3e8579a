package dev.podbroker.logs;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Takes a log line by line, and keeps as much of its end as its limits allow, fit to be shown. */
public final class Tail {
    public static final int MOST_CHARACTERS = 512 * 1024;
    static final int LONGEST_LINE = 8 * 1024;

    private final int mostLines;
    private final int mostCharacters;
    private final Scrubber scrubber;
    private final Deque<Printed.Line> lines = new ArrayDeque<>();
    private int characters;
    private boolean cut;

    public Tail(int mostLines, int mostCharacters, Scrubber scrubber) {
        this.mostLines = mostLines;
        this.mostCharacters = mostCharacters;
        this.scrubber = scrubber;
    }

    /** A long line is cut after it is masked, or half a secret could be left. */
    public void add(long at, String raw) {
        String text = scrubber.line(raw);
        if (text.length() > LONGEST_LINE) {
            boolean pair = Character.isHighSurrogate(text.charAt(LONGEST_LINE - 1));
            text = text.substring(0, pair ? LONGEST_LINE - 1 : LONGEST_LINE) + "…";
        }
        lines.add(new Printed.Line(at, text));
        characters += text.length();
        while (lines.size() > mostLines || characters > mostCharacters) {
            characters -= lines.remove().text().length();
            cut = true;
        }
    }

    public Printed printed(String stream, String container, boolean cutBefore) {
        return new Printed(stream, container, List.copyOf(lines), cut || cutBefore);
    }
}
