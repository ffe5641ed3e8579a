package dev.podbroker.homes;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The port through which a controller finds every home, whether it still has a session or not. Every method blocks. */
public interface HomeStock {
    /**
     * One home, as the back end holds it.
     *
     * @param location a claim's namespace and name, or a folder's name
     * @param user null unless the back end has it on record
     * @param bytes what a claim can hold, or what a folder does; null if that is not known
     */
    record Item(
            String uid,
            String location,
            String sessionId,
            @Nullable String user,
            @Nullable String sessionName,
            @Nullable Long bytes,
            Instant createdAt,
            boolean deleting) {}

    /**
     * Reads past every cache.
     *
     * @throws StoreException unless all of them could be read
     */
    List<Item> list();

    /**
     * The UIDs of those that a pod or program uses now, be that the broker's or not.
     *
     * @throws StoreException if that cannot be found out
     */
    Set<String> inUse(List<Item> homes);

    /**
     * Begins to delete this very home, and never its successor.
     *
     * @return false, with nothing done, if a pod or program uses it
     * @throws StoreException if that cannot be found out, or it cannot be deleted
     */
    boolean delete(Item home);
}
