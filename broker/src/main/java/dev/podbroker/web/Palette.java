package dev.podbroker.web;

import java.util.stream.IntStream;

/** The accent colours of both themes, made from any one colour so that text stays readable. Colours are 0xrrggbb. */
record Palette(int accent) {
    private static final int BLACK = 0x000000;
    private static final int WHITE = 0xffffff;

    /** The backgrounds of broker.css that leave text the least contrast. */
    static final int LIGHT_GROUND = 0xf1f2f6;

    static final int DARK_GROUND = 0x20242f;

    /** Above the 4.5 of WCAG AA, since a badge tints its background with its text. */
    private static final double READABLE = 5.5;

    private static final int HOVER_PERCENT = 14;

    static Palette of(String hex) {
        return new Palette(Integer.parseInt(hex.substring(1), 16));
    }

    /** One of the two always reaches 4.5. */
    int onAccent() {
        return contrast(accent, WHITE) >= 4.5 ? WHITE : BLACK;
    }

    int hover() {
        return mix(accent, onAccent() ^ WHITE, HOVER_PERCENT);
    }

    /** The accent, made no darker or lighter than it must be to be read on this background. */
    int textOn(int ground) {
        int far = contrast(ground, BLACK) > contrast(ground, WHITE) ? BLACK : WHITE;
        return IntStream.range(0, 100)
                .map(percent -> mix(accent, far, percent))
                .filter(colour -> contrast(colour, ground) >= READABLE)
                .findFirst()
                .orElse(far);
    }

    String css() {
        return """
                :root { --accent: %s; --accent-hover: %s; --on-accent: %s; --accent-text: %s; }
                @media (prefers-color-scheme: dark) { :root { --accent-text: %s; } }
                """.formatted(
                hex(accent), hex(hover()), hex(onAccent()), hex(textOn(LIGHT_GROUND)), hex(textOn(DARK_GROUND)));
    }

    static String hex(int colour) {
        return "#%06x".formatted(colour);
    }

    /** As WCAG 2 defines it, from 1 to 21. */
    static double contrast(int one, int other) {
        double ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
        return Math.max(ratio, 1 / ratio);
    }

    private static double luminance(int colour) {
        return 0.2126 * linear(colour >> 16) + 0.7152 * linear(colour >> 8) + 0.0722 * linear(colour);
    }

    private static double linear(int channel) {
        double value = (channel & 0xff) / 255.0;
        return value <= 0.04045 ? value / 12.92 : Math.pow((value + 0.055) / 1.055, 2.4);
    }

    private static int mix(int from, int to, int percent) {
        return IntStream.of(0, 8, 16)
                .map(shift ->
                        (((from >> shift & 0xff) * (100 - percent) + (to >> shift & 0xff) * percent) / 100) << shift)
                .sum();
    }
}
