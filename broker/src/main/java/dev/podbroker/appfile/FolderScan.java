package dev.podbroker.appfile;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds the app files in a folder. A folder that cannot be read fails the scan, lest its apps be taken for deleted. */
final class FolderScan extends SimpleFileVisitor<Path> {
    static final int MAX_DEPTH = 8;

    /** More than this means that the wrong folder was named. */
    private static final int MAX_FILES = 10_000;

    private final Path root;
    private final List<Path> found = new ArrayList<>();

    private FolderScan(Path root) {
        this.root = root;
    }

    static List<Path> filesUnder(Path folder) throws IOException {
        if (!Files.readAttributes(folder, BasicFileAttributes.class).isDirectory()) {
            throw new NotDirectoryException(folder.toString());
        }
        FolderScan scan = new FolderScan(folder);
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), MAX_DEPTH + 1, scan);
        return scan.found.stream().sorted().toList();
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
        return isHidden(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
        String name = nameOf(file).toLowerCase(Locale.ROOT);
        boolean yaml = name.endsWith(".yaml") || name.endsWith(".yml");
        boolean leftover = name.startsWith("#") || name.startsWith("~");
        // A link that leads nowhere is listed, so that reading it says so. A pipe would block the reader.
        if (yaml && !leftover && !isHidden(file) && (attributes.isRegularFile() || attributes.isSymbolicLink())) {
            found.add(file);
        }
        if (found.size() > MAX_FILES) {
            throw new IOException(root + " holds more than " + MAX_FILES + " YAML files");
        }
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
        boolean vanished = failure instanceof NoSuchFileException && !path.equals(root);
        if (vanished || failure instanceof FileSystemLoopException || isHidden(path)) {
            return FileVisitResult.CONTINUE;
        }
        throw failure;
    }

    private boolean isHidden(Path path) {
        return !path.equals(root) && nameOf(path).startsWith(".");
    }

    private static String nameOf(Path path) {
        return String.valueOf(path.getFileName());
    }
}
