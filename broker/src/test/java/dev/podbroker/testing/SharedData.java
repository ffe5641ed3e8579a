package dev.podbroker.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** Upstream data that some tests check against. It lies beside the checkout, as it is not ours to ship. */
public final class SharedData {
    private SharedData() {}

    /** A file or folder under {@code ../shared}, or under {@code PODBROKER_SHARED} if that is set. */
    public static Path of(String relative) {
        String elsewhere = System.getenv("PODBROKER_SHARED");
        Path root = elsewhere == null ? Prerequisites.checkout().resolveSibling("shared") : Path.of(elsewhere);
        Path path = root.resolve(relative);
        if (!Files.exists(path)) {
            throw Prerequisites.missing("There is no " + path + "; docs/testing.md says what belongs there.");
        }
        return path;
    }
}
