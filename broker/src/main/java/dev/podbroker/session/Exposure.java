package dev.podbroker.session;

import dev.podbroker.catalog.Cause;
import dev.podbroker.store.Subscription;
import java.util.Map;
import java.util.Optional;

/** The port that leads apps' own domains to the gateways, for the controller alone. */
public interface Exposure {
    Exposure NONE = new Exposure() {
        @Override
        public Subscription keep() {
            return () -> {};
        }

        @Override
        public Map<String, Optional<State>> of(String app) {
            return Map.of();
        }
    };

    /** Whether one thing that the domains need is in place, and why. */
    record State(boolean holds, Cause cause) {}

    /** Follows each app's {@code status.domains}, until the subscription is closed. */
    Subscription keep();

    /** By the type of the condition that reports it, and empty while it has yet to be looked at. Never blocks. */
    Map<String, Optional<State>> of(String app);
}
