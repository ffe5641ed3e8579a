package dev.podbroker.usage;

import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.UsageRecords;
import dev.podbroker.store.Watchers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@link UsageRecords} port in memory, for one thread. */
public final class MemoryUsage implements UsageRecords {
    /** Is told of each write beforehand, and may throw or write first. */
    public Consumer<RecordKey> beforeWrite = key -> {};

    public int writes;

    private final Map<RecordKey, Entry> entries = new HashMap<>();
    private final Watchers<RecordKey> watchers = new Watchers<>();

    @Override
    public Optional<Entry> open(int shard) {
        return fetch(RecordKey.open(shard));
    }

    @Override
    public Subscription watch(Consumer<RecordKey> changed) {
        return watchers.add(changed);
    }

    @Override
    public Optional<Entry> fetch(RecordKey key) {
        return Optional.ofNullable(entries.get(key));
    }

    @Override
    public List<RecordKey> outside(Set<String> periods) {
        return entries.keySet().stream()
                .filter(key -> !periods.contains(key.period()))
                .toList();
    }

    @Override
    public String write(RecordKey key, @Nullable String seenVersion, byte[] content) {
        beforeWrite.accept(key);
        if (!Objects.equals(seenVersion, fetch(key).map(Entry::version).orElse(null))) {
            throw new StaleWriteException(key.name());
        }
        String version = String.valueOf(++writes);
        entries.put(key, new Entry(version, content));
        if (key.isOpen()) {
            watchers.announce(key);
        }
        return version;
    }

    @Override
    public void delete(RecordKey key) {
        entries.remove(key);
    }
}
