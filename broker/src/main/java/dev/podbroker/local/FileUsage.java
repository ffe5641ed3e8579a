package dev.podbroker.local;

import dev.podbroker.store.Digests;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.UsageRecords;
import dev.podbroker.store.Watchers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Usage records as files. The version of one is the digest of its content. */
final class FileUsage implements UsageRecords {
    private static final String SUFFIX = ".json.gz";

    private final Path folder;
    private final Map<Integer, Entry> open = new ConcurrentHashMap<>();
    private final Watchers<RecordKey> watchers = new Watchers<>();
    private boolean closed;

    FileUsage(Path folder) {
        this.folder = folder;
    }

    /** Reads the open records. */
    void load() {
        outside(Set.of()).stream().filter(RecordKey::isOpen).forEach(this::fetch);
    }

    @Override
    public Optional<Entry> open(int shard) {
        return Optional.ofNullable(open.get(shard));
    }

    @Override
    public Subscription watch(Consumer<RecordKey> changed) {
        return watchers.add(changed);
    }

    @Override
    public synchronized Optional<Entry> fetch(RecordKey key) {
        Entry entry;
        try (InputStream file = Files.newInputStream(fileOf(key))) {
            entry = entryOf(file.readNBytes(LARGEST + 1));
        } catch (NoSuchFileException e) {
            entry = null;
        } catch (IOException e) {
            // It reads as a damaged record, which is reported and keeps no session from starting.
            entry = entryOf(new byte[0]);
        }
        publish(key, entry);
        return Optional.ofNullable(entry);
    }

    @Override
    public List<RecordKey> outside(Set<String> periods) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(SUFFIX))
                    .flatMap(name -> RecordKey.parse(name.substring(0, name.length() - SUFFIX.length())).stream())
                    .filter(key -> !periods.contains(key.period()))
                    .toList();
        } catch (IOException e) {
            throw new StoreException(folder + " cannot be read: " + FileFaults.describe(e), e);
        }
    }

    @Override
    public synchronized String write(RecordKey key, @Nullable String seenVersion, byte[] content) {
        requireOpen();
        if (!Objects.equals(seenVersion, fetch(key).map(Entry::version).orElse(null))) {
            throw new StaleWriteException(key.name());
        }
        try {
            DurableFiles.write(fileOf(key), content);
        } catch (IOException e) {
            throw new StoreException(fileOf(key) + " cannot be written: " + FileFaults.describe(e), e);
        }
        Entry written = entryOf(content);
        publish(key, written);
        return written.version();
    }

    @Override
    public synchronized void delete(RecordKey key) {
        requireOpen();
        try {
            DurableFiles.delete(fileOf(key));
        } catch (IOException e) {
            throw new StoreException(fileOf(key) + " cannot be removed: " + FileFaults.describe(e), e);
        }
        publish(key, null);
    }

    /** Refuses writes from now on, since another broker may take the folder. */
    synchronized void close() {
        closed = true;
    }

    private void requireOpen() {
        if (closed) {
            throw new StoreException("The broker is shutting down", null);
        }
    }

    private void publish(RecordKey key, @Nullable Entry entry) {
        if (key.isOpen()) {
            Entry before = entry == null ? open.remove(key.shard()) : open.put(key.shard(), entry);
            if (!Objects.equals(before == null ? null : before.version(), entry == null ? null : entry.version())) {
                watchers.announce(key);
            }
        }
    }

    private Path fileOf(RecordKey key) {
        return folder.resolve(key.name() + SUFFIX);
    }

    private static Entry entryOf(byte[] content) {
        return new Entry(Digests.sha256(Base64.getEncoder().encodeToString(content)), content);
    }
}
