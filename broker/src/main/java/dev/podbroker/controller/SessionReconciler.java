package dev.podbroker.controller;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.AppRules;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Cause;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.logs.Scrubber;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.settings.Addresses;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Stored;
import dev.podbroker.usage.BudgetWatch;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers the facts about one session id, has them planned, and carries the plan out. */
final class SessionReconciler {
    private final Shelf<SessionSpec, SessionStatus> shelf;
    private final Backend backend;
    private final Catalog catalog;
    private final SessionIndex index;
    private final UserRecords users;
    private final Prober prober;
    private final IdleProber idleProber;
    private final Addresses addresses;
    private final Clock clock;
    private final Starts starts;
    private final BudgetWatch spending;
    private final Examinations examinations;
    private final IdleRules idleRules = new IdleRules();
    private final Progress progress = new Progress();

    SessionReconciler(
            Backend backend,
            Catalog catalog,
            SessionIndex index,
            UserRecords users,
            Prober prober,
            IdleProber idleProber,
            Starts starts,
            BudgetWatch spending,
            Addresses addresses,
            Clock clock) {
        this.shelf = backend.store().sessions();
        this.backend = backend;
        this.catalog = catalog;
        this.index = index;
        this.users = users;
        this.prober = prober;
        this.idleProber = idleProber;
        this.addresses = addresses;
        this.clock = clock;
        this.starts = starts;
        this.spending = spending;
        this.examinations = new Examinations(backend.workloads()::examine);
    }

    /** Returns how long until the session needs another look, if it does. */
    Optional<Duration> reconcile(String id) {
        List<Session> claimants = index.claimants(id);
        claimants.stream().findFirst().ifPresent(starts::completeClaim);
        claimants.stream()
                .findFirst()
                .filter(this::isAheadOfItsInstance)
                .map(Session::key)
                .ifPresent(backend.workloads()::refresh);
        Instance instance = backend.instances().find(id).orElse(null);
        if (claimants.isEmpty()) {
            prober.forget(id);
            idleProber.forget(id);
            starts.forget(id);
            progress.forget(id);
            examinations.forget(id);
            if (instance != null) {
                stopIfOrphaned(instance);
            }
            return Optional.empty();
        }
        Session session = claimants.get(0);
        Plan plan = carryOut(
                session,
                instance != null && instance.belongsTo(session.key().user())
                        ? masked(examined(session, instance))
                        : null);
        for (Session duplicate : claimants.subList(1, claimants.size())) {
            String older = session.stored().name();
            reject(duplicate.stored(), new Cause("Duplicate", "The older object " + older + " has this session's id."));
        }
        return Optional.ofNullable(plan.reviewAt()).map(time -> Duration.between(clock.instant(), time));
    }

    /** Says in its status why an object is no session. Whatever it may have started is left alone. */
    Optional<Duration> reportUnreadable(String name) {
        shelf.get(name)
                .filter(stored -> Session.of(stored).isEmpty())
                .ifPresent(stored -> reject(
                        stored,
                        new Cause(
                                "InvalidSession",
                                requireNonNullElse(
                                        stored.fault(), "spec needs an appName, and a user that is an address"))));
        return Optional.empty();
    }

    private Plan carryOut(Session session, @Nullable Instance instance) {
        Facts facts = gather(session, instance);
        Plan plan = Planner.plan(facts);
        if (plan.restsOnRefusal() && !Json.same(plan.status(), session.status())) {
            // Each kind has its own watch, so the app or the user's groups may be a moment behind the session.
            if (AppRules.isName(session.key().app())) {
                catalog.fetch(session.key().app());
            }
            users.refresh(session.key().user());
            facts = gather(session, instance);
            plan = Planner.plan(facts);
        }
        plan = starts.carryOut(plan, facts, spare -> gather(session, spare));
        plan = progress.paced(plan, session, facts.now());
        if (plan.step() == Plan.Step.PROBE) {
            prober.probe(requireNonNull(instance));
        } else if (plan.status().phase != Phase.RUNNING || session.phase() == Phase.RUNNING) {
            prober.forget(session.id()); // An answer is kept until a status holds it.
        }
        idleProber.follow(facts, plan.status());
        // The status comes first: a stale plan fails here, and the cause outlives the instance.
        starts.written(session.with(write(session.stored(), plan.status())));
        if (plan.step() == Plan.Step.STOP) {
            if (plan.status().phase == Phase.FAILED) {
                backend.keepLog(session, requireNonNull(instance));
            }
            backend.workloads().stop(requireNonNull(instance));
        }
        return plan;
    }

    /** The status may be the last leader's, and newer than what this controller's own watch has shown of the instance. */
    private boolean isAheadOfItsInstance(Session session) {
        return session.phase() == Phase.RUNNING
                && backend.instances()
                        .find(session.id())
                        .filter(seen ->
                                seen.uid().equals(session.status().instance) && seen.state() != Instance.State.PENDING)
                        .isEmpty();
    }

    private Instance examined(Session session, Instance instance) {
        return session.wanted() ? examinations.of(instance, clock.instant()) : instance;
    }

    /** A crash is told with the app's last lines, which go on into the status and its Events. */
    private Instance masked(Instance instance) {
        Cause cause = instance.cause();
        if (cause == null || instance.state() != Instance.State.FAILED) {
            return instance;
        }
        String plain = new Scrubber(backend.secretsOf(instance)).lines(cause.message());
        return instance.with(instance.state(), new Cause(cause.reason(), plain));
    }

    private Facts gather(Session session, @Nullable Instance instance) {
        Instant now = clock.instant();
        User user = session.key().user();
        App app = catalog.find(session.key().app()).orElse(null);
        if (app == null) {
            idleRules.forget(session.key().app());
        }
        Caller owner = users.onRecord(user, now);
        return new Facts(
                session,
                app,
                owner,
                instance,
                instance != null && prober.hasAnswered(instance),
                idleProber.readingOf(instance),
                spending.fundsOf(session, app, owner),
                addresses,
                app == null ? now : idleRules.knownSince(app, now),
                now);
    }

    private void stopIfOrphaned(Instance instance) {
        if (instance.state() == Instance.State.TERMINATING) {
            return;
        }
        boolean claimed = shelf.fetch(instance.stamp().resource())
                .filter(stored -> index.read(stored)
                        .map(session -> session.id().equals(instance.sessionId()))
                        .orElse(true))
                .isPresent();
        if (!claimed) {
            backend.workloads().stop(instance);
        }
    }

    private void reject(Stored<SessionSpec, SessionStatus> stored, Cause cause) {
        write(stored, Statuses.bare(Phase.FAILED, cause, stored, clock.instant()));
    }

    private Stored<SessionSpec, SessionStatus> write(Stored<SessionSpec, SessionStatus> stored, SessionStatus status) {
        return Json.same(status, stored.status()) ? stored : shelf.updateStatus(stored, status);
    }
}
