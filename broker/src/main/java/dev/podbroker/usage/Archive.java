package dev.podbroker.usage;

import dev.podbroker.store.UsageRecords;
import dev.podbroker.store.UsageRecords.Entry;
import dev.podbroker.store.UsageRecords.RecordKey;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The months' records, read when they are asked for. Those used last are kept, still compressed. */
final class Archive {
    private static final long MOST_BYTES = 32L * 1024 * 1024;

    /** What was filed never changes, but for a restore or a repair by hand. */
    private static final Duration KEPT_FOR = Duration.ofMinutes(10);

    private final UsageRecords records;
    private final Map<RecordKey, Kept> kept = new LinkedHashMap<>(16, 0.75f, true);

    private record Kept(Entry entry, LocalDate before, Instant readAt) {
        long size() {
            return entry.content().length;
        }
    }

    Archive(UsageRecords records) {
        this.records = records;
    }

    /** The rows of the days before this one, which must all have been filed. May block. */
    List<Row> rowsBefore(RecordKey key, LocalDate before, Instant now) {
        Kept record = find(key)
                .filter(known -> !known.before().isBefore(before)
                        && now.isBefore(known.readAt().plus(KEPT_FOR)))
                .or(() -> records.fetch(key).map(entry -> new Kept(entry, before, now)))
                .orElse(null);
        if (record == null) {
            return List.of();
        }
        List<Row> rows = Codec.month(key, record.entry().content());
        keep(key, record);
        return rows.stream().filter(row -> row.day().isBefore(before)).toList();
    }

    private synchronized Optional<Kept> find(RecordKey key) {
        return Optional.ofNullable(kept.get(key));
    }

    private synchronized void keep(RecordKey key, Kept record) {
        kept.put(key, record);
        kept.values().removeIf(old -> old.readAt().plus(KEPT_FOR).isBefore(record.readAt()));
        long size = kept.values().stream().mapToLong(Kept::size).sum();
        for (Iterator<Kept> oldest = kept.values().iterator(); size > MOST_BYTES; oldest.remove()) {
            size -= oldest.next().size();
        }
    }
}
