package dev.podbroker.settings;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where local mode looks unless it is told otherwise. */
public final class LocalFolders {
    private LocalFolders() {}

    /** The one in the working folder, or else the checkout's. */
    public static Path apps() {
        Path here = Path.of("apps");
        return Files.isDirectory(here) ? here : Path.of(System.getProperty("podbroker.checkout", ""), "apps");
    }

    public static Path data() {
        return Path.of(System.getProperty("user.home"), ".pod-broker");
    }
}
