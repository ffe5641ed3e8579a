package dev.podbroker.settings;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Where local mode looks unless it is told otherwise. */
public final class LocalFolders {
    /** Stands for the apps in the jar, wherever a folder of apps is named. */
    public static final Path BUILT_IN = Path.of("@built-in");

    private LocalFolders() {}

    /** The one in the working folder, or else the checkout's, or else {@link #BUILT_IN}. */
    public static Path apps() {
        return Stream.of(Path.of("apps"), Path.of(System.getProperty("podbroker.checkout", ""), "apps"))
                .filter(Files::isDirectory)
                .findFirst()
                .orElse(BUILT_IN);
    }

    public static Path data() {
        return Path.of(System.getProperty("user.home"), ".pod-broker");
    }
}
