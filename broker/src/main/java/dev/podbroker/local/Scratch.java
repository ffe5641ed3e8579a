package dev.podbroker.local;

import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folders in which warm instances work. Each goes with its instance, as a pod's own disk does. */
final class Scratch {
    private static final Logger log = LoggerFactory.getLogger(Scratch.class);

    private final Path root;

    Scratch(Path root) {
        this.root = root;
    }

    Path home(String name) {
        return root.resolve(name).resolve("home");
    }

    Path log(String name) {
        return root.resolve(name).resolve("output.log");
    }

    void remove(String name) {
        removeTree(root.resolve(name));
    }

    void removeAll() {
        removeTree(root);
    }

    private static void removeTree(Path folder) {
        try {
            FileTrees.remove(folder);
        } catch (IOException e) {
            log.warn("Cannot remove {}, which a warm instance worked in: {}", folder, FileFaults.describe(e));
        }
    }
}
