package dev.podbroker.controller;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Choices;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;

/** Takes a session from a plan to start to an instance: first a seat, then a spare if one fits, or else a cold start. */
final class Starts {
    private final Catalog catalog;
    private final UserRecords users;
    private final Seats seats;
    private final Claims claims;
    private final Clock clock;
    private final StartAttempts attempts;

    Starts(Backend backend, Catalog catalog, UserRecords users, Seats seats, Claims claims, Clock clock) {
        this.catalog = catalog;
        this.users = users;
        this.seats = seats;
        this.claims = claims;
        this.clock = clock;
        this.attempts = new StartAttempts(backend);
    }

    /** Takes over what the last controller left. No session may be worked on before this. */
    void restore(List<Session> sessions) {
        claims.restore(sessions);
        seats.restore(sessions, this::ownerOf, claims::recorded, clock.instant());
    }

    /**
     * Returns the plan whose status is to be written, after which {@link #written} must follow.
     *
     * @param factsWith the facts as they would be with another instance
     */
    Plan carryOut(Plan plan, Facts facts, Function<Instance, Facts> factsWith) {
        if (plan.step() != Plan.Step.START) {
            attempts.forget(facts.session().id());
            return plan;
        }
        return Queueing.insteadOf(plan, seats.ask(facts), facts, seats.queueTimeout())
                // The status that records a claim is that of the running session, which saves the user a write.
                .or(() -> claims.reserve(facts, requireNonNull(plan.status().run))
                        .map(factsWith.andThen(Planner::plan))
                        .filter(warm -> warm.status().phase == Phase.RUNNING))
                .orElseGet(() -> attempts.start(facts, plan));
    }

    /** Makes the claim that the session's status records, if that has not been done. */
    void completeClaim(Session session) {
        claims.recorded(session).ifPresent(spare -> {
            // The user may have chosen otherwise since, and is then told that this applies at the next start.
            boolean usual = catalog.find(session.key().app())
                    .filter(app -> PoolRules.isUsual(app, ownerOf(session), session.choices()))
                    .isPresent();
            claims.claim(spare, session, usual ? session.choices() : Choices.NONE);
        });
        claims.release(session.id());
    }

    /** Follows the session's status as it is now stored. */
    void written(Session session) {
        completeClaim(session);
        seats.settle(session.id(), session.ended());
    }

    /** For a session that no longer exists. */
    void forget(String sessionId) {
        attempts.forget(sessionId);
        claims.release(sessionId);
        seats.settle(sessionId, true);
    }

    private Caller ownerOf(Session session) {
        return users.onRecord(session.key().user(), clock.instant());
    }
}
