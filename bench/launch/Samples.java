package launch;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Appends milliseconds to {@code DIR/SERIES.samples}, and shows them. */
record Samples(Path files) {
    static double millis(long fromNanos, long toNanos) {
        return (toNanos - fromNanos) / 1e6;
    }

    void add(String series, double millis) throws IOException {
        addAll(series, List.of(millis));
    }

    void addAll(String series, List<Double> millis) throws IOException {
        List<String> lines = millis.stream()
                .map(each -> String.format(Locale.ROOT, "%.1f", each))
                .toList();
        System.out.println("bench: " + series + ": " + String.join(", ", lines) + " ms");
        Files.write(files.resolve(series + ".samples"), lines, CREATE, APPEND);
    }

    /** Goes to {@code DIR/SERIES.interval}. */
    void addInterval(String series, Comparison.Interval ratio) throws IOException {
        Files.writeString(
                files.resolve(series + ".interval"),
                String.format(Locale.ROOT, "%.2f to %.2f", ratio.low(), ratio.high()));
    }
}
