package dev.podbroker.work;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.podbroker.store.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices when the content of any of some files is no longer what it was at first. It follows links anew at each look. */
public final class FileChanges {
    private static final Logger log = LoggerFactory.getLogger(FileChanges.class);

    /** Of a larger file, the rest counts only by its length. */
    private static final int MOST_READ = 4 * 1024 * 1024;

    private static final String UNREADABLE = "";

    private final Map<Path, String> first;
    private Map<Path, String> last;

    /** A file that cannot be read yet draws a warning, and has changed once it can. */
    public FileChanges(List<Path> files) {
        first = read(files);
        last = first;
        first.forEach((file, content) -> {
            if (content.equals(UNREADABLE)) {
                log.warn("{} is not a file that can be read. It counts as changed when it becomes one", file);
            }
        });
    }

    /** The files that differ. One counts only when two looks in a row agree, since it may be half written or mid-swap. */
    public List<Path> look() {
        Map<Path, String> now = read(first.keySet());
        Map<Path, String> before = last;
        last = now;
        return now.equals(before)
                ? first.keySet().stream()
                        .filter(file -> !Objects.equals(now.get(file), first.get(file)))
                        .toList()
                : List.of();
    }

    private static Map<Path, String> read(Collection<Path> files) {
        Map<Path, String> contents = new LinkedHashMap<>();
        files.forEach(file -> contents.put(file, fingerprint(file)));
        return contents;
    }

    private static String fingerprint(Path file) {
        if (!Files.isRegularFile(file)) {
            return UNREADABLE;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return Digests.sha256(new String(in.readNBytes(MOST_READ), ISO_8859_1)) + Files.size(file);
        } catch (IOException e) {
            return UNREADABLE;
        }
    }
}
