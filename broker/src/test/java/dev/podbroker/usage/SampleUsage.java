package dev.podbroker.usage;

import dev.podbroker.store.UsageRecords;
import dev.podbroker.store.UsageRecords.Entry;
import dev.podbroker.store.UsageRecords.RecordKey;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Puts a past into records, by the code that a controller files with. */
public final class SampleUsage {
    private SampleUsage() {}

    public static Row row(
            LocalDate day, String user, String app, String tier, double price, double hours, double asleep) {
        return new Row(
                day,
                user,
                app,
                tier,
                Math.round(hours * Amount.MILLIS_PER_HOUR),
                Math.round(hours * price * Amount.MICROS_PER_UNIT),
                Math.round(asleep * Amount.MILLIS_PER_HOUR),
                Math.round(asleep * price * Amount.MICROS_PER_UNIT));
    }

    /** For records that are still empty. */
    public static void store(UsageRecords records, List<Row> rows, LocalDate today) {
        rows.stream()
                .collect(Collectors.groupingBy(row -> Books.shardOf(row.user())))
                .forEach((shard, own) -> {
                    LocalDate first = own.stream()
                            .map(Row::day)
                            .min(Comparator.naturalOrder())
                            .orElseThrow();
                    new Filing(records).store(shard, null, Book.empty(first).with(own), today);
                });
    }

    /** Replaces the user's open record by one in which the app web has run since then, for 2 an hour. */
    public static RecordKey running(UsageRecords records, String user, Instant since, Instant now) {
        RecordKey key = RecordKey.open(Books.shardOf(user));
        Book book = Book.empty(Days.of(since))
                .after(List.of(new Change("web-1", since, new Meter(user, "web", "gpu", 2, false, since, null))));
        new Filing(records)
                .store(key.shard(), records.fetch(key).map(Entry::version).orElse(null), book, Days.of(now));
        return key;
    }
}
