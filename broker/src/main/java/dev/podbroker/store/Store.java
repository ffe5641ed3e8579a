package dev.podbroker.store;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.crds.UserSpec;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The broker's resources. Reads come from memory; writes block and must stay off event loops. */
public interface Store {
    Shelf<AppSpec, AppStatus> apps();

    Shelf<SessionSpec, SessionStatus> sessions();

    Shelf<UserSpec, Void> users();

    /** For the controller alone. */
    Revisions revisions();

    UsageRecords usage();

    /** The data of a ConfigMap beside the apps. The same map is returned until it changes. */
    Optional<Map<String, String>> configMap(String name);

    /** Reads a ConfigMap past the cache, where that may lag behind the apps. Blocks. */
    default void refreshConfigMap(String name) {}

    Subscription watchConfigMaps(Consumer<String> changedName);

    /** Whether everything has been read once. Until then, an absent object means nothing. */
    boolean synced();
}
