package dev.podbroker.local;

import dev.podbroker.identity.Keys;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The folder that holds local mode's state, for one broker at a time. Every later release must open this layout. */
final class DataFolder implements AutoCloseable {
    private static final String LOCK = "lock";
    private static final String KEYS = "keys.json";
    private static final String SESSIONS = "sessions";
    private static final String USERS = "users";
    static final String REVISIONS = "revisions";
    static final String BUILT_IN_APPS = "built-in-apps";
    private static final String HOMES = "homes";
    private static final String HOME_IDS = "home-ids";
    private static final String LOGS = "logs";
    private static final String PROCESSES = "processes";
    private static final String USAGE = "usage";
    private static final List<String> FOLDERS =
            List.of(SESSIONS, USERS, REVISIONS, HOMES, HOME_IDS, LOGS, PROCESSES, USAGE);
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");

    private final Path root;
    private final FileChannel lock;

    private DataFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    /** Creates what is missing and takes the lock. */
    static DataFolder open(Path folder) {
        Path root = folder.toAbsolutePath().normalize();
        if (!root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            throw new SettingsException("Local mode needs Linux or macOS. On Windows, run it in WSL.");
        }
        try {
            Files.createDirectories(root);
            makePrivate(root);
            for (String name : FOLDERS) {
                if (!Files.isWritable(Files.createDirectories(root.resolve(name)))) {
                    throw new AccessDeniedException(root.resolve(name).toString());
                }
            }
            return new DataFolder(root, lock(root));
        } catch (IOException e) {
            throw new SettingsException("The data folder " + root + " cannot be written: " + FileFaults.describe(e)
                    + ". Fix that, or name another folder with --data.");
        }
    }

    Path homes() {
        return root.resolve(HOMES);
    }

    FileRevisions revisions() {
        return new FileRevisions(root);
    }

    boolean isBuiltIn(Path apps) {
        return apps.startsWith(root.resolve(BUILT_IN_APPS));
    }

    Path banner() {
        return root.resolve("banner.json");
    }

    Path sessions() {
        return root.resolve(SESSIONS);
    }

    Path users() {
        return root.resolve(USERS);
    }

    Path usage() {
        return root.resolve(USAGE);
    }

    Path processes() {
        return root.resolve(PROCESSES);
    }

    /** Under a name that no session's id can have. */
    Path scratch() {
        return homes().resolve(".warm");
    }

    /** Made when it is first needed. */
    Path turn() {
        return root.resolve("turn");
    }

    Path home(String sessionId) {
        return homes().resolve(sessionId);
    }

    Path homeId(String sessionId) {
        return root.resolve(HOME_IDS).resolve(sessionId);
    }

    Path log(String sessionId) {
        return root.resolve(LOGS).resolve(sessionId + ".log");
    }

    Path savedLog(String sessionId) {
        return root.resolve(LOGS).resolve(sessionId + ".last.json");
    }

    /** Reads the keys, making them on the first run. Damaged ones are left for the owner to deal with. */
    Keys keys() {
        Path file = root.resolve(KEYS);
        try {
            if (Files.notExists(file)) {
                DurableFiles.write(file, Json.tree(Keys.generate()).toPrettyString() + "\n");
            }
            Map<String, String> entries = new HashMap<>();
            Json.parse(Files.readString(file), JsonNode.class)
                    .properties()
                    .forEach(entry ->
                            entries.put(entry.getKey(), entry.getValue().asString("")));
            return Keys.parse(entries);
        } catch (JacksonException e) {
            throw unusableKeys(file, "it is not JSON"); // The parser's message may quote a key.
        } catch (IOException | IllegalArgumentException e) {
            throw unusableKeys(file, FileFaults.describe(e));
        }
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static SettingsException unusableKeys(Path file, String why) {
        return new SettingsException("The keys in " + file + " cannot be used: " + why
                + ". Restore the file, or delete it to get new keys, which only signs everyone out.");
    }

    /** A folder that serves another purpose, such as /tmp, must not have its permissions changed. */
    private static void makePrivate(Path root) throws IOException {
        if (OWNER_ONLY.containsAll(Files.getPosixFilePermissions(root))) {
            return;
        }
        try (Stream<Path> entries = Files.list(root)) {
            if (!Files.exists(root.resolve(KEYS))
                    && entries.map(entry -> entry.getFileName().toString())
                            .anyMatch(name -> !FOLDERS.contains(name) && !name.equals(LOCK))) {
                throw new SettingsException("The data folder " + root
                        + " holds other files and is open to other users. Name a new or empty folder with --data.");
            }
        }
        Files.setPosixFilePermissions(root, OWNER_ONLY);
    }

    private static FileChannel lock(Path root) throws IOException {
        FileChannel channel = FileChannel.open(root.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        boolean locked = false;
        try {
            locked = channel.tryLock() != null;
        } catch (OverlappingFileLockException ignored) {
            // The other broker is in this very process.
        } finally {
            if (!locked) {
                channel.close();
            }
        }
        if (!locked) {
            throw new SettingsException("The data folder " + root
                    + " is in use by another broker. Stop that one, or name another folder with --data.");
        }
        return channel;
    }
}
