package dev.podbroker.usage;

import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;

/** The calendar of usage, which is UTC's. */
public final class Days {
    /** Whole months that are kept, besides the current one. */
    static final int MONTHS_KEPT = 13;

    private Days() {}

    public static LocalDate of(Instant time) {
        return LocalDate.ofInstant(time, ZoneOffset.UTC);
    }

    public static LocalDate firstKept(LocalDate today) {
        return today.withDayOfMonth(1).minusMonths(MONTHS_KEPT);
    }

    static Instant start(LocalDate day) {
        return day.atStartOfDay(ZoneOffset.UTC).toInstant();
    }

    static YearMonth monthOf(Instant time) {
        return YearMonth.from(of(time));
    }

    static Instant nextMonth(Instant time) {
        return start(monthOf(time).plusMonths(1).atDay(1));
    }

    static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }
}
