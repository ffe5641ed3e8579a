package dev.podbroker.usage;

import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The open record of one shard of the users. A meter stops and its time joins the rows in one write, and a change that
 * is applied again does nothing, so no time is counted twice.
 *
 * @param day the first that it covers. The months' records count only for the days before
 * @param meters by session id
 * @param marks the time of each session's latest change
 * @param spent by user, on the earlier days of that day's month, so that a budget needs no other record
 */
record Book(
        int format,
        LocalDate day,
        List<Row> rows,
        Map<String, Meter> meters,
        Map<String, Instant> marks,
        Map<String, Long> spent) {

    Book {
        // The copies refuse nulls too, so a damaged record fails where it is read, and not where it is used.
        Objects.requireNonNull(day);
        rows = List.copyOf(rows);
        meters = Map.copyOf(meters);
        marks = Map.copyOf(marks);
        spent = Map.copyOf(spent);
    }

    static Book empty(LocalDate day) {
        return new Book(Codec.FORMAT, day, List.of(), Map.of(), Map.of(), Map.of());
    }

    Book with(List<Row> otherRows) {
        return new Book(format, day, otherRows, meters, marks, spent);
    }

    /** The earliest time at which the session's meter may still change. */
    Instant markOf(String session) {
        return marks.getOrDefault(session, Instant.EPOCH);
    }

    Book after(List<Change> changes) {
        if (changes.isEmpty()) {
            return this;
        }
        List<Row> counted = new ArrayList<>(rows);
        Map<String, Meter> running = new HashMap<>(meters);
        Map<String, Instant> latest = new HashMap<>(marks);
        for (Change change : changes) {
            if (change.at().isBefore(latest.getOrDefault(change.session(), Instant.EPOCH))) {
                continue;
            }
            latest.put(change.session(), change.at());
            Meter stopped = running.remove(change.session());
            if (stopped != null) {
                counted.addAll(stopped.rowsUntil(change.at()));
            }
            Meter next = change.next();
            if (next != null) {
                running.put(change.session(), next.from(change.at()).from(Days.start(day)));
            }
        }
        return new Book(format, day, counted, running, latest, spent);
    }

    /** Its rows, and what its meters have counted by this time. */
    List<Row> rowsAt(Instant time) {
        List<Row> all = new ArrayList<>(rows);
        meters.values().forEach(meter -> all.addAll(meter.rowsUntil(time)));
        return all;
    }

    /** What must be in the months' records before the book is {@link #turnedTo} this day. */
    List<Row> rowsBefore(LocalDate today) {
        return rowsAt(Days.start(today)).stream()
                .filter(row -> row.day().isBefore(today))
                .toList();
    }

    Book turnedTo(LocalDate today) {
        Instant midnight = Days.start(today);
        Map<String, Meter> running = new HashMap<>(meters);
        running.values().removeIf(meter -> meter.endedBy(midnight));
        running.replaceAll((session, meter) -> meter.from(midnight));
        Map<String, Instant> latest = new HashMap<>(marks);
        latest.values().removeIf(midnight::isAfter);
        return new Book(
                format,
                today,
                rows.stream().filter(row -> !row.day().isBefore(today)).toList(),
                running,
                latest,
                spentIn(YearMonth.from(today), rowsBefore(today)));
    }

    /** What each user has spent in the month of this time, up to it. */
    Map<String, Long> spentAt(Instant time) {
        return spentIn(Days.monthOf(time), rowsAt(time));
    }

    /** The same, with no meter running beyond this time. */
    Book endingBy(Instant time) {
        Map<String, Meter> ending = new HashMap<>(meters);
        ending.replaceAll((session, meter) -> meter.endingBy(time));
        return new Book(format, day, rows, ending, marks, spent);
    }

    private Map<String, Long> spentIn(YearMonth month, List<Row> more) {
        Map<String, Long> sums = new HashMap<>(YearMonth.from(day).equals(month) ? spent : Map.of());
        more.stream()
                .filter(row -> row.cost() > 0 && YearMonth.from(row.day()).equals(month))
                .forEach(row -> sums.merge(row.user(), row.cost(), Long::sum));
        return sums;
    }
}
