package dev.podbroker.usage;

import dev.podbroker.store.Digests;
import dev.podbroker.store.UsageRecords;
import dev.podbroker.store.UsageRecords.Entry;
import dev.podbroker.store.UsageRecords.RecordKey;
import java.time.LocalDate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The open records, from memory. Each version is decoded once, when it is first asked for. */
final class Books {
    /** Frozen, as a user's shard follows from it. */
    static final int SHARDS = 16;

    private static final Read ABSENT = new Read(null, null, null);

    private final UsageRecords records;
    private final Map<Integer, Read> known = new ConcurrentHashMap<>();

    /** With no version there is no such record, and with a fault it cannot be read. Neither has a book. */
    record Read(
            @Nullable String version,
            @Nullable Book book,
            @Nullable String fault) {
        Book orEmpty(LocalDate day) {
            return book == null ? Book.empty(day) : book;
        }
    }

    Books(UsageRecords records) {
        this.records = records;
    }

    static int shardOf(String user) {
        return Character.digit(Digests.sha1(user).charAt(0), SHARDS);
    }

    Read read(int shard) {
        Entry entry = records.open(shard).orElse(null);
        if (entry == null) {
            return ABSENT;
        }
        Read read = known.getOrDefault(shard, ABSENT);
        if (!entry.version().equals(read.version())) {
            try {
                read = new Read(entry.version(), Codec.book(RecordKey.open(shard), entry.content()), null);
            } catch (Codec.UnreadableException e) {
                read = new Read(entry.version(), null, e.getMessage());
            }
            known.put(shard, read);
        }
        return read;
    }
}
