package dev.podbroker.store;

import java.util.Collection;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The stored objects of one kind, with spec {@code P} and status {@code S}.
 *
 * <p>A write shows in reads, and has been announced to watchers, by the time it returns. Writes throw {@link
 * StaleWriteException} when they lose a race, and {@link StoreException} when the store fails.
 */
public interface Shelf<P, S> {
    /** The same instance is returned until the object changes. */
    Optional<Stored<P, S>> get(String name);

    Collection<Stored<P, S>> list();

    /** Announces every object that is added, changed or removed from now on. The watcher must not block. */
    Subscription watch(Consumer<String> changedName);

    /** Reads past the cache, for decisions that must not rest on an absence that may be stale. Blocks. */
    Optional<Stored<P, S>> fetch(String name);

    Stored<P, S> create(String name, P spec);

    /** Applies {@code edit} to a copy of the spec and stores it, unless the object has changed since it was seen. */
    Stored<P, S> updateSpec(Stored<P, S> seen, Consumer<P> edit);

    Stored<P, S> updateStatus(Stored<P, S> seen, S status);

    Stored<P, S> annotate(Stored<P, S> seen, String key, String value);

    /** Removes the object, unless it has changed, gone or been replaced since it was seen. */
    void delete(Stored<P, S> seen);
}
