package dev.podbroker.controller;

import dev.podbroker.catalog.Choices;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Session;
import dev.podbroker.session.Spares;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Hands spares to sessions, in three steps: a spare is reserved here, named in the session's status, and then claimed
 * from the back end. Whichever controller finds the second step done takes the third, so a retry gets the same spare.
 */
final class Claims {
    private final Spares spares;
    private final Instances instances;
    private final Predicate<Instance> ready;
    /** The UID of each reserved spare, by session id. */
    private final Map<String, String> reserved = new HashMap<>();

    Claims(Spares spares, Instances instances, Predicate<Instance> ready) {
        this.spares = spares;
        this.instances = instances;
        this.ready = ready;
    }

    /** Takes over the claims that the last controller recorded and did not finish. */
    synchronized void restore(List<Session> sessions) {
        sessions.forEach(session -> recorded(session).ifPresent(spare -> reserved.put(session.id(), spare.uid())));
    }

    /** The best spare for the session, as it will be once claimed. Empty means a cold start. */
    synchronized Optional<Instance> reserve(Facts facts, long run) {
        Session session = facts.session();
        reserved.remove(session.id());
        Set<String> taken = reservedUids();
        List<Instance> free = spares.all().stream()
                .filter(spare -> !taken.contains(spare.uid()) && ready.test(spare))
                .toList();
        Optional<Instance> best = PoolRules.bestFor(facts, free);
        best.ifPresent(spare -> reserved.put(session.id(), spare.uid()));
        return best.map(spare -> spare.claimedBy(session.key(), session.stored().name(), run, session.choices()));
    }

    /**
     * Claims the spare that the session's status names, if it is still to be had. That holds even for a session that is
     * no longer wanted, since a spare that was left could still be claimed by a former leader's late write.
     */
    void claim(Instance spare, Session session, Choices choices) {
        spares.claim(spare.claimedBy(session.key(), session.stored().name(), session.admittedRun(), choices));
    }

    /** The spare that the session's status names, and that nobody has claimed. */
    Optional<Instance> recorded(Session session) {
        String uid = session.status().instance;
        return uid == null || instances.find(session.id()).isPresent()
                ? Optional.empty()
                : spares.all().stream().filter(spare -> spare.uid().equals(uid)).findFirst();
    }

    synchronized void release(String sessionId) {
        reserved.remove(sessionId);
    }

    synchronized Set<String> reservedUids() {
        return Set.copyOf(reserved.values());
    }
}
