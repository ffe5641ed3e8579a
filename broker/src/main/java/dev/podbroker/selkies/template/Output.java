package dev.podbroker.selkies.template;

/** What a template has rendered. */
public final class Output {
    private final String text;
    private final int[] origins;

    Output(String text, int[] origins) {
        this.text = text;
        this.origins = origins;
    }

    public String text() {
        return text;
    }

    /** The template's line that began this line of the text, or the nearest one. Both count from 1. */
    public int sourceLine(int line) {
        return origins.length == 0 ? 1 : origins[Math.max(1, Math.min(line, origins.length)) - 1];
    }
}
