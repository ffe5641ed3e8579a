package dev.podbroker.web;

import java.util.List;
import java.util.Locale;

/** Puts numbers of bytes in people's words, for templates, which may call no static method. */
record Sizes(List<String> units) {
    static final Sizes BINARY = new Sizes(List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"));

    public String of(long bytes) {
        int power = bytes < 1024 ? 0 : (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f", (double) bytes / (1L << (10 * power)))
                        .replace(".0", "") + " " + units.get(power);
    }
}
