package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Durations as apps state them: {@code 90s}, {@code 1h30m}, {@code 7d}, or {@code 0}. */
public final class Durations {
    private static final Pattern FORM =
            Pattern.compile("(?:(\\d{1,5})d)?(?:(\\d{1,6})h)?(?:(\\d{1,7})m)?(?:(\\d{1,9})s)?");
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS);

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        if (text.equals("0")) {
            return Optional.of(Duration.ZERO);
        }
        Matcher parts = FORM.matcher(text);
        if (text.isEmpty() || !parts.matches()) {
            return Optional.empty();
        }
        Duration total = Duration.ZERO;
        for (int i = 0; i < UNITS.size(); i++) {
            total = total.plus(Long.parseLong(requireNonNullElse(parts.group(i + 1), "0")), UNITS.get(i));
        }
        return Optional.of(total);
    }

    public static String format(Duration duration) {
        return duration.truncatedTo(ChronoUnit.SECONDS).toString().substring(2).toLowerCase(Locale.ROOT);
    }

    /** The pause before looking again at something: short while it is new, longer as it ages. */
    public static Duration pauseAfter(Duration waited, Duration shortest, Duration longest) {
        return Collections.min(List.of(longest, Collections.max(List.of(shortest, waited.dividedBy(20)))));
    }
}
