package dev.podbroker.local;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.session.Homes;
import dev.podbroker.session.SessionKey;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import io.fabric8.kubernetes.api.model.Quantity;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Homes as folders, which have no size. Each has an id in a file apart, where its app does not come across it. */
final class FolderHomes implements Homes {
    private static final Logger log = LoggerFactory.getLogger(FolderHomes.class);
    private static final String DISCARDED = ".deleted-";

    private final DataFolder data;
    private final Predicate<String> hasInstance;
    private final Executor threads;
    private final Watchers<String> watchers = new Watchers<>();

    FolderHomes(DataFolder data, Predicate<String> hasInstance, Executor threads) {
        this.data = data;
        this.hasInstance = hasInstance;
        this.threads = threads;
    }

    @Override
    public Optional<Homes.Volume> find(SessionKey key) {
        // A session's file may name anything, and the id becomes a path.
        return AppRules.isName(key.app()) ? find(key.id()) : Optional.empty();
    }

    synchronized Optional<Homes.Volume> find(String id) {
        Path idFile = data.homeId(id);
        try {
            if (!Files.isDirectory(data.home(id))) {
                Files.deleteIfExists(idFile);
                return Optional.empty();
            }
            if (Files.notExists(idFile)) {
                Files.createDirectories(idFile.getParent());
                DurableFiles.write(idFile, UUID.randomUUID() + "\n");
            }
            return Optional.of(new Homes.Volume(Files.readString(idFile).strip(), null, null, null, false));
        } catch (IOException e) {
            throw new StoreException(idFile + " cannot be used: " + FileFaults.describe(e), e);
        }
    }

    @Override
    public Subscription watch(Consumer<String> changedSessionId) {
        return watchers.add(changedSessionId);
    }

    @Override
    public void delete(SessionKey key, String uid) {
        if (AppRules.isName(key.app()) && !deleteUnlessUsed(key.id(), uid)) {
            throw new StoreException("A program still uses them.", null);
        }
    }

    boolean isUsed(String id) {
        return hasInstance.test(id);
    }

    /** The folder is moved aside first, so that no start ever finds half a home. False if a program uses it. */
    synchronized boolean deleteUnlessUsed(String id, String uid) {
        if (isUsed(id)) {
            return false;
        }
        if (find(id).filter(home -> home.uid().equals(uid)).isEmpty()) {
            return true;
        }
        Path discarded = data.homes().resolve(DISCARDED + UUID.randomUUID());
        try {
            Files.move(data.home(id), discarded, StandardCopyOption.ATOMIC_MOVE);
            DurableFiles.delete(data.homeId(id));
        } catch (IOException e) {
            throw new StoreException(FileFaults.describe(e), e);
        }
        threads.execute(() -> purge(discarded));
        watchers.announce(id);
        return true;
    }

    @Override
    public void grow(SessionKey key, String uid, Quantity size) {
        throw new StoreException("In local mode a home has no size.", null);
    }

    /** Finishes the deletions that an earlier broker began. */
    void purgeLeftovers() throws IOException {
        try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(data.homes(), DISCARDED + "*")) {
            leftovers.forEach(folder -> threads.execute(() -> purge(folder)));
        }
    }

    private static void purge(Path discarded) {
        try {
            FileTrees.remove(discarded);
        } catch (IOException e) {
            log.warn(
                    "{} is what is left of a deleted home, and cannot be removed: {}",
                    discarded,
                    FileFaults.describe(e));
        }
    }
}
