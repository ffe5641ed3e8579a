package dev.podbroker.controller;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Options;
import dev.podbroker.identity.Keys;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Launch;
import dev.podbroker.session.Session;
import dev.podbroker.session.StartException;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Starts instances, and paces the starts that the back end keeps turning down, whatever else wakes their sessions. */
final class StartAttempts {
    /** The nonce is kept, so that each try asks for the same objects and gets the same answer. */
    private record Refused(long generation, String nonce, StartException failure, Instant retryAt) {}

    private final Backend backend;
    private final Map<String, Refused> refused = new ConcurrentHashMap<>();

    StartAttempts(Backend backend) {
        this.backend = backend;
    }

    /** Carries out a plan to start. Returns that plan if it worked, and else the one that replaces it. */
    Plan start(Facts facts, Plan plan) {
        Session session = facts.session();
        Refused last = refused.get(session.id());
        if (last != null
                && last.generation() == session.stored().generation()
                && facts.now().isBefore(last.retryAt())) {
            return Planner.afterFailedStart(facts, last.failure()).reviewedAt(last.retryAt());
        }
        String nonce = last == null ? Keys.randomHex(16) : last.nonce();
        forget(session.id());
        try {
            backend.workloads().start(launch(facts, plan, nonce));
            return plan;
        } catch (StartException e) {
            Plan instead = Planner.afterFailedStart(facts, e);
            if (instead.reviewAt() != null) {
                refused.put(session.id(), new Refused(session.stored().generation(), nonce, e, instead.reviewAt()));
            }
            return instead;
        }
    }

    void forget(String sessionId) {
        refused.remove(sessionId);
    }

    private Launch launch(Facts facts, Plan plan, String nonce) {
        Session session = facts.session();
        App app = requireNonNull(facts.app());
        return new Launch(
                session.key(),
                session.stored().name(),
                requireNonNull(plan.status().run),
                app,
                Options.of(app, facts.owner(), session.choices()),
                session.choices(),
                facts.addresses().routing(),
                nonce,
                backend.keys().keys().instanceSecret(session.id(), nonce));
    }
}
