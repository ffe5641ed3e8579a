package dev.podbroker.usage;

import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some days, both ends included, and whose use of what. Null means any. */
public record Selection(
        LocalDate from,
        LocalDate to,
        @Nullable String user,
        @Nullable String app,
        @Nullable String tier) {

    public List<YearMonth> months() {
        return Stream.iterate(
                        YearMonth.from(from), month -> !month.isAfter(YearMonth.from(to)), month -> month.plusMonths(1))
                .toList();
    }

    boolean includes(Row row) {
        return !row.day().isBefore(from)
                && !row.day().isAfter(to)
                && (user == null || user.equals(row.user()))
                && (app == null || app.equals(row.app()))
                && (tier == null || tier.equals(row.tier()));
    }
}
