package dev.podbroker.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.SortedMap;

/**
 * Where the apps that come with the program are unpacked, since processes cannot run from a jar. The folder is named by
 * its content and written once, so an upgrade brings its own apps and overwrites nobody's edits.
 */
public final class BuiltInFolder {
    private BuiltInFolder() {}

    /** Takes the files by their relative paths. */
    public static Path unpack(SortedMap<String, byte[]> files, Path dataFolder) {
        Path folder = dataFolder
                .toAbsolutePath()
                .normalize()
                .resolve(DataFolder.BUILT_IN_APPS)
                .resolve(Json.digest(files));
        if (Files.isDirectory(folder)) {
            return folder;
        }
        // Opened for its checks and its lock.
        try (DataFolder unused = DataFolder.open(dataFolder)) {
            Path draft = folder.resolveSibling(".draft-" + folder.getFileName());
            for (Map.Entry<String, byte[]> entry : files.entrySet()) {
                Path file = draft.resolve(entry.getKey());
                Files.createDirectories(file.getParent());
                Files.write(file, entry.getValue());
                // A jar keeps no permissions.
                if (new String(entry.getValue(), ISO_8859_1).startsWith("#!")) {
                    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
                }
            }
            return Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new SettingsException("The built-in apps cannot be unpacked: " + FileFaults.describe(e)
                    + ". Fix that, or name a folder of apps with --apps.");
        }
    }
}
