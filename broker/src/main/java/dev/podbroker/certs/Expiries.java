package dev.podbroker.certs;

import dev.podbroker.store.Subscription;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** When each certificate that this process serves or keeps runs out. */
public final class Expiries {
    private final Set<Supplier<Map<String, Instant>>> holders = ConcurrentHashMap.newKeySet();

    public Subscription add(Supplier<Map<String, Instant>> holder) {
        holders.add(holder);
        return () -> holders.remove(holder);
    }

    /** By where each comes from, such as {@code the Secret pod-broker-tls}. Never blocks. */
    public Map<String, Instant> all() {
        Map<String, Instant> all = new TreeMap<>();
        holders.forEach(holder -> all.putAll(holder.get()));
        return all;
    }
}
