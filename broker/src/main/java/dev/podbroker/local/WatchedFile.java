package dev.podbroker.local;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.AppFile;
import dev.podbroker.appfile.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The last good content of one app file. Times are those of a {@link System#nanoTime} ticker. */
final class WatchedFile {
    /** A file is read once it has not changed for this long, since an editor may be halfway through saving it. */
    static final Duration QUIET = Duration.ofMillis(200);

    /** Something must be absent for this long to count as removed, since editors save by moving files about. */
    static final Duration ABSENCE = Duration.ofSeconds(1);

    private final Path path;
    private final Map<String, AppDocument> apps = new LinkedHashMap<>();
    private final Map<String, Map<String, String>> configMaps = new HashMap<>();
    private List<String> complaints = List.of();
    private @Nullable FileVersion version;
    private long changedAt;
    private @Nullable Long absentSince;
    private boolean pending = true;
    private boolean readAgain;

    WatchedFile(Path path) {
        this.path = path;
    }

    Path path() {
        return path;
    }

    Map<String, AppDocument> apps() {
        return apps;
    }

    Map<String, Map<String, String>> configMaps() {
        return configMaps;
    }

    List<String> complaints() {
        return complaints;
    }

    /** Whether a change has been seen but not yet read. */
    boolean pending() {
        return pending;
    }

    /** Whether the file is certainly not there, and has not been for a while. */
    boolean gone(long now) {
        if (!Files.notExists(path, LinkOption.NOFOLLOW_LINKS)) {
            absentSince = null;
            return false;
        }
        absentSince = requireNonNullElse(absentSince, now);
        return now - absentSince >= ABSENCE.toNanos();
    }

    void look(long now) {
        try {
            FileVersion seen = FileVersion.of(path);
            if (!seen.equals(version)) {
                version = seen;
                changedAt = now;
                pending = true;
            } else if ((pending || readAgain) && now - changedAt >= QUIET.toNanos()) {
                read(seen);
            }
        } catch (IOException e) {
            version = null;
            pending = false;
            if (!Files.notExists(path, LinkOption.NOFOLLOW_LINKS)) {
                complaints = List.of(path + " cannot be read: " + FileFaults.describe(e));
            }
        }
    }

    private void read(FileVersion seen) throws IOException {
        boolean recent = seen.recent();
        AppFile file = AppFile.read(path);
        if (!seen.equals(FileVersion.of(path))) {
            return;
        }
        pending = false;
        readAgain = recent || !file.complete(); // A chmod mends a file without giving it a new version.
        if (seen.size() == 0 && !(apps.isEmpty() && configMaps.isEmpty())) {
            complaints = List.of(path + " is empty, so its last content still counts. Delete it to remove its apps.");
            return;
        }
        if (file.complete()) {
            apps.clear();
            configMaps.clear();
        }
        file.configMaps().forEach(configMaps::putIfAbsent);
        List<String> found = new ArrayList<>();
        file.allFindings().stream().filter(Finding::isError).forEach(finding -> found.add(finding.toString()));
        Set<String> names = new HashSet<>();
        for (AppDocument app : file.apps()) {
            apps.putIfAbsent(app.name(), app);
            if (!names.add(app.name())) {
                found.add(path + " defines the app " + app.name() + " more than once. The first one counts.");
            }
        }
        complaints = found;
    }
}
