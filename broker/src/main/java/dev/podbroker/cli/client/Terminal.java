package dev.podbroker.cli.client;

import com.google.re2j.Pattern;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Everything that a client command prints goes through here, so that no server's or app's text can drive a terminal. */
record Terminal(PrintWriter out, PrintWriter err) {
    private static final Pattern COLOUR = Pattern.compile("\\x1b\\[[0-9;]*m");
    private static final int WIDEST_CELL = 80;

    /** One line of the result. */
    void print(String line) {
        write(out, inert(line));
    }

    /** Progress, advice or an error, on standard error. Further lines are indented, and so cannot pass for ours. */
    void note(String text) {
        write(err, String.join("\n  ", text.lines().map(Terminal::inert).toList()));
    }

    void json(JsonNode value) {
        write(out, ascii(value.toPrettyString()));
    }

    void jsonLine(JsonNode value) {
        write(out, ascii(value.toString()));
    }

    void jsonNote(JsonNode value) {
        write(err, ascii(value.toString()));
    }

    /** The first row holds the headings. */
    void table(List<List<String>> rows) {
        List<List<String>> cells = rows.stream()
                .map(row -> row.stream().map(Terminal::cell).toList())
                .toList();
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : cells) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.min(WIDEST_CELL, Math.max(widths[i], row.get(i).length()));
            }
        }
        for (List<String> row : cells) {
            List<String> padded = new ArrayList<>();
            for (int i = 0; i < widths.length; i++) {
                padded.add(row.get(i)
                        + " ".repeat(Math.max(0, widths[i] - row.get(i).length())));
            }
            write(out, String.join("   ", padded).stripTrailing());
        }
    }

    /** Whether the reader has gone, as {@code head} does. The process's own stream hides that from its wrappers. */
    boolean closed() {
        return out.checkError() || System.out.checkError();
    }

    /** Drops colours, and spells out whatever else would move the cursor, command the terminal or reorder text. */
    static String inert(String text) {
        StringBuilder safe = new StringBuilder();
        COLOUR.matcher(text).replaceAll("").chars().forEach(unit -> {
            boolean acts = (Character.isISOControl(unit) && unit != '\t')
                    || (unit >= 0x2028 && unit <= 0x202e)
                    || (unit >= 0x2066 && unit <= 0x2069);
            safe.append(acts ? escaped(unit) : String.valueOf((char) unit));
        });
        return safe.toString();
    }

    private static String cell(String text) {
        return text.isBlank() ? "-" : inert(text.strip().replaceAll("\\s+", " "));
    }

    /** The same JSON in any locale. Its writer has already escaped the controls below the space. */
    private static String ascii(String json) {
        StringBuilder plain = new StringBuilder();
        json.chars().forEach(unit -> plain.append(unit < 0x7f ? String.valueOf((char) unit) : escaped(unit)));
        return plain.toString();
    }

    private static String escaped(int unit) {
        return String.format("\\u%04x", unit);
    }

    private static void write(PrintWriter to, String text) {
        to.println(text);
        to.flush();
    }
}
