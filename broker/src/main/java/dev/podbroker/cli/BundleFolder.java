package dev.podbroker.cli;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.settings.SettingsException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** ConfigMaps as folders, each with one file for a key. They come after those that the app files hold. */
final class BundleFolder {
    private static final long MOST_BYTES = 1 << 20;

    private final @Nullable Path root;
    private final Map<String, Optional<Map<String, String>>> read = new HashMap<>();

    /** The root is null if none was named. */
    BundleFolder(@Nullable Path root) {
        if (root != null && !Files.isDirectory(root)) {
            throw new SettingsException("--bundles: " + root + " is no folder");
        }
        this.root = root;
    }

    Function<String, Optional<Map<String, String>>> behind(Map<String, Map<String, String>> configMaps) {
        return name -> Optional.ofNullable(configMaps.get(name)).or(() -> read.computeIfAbsent(name, this::read));
    }

    private Optional<Map<String, String>> read(String name) {
        if (root == null || !AppRules.isObjectName(name) || !Files.isDirectory(root.resolve(name))) {
            return Optional.empty();
        }
        Path reading = root.resolve(name);
        Map<String, String> data = new TreeMap<>();
        long bytes = 0;
        try (Stream<Path> entries = Files.list(reading)) {
            for (Path file : entries.filter(Files::isRegularFile).toList()) {
                reading = file;
                bytes += Files.size(file);
                if (bytes > MOST_BYTES) {
                    throw new SettingsException(root.resolve(name) + " holds more than the 1 MiB that a ConfigMap can");
                }
                // As with kubectl, what is no text is not among a ConfigMap's data.
                text(file).ifPresent(text -> data.put(file.getFileName().toString(), text));
            }
        } catch (IOException e) {
            throw new SettingsException(reading + " cannot be read: " + e);
        }
        return Optional.of(data);
    }

    private static Optional<String> text(Path file) throws IOException {
        try {
            return Optional.of(Files.readString(file));
        } catch (CharacterCodingException e) {
            return Optional.empty();
        }
    }
}
