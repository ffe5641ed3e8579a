package dev.podbroker.store;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where usage is kept, as bytes that mean nothing to a back end. Only the open records are held in memory. A write shows
 * in reads, and has been announced, by the time it returns. Calls that block may throw {@link StoreException}.
 */
public interface UsageRecords {
    /** The period of the records that are still being added to. */
    String OPEN = "open";

    /** The most bytes in one record. A ConfigMap holds 1 MiB. */
    int LARGEST = 900 * 1024;

    /** The period is {@link #OPEN}, or a month such as {@code 2030-01}. The shard is one hex digit. */
    record RecordKey(String period, int shard) {
        public static RecordKey open(int shard) {
            return new RecordKey(OPEN, shard);
        }

        /** The inverse of {@link #name}. */
        public static Optional<RecordKey> parse(String name) {
            return name.matches("(open|\\d{4}-\\d\\d)-[0-9a-f]")
                    ? Optional.of(new RecordKey(
                            name.substring(0, name.length() - 2), Character.digit(name.charAt(name.length() - 1), 16)))
                    : Optional.empty();
        }

        public String name() {
            return period + "-" + Integer.toHexString(shard);
        }

        public boolean isOpen() {
            return period.equals(OPEN);
        }
    }

    /** Nobody may change the content. */
    @SuppressWarnings("ArrayRecordComponent") // Entries are compared by their versions.
    record Entry(String version, byte[] content) {}

    /** An open record, from memory. */
    Optional<Entry> open(int shard);

    /** Announces each change of an open record. The watcher must not block. */
    Subscription watch(Consumer<RecordKey> changed);

    /** Reads past any cache, and brings {@link #open} up to date. Blocks. */
    Optional<Entry> fetch(RecordKey key);

    /** The records of all other periods. Blocks. */
    List<RecordKey> outside(Set<String> periods);

    /**
     * Returns the new version. For the controller alone. Blocks.
     *
     * @param seenVersion null to create the record
     * @throws StaleWriteException if the record is not as it was seen
     */
    String write(RecordKey key, @Nullable String seenVersion, byte[] content);

    /** Does nothing if it is gone. For the controller alone. Blocks. */
    void delete(RecordKey key);
}
