package dev.podbroker.usage;

import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.UsageRecords;
import dev.podbroker.store.UsageRecords.Entry;
import dev.podbroker.store.UsageRecords.RecordKey;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes books, moves their finished days into the months' records, and removes old months. Every method blocks. */
final class Filing {
    private final UsageRecords records;

    Filing(UsageRecords records) {
        this.records = records;
    }

    /**
     * Stores the book in place of the version seen, and returns its new one. The months come first. Readers pass over
     * what they hold from the stored book's day on, so a crash in between leaves nothing to see, and the next try
     * replaces it.
     */
    String store(int shard, @Nullable String seen, Book book, LocalDate today) {
        RecordKey open = RecordKey.open(shard);
        if (!book.day().isBefore(today)) {
            return records.write(open, seen, Codec.ofBook(open, book));
        }
        Map<YearMonth, List<Row>> months = book.rowsBefore(today).stream()
                .filter(row -> !row.day().isBefore(Days.firstKept(today)))
                .collect(Collectors.groupingBy(row -> YearMonth.from(row.day()), TreeMap::new, Collectors.toList()));
        months.forEach((month, rows) -> file(new RecordKey(month.toString(), shard), seen, book.day(), rows));
        return records.write(open, seen, Codec.ofBook(open, book.turnedTo(today)));
    }

    /** A month that has yet to come is left, since it is then the clock that is wrong. */
    void prune(LocalDate today) {
        YearMonth first = YearMonth.from(Days.firstKept(today));
        Set<String> kept = new HashSet<>(Set.of(UsageRecords.OPEN));
        for (int month = 0; month <= Days.MONTHS_KEPT; month++) {
            kept.add(first.plusMonths(month).toString());
        }
        records.outside(kept).stream()
                .filter(key -> key.period().compareTo(first.toString()) < 0)
                .forEach(records::delete);
    }

    private void file(RecordKey key, @Nullable String bookVersion, LocalDate from, List<Row> finished) {
        Optional<Entry> month = records.fetch(key);
        // In this order, so that a former leader cannot put older days over those that its successor has filed.
        RecordKey open = RecordKey.open(key.shard());
        if (!Objects.equals(bookVersion, records.fetch(open).map(Entry::version).orElse(null))) {
            throw new StaleWriteException(open.name());
        }
        List<Row> rows = new ArrayList<>(finished);
        month.ifPresent(entry -> Codec.month(key, entry.content()).stream()
                .filter(row -> row.day().isBefore(from))
                .forEach(rows::add));
        records.write(key, month.map(Entry::version).orElse(null), Codec.ofMonth(key, rows));
    }
}
