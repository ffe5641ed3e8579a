package dev.podbroker.usage;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.time.LocalDate;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * One user's use of one app and tier on one day, in the units of {@link Amount}.
 *
 * @param user {@link #OTHERS} where a record had no room for every name
 * @param tier empty if the app has none
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"day", "user", "app", "tier", "millis", "cost", "asleepMillis", "saved"})
public record Row(
        LocalDate day, String user, String app, String tier, long millis, long cost, long asleepMillis, long saved) {
    /** No user's address is empty. */
    public static final String OTHERS = "";

    /** A user's rows stand together, which is what makes a record compress well. */
    private static final Comparator<Row> ORDER = Comparator.comparing(Row::user)
            .thenComparing(Row::app)
            .thenComparing(Row::tier)
            .thenComparing(Row::day);

    public Row {
        List.of(day, user, app, tier).forEach(Objects::requireNonNull);
    }

    static Row of(LocalDate day, String user, String app, String tier, Amount amount) {
        return new Row(day, user, app, tier, amount.millis(), amount.cost(), amount.asleepMillis(), amount.saved());
    }

    public Amount amount() {
        return new Amount(millis, cost, asleepMillis, saved);
    }

    /** One row for each day, user, app and tier. */
    static List<Row> summed(Collection<Row> rows) {
        Map<Row, Row> sums = new TreeMap<>(ORDER);
        for (Row row : rows) {
            sums.merge(
                    row,
                    row,
                    (one, other) -> of(
                            one.day, one.user, one.app, one.tier, one.amount().plus(other.amount())));
        }
        return List.copyOf(sums.values());
    }

    /** The same totals in fewer rows: the half of the users that cost least lose their names. */
    static List<Row> folded(List<Row> rows) {
        Map<String, Amount> byUser = rows.stream()
                .filter(row -> !row.user.equals(OTHERS))
                .collect(Collectors.toMap(Row::user, Row::amount, Amount::plus, TreeMap::new));
        Set<String> least = byUser.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(
                        Comparator.comparingLong(Amount::cost).thenComparingLong(Amount::millis)))
                .limit((byUser.size() + 1) / 2)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        return summed(rows.stream()
                .map(row -> least.contains(row.user) ? of(row.day, OTHERS, row.app, row.tier, row.amount()) : row)
                .toList());
    }
}
