package dev.podbroker.local;

import dev.podbroker.store.Subscription;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One term as the controller, which may be called off before it begins. */
final class Campaign {
    private static final Logger log = LoggerFactory.getLogger(Campaign.class);

    private final Supplier<Subscription> lead;
    private @Nullable Subscription term;
    private boolean closed;

    Campaign(Supplier<Subscription> lead) {
        this.lead = lead;
    }

    synchronized void win() {
        try {
            if (!closed) {
                term = lead.get();
            }
        } catch (RuntimeException e) {
            log.error("The controller could not start", e);
        }
    }

    synchronized void close() {
        closed = true;
        Subscription ending = term;
        term = null;
        if (ending != null) {
            ending.close();
        }
    }
}
