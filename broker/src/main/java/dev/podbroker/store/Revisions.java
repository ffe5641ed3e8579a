package dev.podbroker.store;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import java.util.List;

/** The stored revisions of apps. Nothing is cached, so every method blocks, and may throw {@link StoreException}. */
public interface Revisions {
    /** By number, lowest first. One that cannot be read is left out. */
    List<Revision> of(String app);

    /** Adds the revision. Of one that has its id already, only the number changes. */
    void save(Stored<AppSpec, AppStatus> app, Revision revision);

    /** Does nothing if it is gone. */
    void delete(String app, Revision revision);
}
