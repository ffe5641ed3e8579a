package dev.podbroker.cli;

import dev.podbroker.catalog.App;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.store.Revision;
import java.util.List;

/** An app as it is now and its revisions, wherever they are kept. */
interface History extends AutoCloseable {
    App app();

    /** Lowest number first. */
    List<Revision> revisions();

    /**
     * Gives the app this spec, and returns a sentence on what was changed.
     *
     * @throws StoreException if it could not be
     */
    String change(AppSpec spec);

    @Override
    default void close() {}
}
