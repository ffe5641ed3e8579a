package dev.podbroker.podapi;

import dev.podbroker.identity.KeySource;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.store.Digests;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the instance that a secret belongs to. A pod need not know its session, which a warm one does not. */
final class InstanceSecrets {
    private final Instances instances;
    private final KeySource keys;

    /** Sessions whose instance has changed. They are read when a secret is not found, as most pods never call. */
    private final Set<String> unread = new HashSet<>();

    /** By digest, so that the time of a look-up tells nothing about any secret. One entry for each instance. */
    private final Map<String, String> sessionsByDigest = new HashMap<>();

    private final Map<String, String> digestsBySession = new HashMap<>();

    InstanceSecrets(Instances instances, KeySource keys) {
        this.instances = instances;
        this.keys = keys;
        instances.watch(this::note);
        instances.all().forEach(instance -> note(instance.sessionId()));
    }

    synchronized Optional<Instance> find(String secret) {
        String digest = Digests.sha256(secret);
        if (!sessionsByDigest.containsKey(digest)) {
            List.copyOf(unread).forEach(this::read);
        }
        return Optional.ofNullable(sessionsByDigest.get(digest))
                .flatMap(instances::find)
                .filter(instance -> digestOf(instance).equals(digest));
    }

    private synchronized void note(String sessionId) {
        sessionsByDigest.remove(digestsBySession.remove(sessionId), sessionId);
        if (instances.find(sessionId).isPresent()) {
            unread.add(sessionId);
        } else {
            unread.remove(sessionId);
        }
    }

    private void read(String sessionId) {
        instances.find(sessionId).map(this::digestOf).ifPresent(digest -> {
            digestsBySession.put(sessionId, digest);
            sessionsByDigest.put(digest, sessionId);
        });
        unread.remove(sessionId);
    }

    private String digestOf(Instance instance) {
        return Digests.sha256(instance.secret(keys.keys()));
    }
}
