package dev.podbroker.podapi;

import dev.podbroker.identity.KeySource;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.store.Digests;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Finds the instance that a secret belongs to. A pod need not know its session, which a warm one does not. */
final class InstanceSecrets {
    private record Owner(String sessionId, String uid) {}

    private final Instances instances;
    private final KeySource keys;
    private final AtomicBoolean stale = new AtomicBoolean(true);

    /** By digest, so that the time of a look-up tells nothing about any secret. One entry for each instance. */
    private Map<String, Owner> owners = Map.of();

    InstanceSecrets(Instances instances, KeySource keys) {
        this.instances = instances;
        this.keys = keys;
        instances.watch(id -> stale.set(true));
    }

    synchronized Optional<Instance> find(String secret) {
        String digest = Digests.sha256(secret);
        if (!owners.containsKey(digest) && stale.getAndSet(false)) {
            reindex();
        }
        return Optional.ofNullable(owners.get(digest))
                .flatMap(owner -> instances.find(owner.sessionId()))
                .filter(instance -> digestOf(instance).equals(digest));
    }

    private void reindex() {
        Map<Owner, String> known = new HashMap<>();
        owners.forEach((digest, owner) -> known.put(owner, digest));
        Map<String, Owner> current = new HashMap<>();
        for (Instance instance : instances.all()) {
            Owner owner = new Owner(instance.sessionId(), instance.uid());
            current.put(known.computeIfAbsent(owner, unknown -> digestOf(instance)), owner);
        }
        owners = current;
    }

    private String digestOf(Instance instance) {
        return Digests.sha256(instance.secret(keys.keys()));
    }
}
