package dev.podbroker.session;

import dev.podbroker.banner.Billboard;
import dev.podbroker.editor.AppSources;
import dev.podbroker.identity.KeySource;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Store;
import dev.podbroker.store.Subscription;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Where the broker keeps its resources and runs its instances: Kubernetes, or this machine. */
public interface Backend extends AutoCloseable {
    Store store();

    Instances instances();

    /** For a process that runs the controller. */
    Workloads workloads();

    /** For a process that runs the controller. */
    default Exposure exposure() {
        return Exposure.NONE;
    }

    /** For a process that runs the controller. */
    default AppSources sources() {
        throw new UnsupportedOperationException("this back end keeps no text of apps");
    }

    default Billboard billboard() {
        throw new UnsupportedOperationException("this back end keeps no banner");
    }

    KeySource keys();

    /** When the broker before this one ended, if its instances ended with it. */
    default Optional<Instant> instancesEndedAt() {
        return Optional.empty();
    }

    /**
     * Follows a Secret that the settings name. Call this before {@link #start}.
     *
     * @return gives its entries as they are now; may block, and throws an exception that says why if it cannot
     */
    default Supplier<Map<String, String>> secret(String name) {
        throw new SettingsException("only a cluster has Secrets, so name files in place of " + name);
    }

    /** Keeps the log of a failed instance, unless it is kept anyway. For the controller. Blocks, and never fails. */
    default void keepLog(Session session, Instance instance) {}

    /** What must not be shown of whatever the instance prints. */
    default List<String> secretsOf(Instance instance) {
        return List.of(instance.secret(keys().keys()));
    }

    /** Where the controller tells admins what happens. */
    default Notices notices(Clock clock) {
        return Notices.NONE;
    }

    default RestartTurns restartTurns(RestartTurns.Replica replica, Clock clock) {
        return RestartTurns.ALONE;
    }

    /** The {@code .dockerconfigjson} of each image pull secret, from memory. For a process that runs the controller. */
    default List<String> pullSecrets() {
        return List.of();
    }

    /** Begins to fill the caches, and returns at once. */
    void start();

    /**
     * Completes when the caches are filled and the keys are known. A later outage does not undo it. All callers get the
     * same future, since copies would complete one by one, and the broker would say it is ready before it serves.
     */
    CompletableFuture<Void> ready();

    /** Calls {@code lead} each time this process becomes the one controller, and closes its result when that ends. */
    Subscription campaign(Supplier<Subscription> lead);

    @Override
    void close();
}
