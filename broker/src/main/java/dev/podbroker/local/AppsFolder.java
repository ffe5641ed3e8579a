package dev.podbroker.local;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.AppFile;
import dev.podbroker.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** What the YAML files under a folder declare, for one thread at a time. Each error is reported once while it lasts. */
final class AppsFolder {
    private final Path root;
    private final Path ignored;
    private final Consumer<String> report;

    /** In the order in which they were first seen, so that a new copy of a file takes no name from the original. */
    private final Map<Path, WatchedFile> files = new LinkedHashMap<>();

    private final Lingering<AppDocument> apps = new Lingering<>();
    private final Lingering<Map<String, String>> configMaps = new Lingering<>();
    private Set<String> reported = Set.of();

    /**
     * The folder at one moment.
     *
     * @param settled false while some change has yet to be read
     */
    record Content(Map<String, AppDocument> apps, Map<String, Map<String, String>> configMaps, boolean settled) {}

    /** Nothing under {@code ignored} is an app, should it lie inside {@code root}. */
    AppsFolder(Path root, Path ignored, Consumer<String> report) {
        this.root = root;
        this.ignored = ignored;
        this.report = report;
    }

    /** The folder's absolute path, if its files can be listed. */
    static Path checked(Path folder) {
        Path root = folder.toAbsolutePath().normalize();
        if (!Files.isDirectory(root)) {
            throw new SettingsException(
                    "There is no apps folder " + root + ". Create it, or name another with --apps.");
        }
        try {
            AppFile.filesUnder(root);
            return root;
        } catch (IOException e) {
            throw new SettingsException("The apps folder " + root + " cannot be read: " + FileFaults.describe(e)
                    + ". Fix that, or name another folder with --apps.");
        }
    }

    Path root() {
        return root;
    }

    /** {@code now} is the time of a {@link System#nanoTime} ticker. */
    Content look(long now) {
        Set<String> complaints = new LinkedHashSet<>();
        try {
            AppFile.filesUnder(root).stream()
                    .filter(path -> !path.startsWith(ignored))
                    .forEach(path -> files.computeIfAbsent(path, WatchedFile::new));
            files.values().removeIf(file -> file.gone(now));
        } catch (IOException e) {
            complaints.add("No app is added or removed while " + root + " cannot be read: " + FileFaults.describe(e));
        }
        for (WatchedFile file : files.values()) {
            file.look(now);
            complaints.addAll(file.complaints());
        }
        Content content = new Content(
                apps.with(merge("app", WatchedFile::apps, complaints), now),
                configMaps.with(merge("ConfigMap", WatchedFile::configMaps, complaints), now),
                files.values().stream().noneMatch(WatchedFile::pending));
        complaints.stream().filter(complaint -> !reported.contains(complaint)).forEach(report);
        reported = complaints;
        return content;
    }

    private <T> Map<String, T> merge(String kind, Function<WatchedFile, Map<String, T>> part, Set<String> complaints) {
        Map<String, T> merged = new HashMap<>();
        Map<String, Path> owners = new HashMap<>();
        for (WatchedFile file : files.values()) {
            part.apply(file).forEach((name, value) -> {
                Path owner = owners.putIfAbsent(name, file.path());
                if (owner == null) {
                    merged.put(name, value);
                } else if (Files.exists(owner)) { // Otherwise the file has merely been renamed.
                    complaints.add(file.path() + ": the " + kind + " " + name + " is ignored, since " + owner
                            + " has one of that name");
                }
            });
        }
        return merged;
    }
}
