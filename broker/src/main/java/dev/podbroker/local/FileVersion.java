package dev.podbroker.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Tells, without reading a file, whether it has changed. */
record FileVersion(FileTime modified, long size, @Nullable Object key) {
    /** The coarsest timestamps in use, those of FAT. */
    private static final Duration TIMESTAMP_STEP = Duration.ofSeconds(2);

    static FileVersion of(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new IOException("it is not a plain file");
        }
        return new FileVersion(attributes.lastModifiedTime(), attributes.size(), attributes.fileKey());
    }

    /** Whether the file is so new that another change might leave its timestamp as it is. */
    boolean recent() {
        return Math.abs(System.currentTimeMillis() - modified.toMillis()) <= TIMESTAMP_STEP.toMillis();
    }
}
