package dev.podbroker.session;

import dev.podbroker.catalog.Cause;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The part of the {@link Workloads} port that keeps sessions' files. A start creates a home; only {@link #delete} ends one. */
public interface Homes {
    /**
     * One home.
     *
     * @param uid never used again, unlike the session's id
     * @param size what it holds; null where homes have no limit
     * @param askedSize what it has been asked to hold, which is more while it grows; null if it cannot be asked now
     * @param growth how an unfinished growth stands
     */
    record Volume(
            String uid,
            @Nullable Quantity size,
            @Nullable Quantity askedSize,
            @Nullable Cause growth,
            boolean deleting) {}

    /** May block. */
    Optional<Volume> find(SessionKey key);

    /** Announces the homes that change or go. The watcher must not block. */
    Subscription watch(Consumer<String> changedSessionId);

    /**
     * Begins to delete this very home, and never its successor. Blocks.
     *
     * @throws StoreException with the cause, if the session has an instance or it cannot be done
     */
    void delete(SessionKey key, String uid);

    /**
     * Begins to make this very home larger. Blocks.
     *
     * @throws StoreException if it cannot be done, with the cause
     */
    void grow(SessionKey key, String uid, Quantity size);
}
