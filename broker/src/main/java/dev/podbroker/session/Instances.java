package dev.podbroker.session;

import dev.podbroker.store.Subscription;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Consumer;

/** The reading half of the {@link Workloads} port, which is all that a gateway has. Reads come from memory. */
public interface Instances {
    Optional<Instance> find(String sessionId);

    Collection<Instance> all();

    /** Announces every instance that appears, changes or goes. The watcher must not block. */
    Subscription watch(Consumer<String> changedSessionId);

    /** Whether every instance has been seen once. Until then, an absent one means nothing. */
    boolean synced();
}
