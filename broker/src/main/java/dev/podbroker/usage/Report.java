package dev.podbroker.usage;

import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.function.Function;

/**
 * The sums of a selection.
 *
 * @param days every day of it
 * @param monthly whether the items' steps are months, and not days
 * @param items the most costly first
 * @param faults why the sums are too low, if they are
 */
public record Report(
        Selection selection,
        By by,
        Amount total,
        SortedMap<LocalDate, Amount> days,
        boolean monthly,
        List<Item> items,
        List<String> faults) {

    public enum By {
        APP(Row::app),
        USER(Row::user),
        TIER(Row::tier);

        @SuppressWarnings("ImmutableEnumChecker") // Each is a method reference.
        private final Function<Row, String> name;

        By(Function<Row, String> name) {
            this.name = name;
        }

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        String nameIn(Row row) {
            return name.apply(row);
        }
    }

    /** One app, user or tier. Its steps are by their first days, and leave out those without use. */
    public record Item(String name, Amount total, SortedMap<LocalDate, Amount> steps) {}

    /** The first day of the step that this day is in. */
    public LocalDate stepOf(LocalDate day) {
        return monthly ? day.withDayOfMonth(1) : day;
    }
}
