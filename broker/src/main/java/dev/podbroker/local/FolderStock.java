package dev.podbroker.local;

import dev.podbroker.homes.HomeStock;
import dev.podbroker.homes.SessionId;
import dev.podbroker.session.Homes;
import dev.podbroker.store.StoreException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Every folder that is a home, with the size of its files. */
final class FolderStock implements HomeStock {
    /** For measuring them all. Those that are not reached by then have no size. */
    private static final Duration LONGEST_COUNT = Duration.ofSeconds(5);

    private final DataFolder data;
    private final FolderHomes homes;
    private final Clock clock;

    FolderStock(DataFolder data, FolderHomes homes, Clock clock) {
        this.data = data;
        this.homes = homes;
        this.clock = clock;
    }

    @Override
    public List<HomeStock.Item> list() {
        Instant deadline = clock.instant().plus(LONGEST_COUNT);
        List<HomeStock.Item> items = new ArrayList<>();
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(data.homes())) {
            for (Path folder : folders) {
                String id = folder.getFileName().toString();
                Homes.Volume home =
                        SessionId.parse(id).flatMap(parsed -> homes.find(id)).orElse(null);
                if (home != null) {
                    Instant made = Files.getLastModifiedTime(data.homeId(id))
                            .toInstant()
                            .truncatedTo(ChronoUnit.SECONDS);
                    items.add(
                            new HomeStock.Item(home.uid(), id, id, null, null, sizeOf(folder, deadline), made, false));
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            throw new StoreException(data.homes() + " cannot be read: " + FileFaults.describe(e), e);
        }
        return items;
    }

    @Override
    public Set<String> inUse(List<HomeStock.Item> items) {
        return items.stream()
                .filter(home -> homes.isUsed(home.sessionId()))
                .map(HomeStock.Item::uid)
                .collect(Collectors.toSet());
    }

    @Override
    public boolean delete(HomeStock.Item home) {
        return homes.deleteUnlessUsed(home.sessionId(), home.uid());
    }

    /** Follows no link, and passes over what a running app removes or hides meanwhile. */
    private @Nullable Long sizeOf(Path folder, Instant deadline) {
        LongAdder bytes = new LongAdder();
        try {
            Files.walkFileTree(folder, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    bytes.add(attributes.size());
                    return clock.instant().isBefore(deadline) ? FileVisitResult.CONTINUE : FileVisitResult.TERMINATE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException failure) {
                    return FileVisitResult.CONTINUE;
                }
            });
        } catch (IOException e) {
            return null;
        }
        return clock.instant().isBefore(deadline) ? bytes.sum() : null;
    }
}
