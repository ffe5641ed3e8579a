package dev.podbroker.local;

import dev.podbroker.banner.Banner;
import dev.podbroker.banner.Billboard;
import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The banner as a file in the data folder, which is read at the start. */
final class FileBillboard implements Billboard {
    private static final Logger log = LoggerFactory.getLogger(FileBillboard.class);

    private final Path file;
    private volatile @Nullable Banner current;

    FileBillboard(Path file) {
        this.file = file;
        try {
            if (Files.exists(file)) {
                Map<String, String> stored = new HashMap<>();
                Json.parse(Files.readString(file), JsonNode.class)
                        .forEachEntry((field, value) -> stored.put(field, value.asString("")));
                current = Banner.read(stored).orElse(null);
            }
        } catch (IOException | JacksonException e) {
            log.warn("No banner is shown, since {} cannot be read: {}", file, FileFaults.describe(e));
        }
    }

    @Override
    public Optional<Banner> get() {
        return Optional.ofNullable(current);
    }

    @Override
    public synchronized void put(@Nullable Banner banner) {
        try {
            if (banner == null) {
                DurableFiles.delete(file);
            } else {
                DurableFiles.write(file, Json.tree(banner.stored()).toPrettyString() + "\n");
            }
            current = banner;
        } catch (IOException e) {
            throw new StoreException(file + " cannot be written: " + FileFaults.describe(e), e);
        }
    }
}
