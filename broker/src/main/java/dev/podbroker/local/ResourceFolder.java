package dev.podbroker.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Pattern;
import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A folder of {@code NAME.json} files and its image in memory. Files may be added, edited and removed by hand. */
final class ResourceFolder<P, S> {
    private static final Logger log = LoggerFactory.getLogger(ResourceFolder.class);
    private static final String SUFFIX = ".json";

    /** Kubernetes' names, as far as they leave room for a suffix in a file's name. */
    private static final Pattern NAME = Pattern.compile("[a-z0-9]([-.a-z0-9]{0,238}[a-z0-9])?");

    private final Path folder;
    private final Class<P> specType;
    private final Class<S> statusType;
    private final Clock clock;
    private final Map<String, Entry<P, S>> entries = new ConcurrentHashMap<>();
    private final Map<String, FileVersion> versionsRead = new HashMap<>();
    private final Watchers<String> watchers = new Watchers<>();

    /**
     * One resource.
     *
     * @param file as it was last read
     * @param json the last that could be read, with its metadata brought up to date
     */
    record Entry<P, S>(ResourceFile file, ObjectNode json, Stored<P, S> stored) {}

    ResourceFolder(Path folder, Class<P> specType, Class<S> statusType, Clock clock) {
        this.folder = folder;
        this.specType = specType;
        this.statusType = statusType;
        this.clock = clock;
    }

    static boolean isName(String name) {
        return NAME.matches(name);
    }

    Path fileOf(String name) {
        return folder.resolve(name + SUFFIX);
    }

    Optional<Stored<P, S>> get(String name) {
        return Optional.ofNullable(entries.get(name)).map(Entry::stored);
    }

    List<Stored<P, S>> list() {
        return entries.values().stream().map(Entry::stored).toList();
    }

    Subscription watch(Consumer<String> changedName) {
        return watchers.add(changedName);
    }

    /** Takes in the files that have changed. */
    void refresh() throws IOException {
        Set<String> names = new TreeSet<>(entries.keySet());
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
            for (Path file : files) {
                String name = file.getFileName().toString();
                names.add(name.substring(0, name.length() - SUFFIX.length()));
            }
        }
        names.stream().filter(ResourceFolder::isName).forEach(this::reloadIfChanged);
    }

    /** Reads the file itself. One that is damaged keeps its last good version, so that its session runs on. */
    synchronized Optional<Entry<P, S>> reload(String name) {
        versionsRead.remove(name);
        if (Files.notExists(fileOf(name), LinkOption.NOFOLLOW_LINKS)) {
            if (entries.remove(name) != null) {
                watchers.announce(name);
            }
            return Optional.empty();
        }
        Entry<P, S> earlier = entries.get(name);
        ResourceFile file = ResourceFile.read(fileOf(name));
        if (earlier != null && earlier.file().equals(file)) {
            return Optional.of(earlier);
        }
        if (file.damage() != null) {
            log.error("{} cannot be read, and is left as it is: {}", fileOf(name), file.damage());
            if (earlier != null) {
                Entry<P, S> kept = new Entry<>(file, earlier.json(), earlier.stored());
                entries.put(name, kept);
                return Optional.of(kept);
            }
        }
        return Optional.of(publish(name, file, withMetadata(name, file.json(), earlier)));
    }

    synchronized Stored<P, S> write(String name, ObjectNode json) {
        String text = json.toPrettyString() + "\n";
        if (text.getBytes(UTF_8).length > ResourceFile.LARGEST) {
            throw new StoreException(name + " would be larger than " + ResourceFile.LARGEST + " bytes", null);
        }
        try {
            DurableFiles.write(fileOf(name), text);
        } catch (IOException e) {
            throw new StoreException(fileOf(name) + " cannot be written: " + FileFaults.describe(e), e);
        }
        // Parsed again, so that it equals what the next read finds, down to the types of its numbers.
        ObjectNode written = Json.parse(text, ObjectNode.class);
        return publish(name, new ResourceFile(written, null), written).stored();
    }

    synchronized void delete(String name) {
        try {
            DurableFiles.delete(fileOf(name));
        } catch (IOException e) {
            throw new StoreException(fileOf(name) + " cannot be removed: " + FileFaults.describe(e), e);
        }
        reload(name);
    }

    private synchronized void reloadIfChanged(String name) {
        try {
            FileVersion version = FileVersion.of(fileOf(name));
            if (!version.equals(versionsRead.get(name))) {
                boolean recent = version.recent();
                if (reload(name).filter(entry -> entry.file().damage() == null).isPresent() && !recent) {
                    versionsRead.put(name, version);
                }
            }
        } catch (IOException e) {
            reload(name);
        }
    }

    /** Whoever edits a file by hand leaves its versions as they were, or leaves them out. */
    private ObjectNode withMetadata(String name, ObjectNode read, @Nullable Entry<P, S> earlier) {
        ObjectNode json = read.deepCopy();
        ObjectNode metadata = json.withObjectProperty("metadata");
        if (earlier != null && Metadata.continues(metadata, earlier.stored().metadata())) {
            Metadata.succeed(metadata, earlier.stored().metadata(), ResourceFile.specsDiffer(earlier.json(), json));
        } else {
            Metadata.complete(metadata, name, clock);
        }
        return json;
    }

    private Entry<P, S> publish(String name, ResourceFile file, ObjectNode json) {
        ObjectMeta metadata = Json.convert(json.path("metadata"), ObjectMeta.class);
        Stored<P, S> stored = file.damage() == null
                ? Stored.read(metadata, part(json, "spec"), part(json, "status"), specType, statusType)
                : new Stored<>(metadata, null, null, fileOf(name) + " cannot be read: " + file.damage());
        Entry<P, S> entry = new Entry<>(file, json, stored);
        entries.put(name, entry);
        watchers.announce(name);
        return entry;
    }

    private static @Nullable JsonNode part(ObjectNode json, String name) {
        return json.hasNonNull(name) ? json.get(name) : null;
    }
}
