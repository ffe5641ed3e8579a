package dev.podbroker.usage;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Adds rows up into a {@link Report}, keeping none of them. */
final class Tally {
    /** More bars than this do not fit a chart, and it bounds what is kept for each item. */
    private static final int MOST_DAILY_STEPS = 62;

    private final Selection selection;
    private final Report.By by;
    private final boolean monthly;
    private final SortedMap<LocalDate, Amount> days = new TreeMap<>();
    private final Map<String, SortedMap<LocalDate, Amount>> items = new HashMap<>();

    Tally(Selection selection, Report.By by) {
        this.selection = selection;
        this.by = by;
        this.monthly = ChronoUnit.DAYS.between(selection.from(), selection.to()) >= MOST_DAILY_STEPS;
        selection.from().datesUntil(selection.to().plusDays(1)).forEach(day -> days.put(day, Amount.ZERO));
    }

    void add(Row row) {
        days.merge(row.day(), row.amount(), Amount::plus);
        items.computeIfAbsent(by.nameIn(row), name -> new TreeMap<>())
                .merge(monthly ? row.day().withDayOfMonth(1) : row.day(), row.amount(), Amount::plus);
    }

    Report report(List<String> faults) {
        Comparator<Amount> size = Comparator.comparingLong(Amount::cost).thenComparingLong(Amount::millis);
        List<Report.Item> sorted = items.entrySet().stream()
                .map(item -> new Report.Item(item.getKey(), sum(item.getValue()), item.getValue()))
                .sorted(Comparator.comparing(Report.Item::total, size.reversed())
                        .thenComparing(Report.Item::name))
                .toList();
        return new Report(selection, by, sum(days), days, monthly, sorted, faults);
    }

    private static Amount sum(Map<LocalDate, Amount> amounts) {
        return amounts.values().stream().reduce(Amount.ZERO, Amount::plus);
    }
}
