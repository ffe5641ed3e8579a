package dev.podbroker.controller;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Durations;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.controller.Plan.Step;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Admission;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import dev.podbroker.session.Stamp;
import dev.podbroker.session.StartException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of a session. It reads no clock and calls nothing. */
final class Planner {
    /** The longest wait for a node, a quota, a volume or an image. */
    static final Duration LONGEST_WAIT = Duration.ofHours(1);

    /** Keeps a node that rejects every pod from driving a hot loop. */
    private static final Duration SHORTEST_LIFE = Duration.ofSeconds(5);

    private static final Cause CREATING = new Cause("Creating", "Preparing your session.");
    private static final Cause OLD_INSTANCE =
            new Cause("WaitingForOldPod", "Waiting for the previous run to finish shutting down.");
    private static final Cause NOT_YET_ANSWERING = new Cause("WaitingForApp", "Waiting for the app to answer.");
    private static final Cause EXITED = new Cause("Exited", "The app was closed.");

    private final Facts facts;
    private final Session session;
    private final @Nullable Instance instance;
    private final Statuses statuses;

    private Planner(Facts facts) {
        this.facts = facts;
        this.session = facts.session();
        this.instance = facts.instance();
        this.statuses = new Statuses(facts);
    }

    static Plan plan(Facts facts) {
        return new Planner(facts).plan();
    }

    /** The plan that replaces a start which the back end turned down. */
    static Plan afterFailedStart(Facts facts, StartException failure) {
        Planner planner = new Planner(facts);
        return failure.mayPass() ? planner.waiting(failure.why(), Step.NONE) : planner.failed(failure.why());
    }

    private Plan plan() {
        if (!session.wanted()) {
            // The admitted run is forgotten, so that setting the state to Running is enough to start again.
            return ending(Phase.STOPPED, whyLingering().orElse(null), null);
        }
        if (admitted() && session.ended()) {
            return held();
        }
        boolean alive = instance != null && instance.alive();
        if (alive || admitted()) {
            String tier =
                    instance != null && isCurrent(instance) ? instance.stamp().tier() : null;
            Optional<Cause> end = Admission.ofRunning(facts.app(), facts.owner(), tier);
            if (end.isPresent()) {
                return ending(Phase.STOPPED, end.get(), thisRun()).asRefusal();
            }
        }
        if (instance != null && isCurrent(instance) && !gone(instance)) {
            return observe(instance, thisRun());
        }
        Optional<Refusal> refusal = Admission.ofLaunch(
                facts.app(),
                session.key(),
                facts.owner(),
                session.choices(),
                facts.addresses().routing());
        Cause unaffordable = refusal.isEmpty() ? facts.funds().objection() : null;
        if (unaffordable == null && (refusal.isEmpty() || waitsOutFault())) {
            return makeWay();
        }
        if (instance != null && alive) {
            // A restart that could not start again leaves the old run going.
            return observe(instance, instance.stamp().run());
        }
        if (unaffordable != null) {
            return failed(unaffordable); // It is held, or it would start by itself in some later month.
        }
        // A launch that was never admitted is not held, so it goes ahead once the objection is gone.
        return new Plan(
                statuses.of(Phase.FAILED, refusal.orElseThrow().cause(), session.status().run),
                stopIfAny(),
                null,
                true);
    }

    /** A mistake in the app ends no session that waits, or that has lost its pod. {@link Seats} lets none start while it lasts. */
    private boolean waitsOutFault() {
        App app = facts.app();
        return (session.phase() == Phase.QUEUED || admitted())
                && (instance == null || !instance.alive())
                && app != null
                && app.fault().isPresent()
                && !app.disabled();
    }

    private Plan makeWay() {
        if (instance == null) {
            return starting(CREATING, Step.START);
        }
        if (instance.state() == Instance.State.TERMINATING) {
            return waiting(whyLingering().orElse(OLD_INSTANCE), Step.NONE);
        }
        if (!isCurrent(instance)) {
            return waiting(OLD_INSTANCE, Step.STOP);
        }
        boolean tooSoon = facts.now().isBefore(instance.createdAt().plus(SHORTEST_LIFE));
        return waiting(requireNonNullElse(instance.cause(), OLD_INSTANCE), tooSoon ? Step.NONE : Step.STOP);
    }

    private Plan observe(Instance current, long run) {
        boolean hasAnswered = session.phase() == Phase.RUNNING && current.uid().equals(session.status().instance);
        return switch (current.state()) {
            case PENDING -> waiting(requireNonNullElse(current.cause(), CREATING), Step.NONE);
            case STARTED ->
                hasAnswered || facts.answering() || current.answering() ? running(current, run) : awaitAnswer(current);
            case EXITED ->
                hasAnswered
                        ? ending(Phase.STOPPED, EXITED, run)
                        : failed(new Cause("Crashed", "The app ended, with code 0, before it answered."));
            case FAILED, LOST, TERMINATING ->
                failed(requireNonNullElse(current.cause(), new Cause("Crashed", "The app ended.")));
        };
    }

    private Plan awaitAnswer(Instance started) {
        Stamp.Serving serving = started.stamp().serving();
        Duration timeout = Duration.ofSeconds(serving.startTimeoutSeconds());
        // A controller that has just taken over has not yet had its chance to ask.
        Instant since = Collections.max(
                List.of(requireNonNullElse(started.startedAt(), started.createdAt()), facts.watchingSince()));
        if (facts.now().isBefore(since.plus(timeout))) {
            return starting(NOT_YET_ANSWERING, Step.PROBE).reviewedAt(since.plus(timeout));
        }
        String path = serving.readinessPath() == null ? "" : " at " + serving.basePath() + serving.readinessPath();
        return failed(new Cause(
                "NotAnswering",
                "The app started, but did not answer on port " + serving.port() + path + " within "
                        + Durations.format(timeout) + ". It must listen on BROKER_HOST and BROKER_PORT."));
    }

    private Plan running(Instance current, long run) {
        SessionStatus status = statuses.running(current, run);
        Countdown countdown = new Countdown(facts, current, status);
        Deadline reached = countdown.reached().orElse(null);
        if (reached != null) {
            return ending(reached.phase(), reached.cause(), run);
        }
        countdown.showIn(status);
        return new Plan(status, Step.NONE, countdown.reviewAt(), false);
    }

    /** A session that has ended stays so, with its cause, until the user raises {@code spec.run}. */
    private Plan held() {
        SessionStatus status = session.status();
        Cause cause = status.reason == null ? null : new Cause(status.reason, requireNonNullElse(status.message, ""));
        if (session.phase() == Phase.STOPPING) {
            return ending(Deadline.IDLE.equals(status.reason) ? Phase.SLEEPING : Phase.STOPPED, cause, status.run);
        }
        return new Plan(statuses.of(session.phase(), cause, status.run), stopIfAny(), null, false);
    }

    private Plan waiting(Cause cause, Step step) {
        Plan plan = starting(cause, step);
        Duration waited =
                Duration.between(Session.parseTime(plan.status().phaseSince).orElse(facts.now()), facts.now());
        if (waited.compareTo(LONGEST_WAIT) >= 0) {
            return failed(new Cause(
                    cause.reason(), "Gave up after " + Durations.format(LONGEST_WAIT) + ". " + cause.message()));
        }
        return plan.reviewedAt(
                facts.now().plus(Durations.pauseAfter(waited, Duration.ofSeconds(1), Duration.ofSeconds(10))));
    }

    private Plan starting(Cause cause, Step step) {
        return new Plan(statuses.of(Phase.STARTING, cause, thisRun()), step, null, false);
    }

    private Plan failed(Cause cause) {
        return new Plan(statuses.of(Phase.FAILED, cause, thisRun()), stopIfAny(), null, false);
    }

    private Plan ending(Phase end, @Nullable Cause cause, @Nullable Long run) {
        return new Plan(statuses.of(instance == null ? end : Phase.STOPPING, cause, run), stopIfAny(), null, false);
    }

    private Optional<Cause> whyLingering() {
        return Optional.ofNullable(instance)
                .filter(old -> old.state() == Instance.State.TERMINATING)
                .map(Instance::cause);
    }

    private Step stopIfAny() {
        return instance == null || instance.state() == Instance.State.TERMINATING ? Step.NONE : Step.STOP;
    }

    private boolean admitted() {
        return session.run() <= session.admittedRun();
    }

    /** A session that was created anew beside its old pod counts on from the pod's run. */
    private long thisRun() {
        long run = Math.max(session.run(), session.admittedRun());
        return instance != null && instance.alive()
                ? Math.max(run, instance.stamp().run())
                : run;
    }

    /** Whether no later run has been asked for than the one that the instance was started for. */
    private boolean isCurrent(Instance candidate) {
        return candidate.stamp().run() >= session.run();
    }

    private static boolean gone(Instance instance) {
        return instance.state() == Instance.State.LOST || instance.state() == Instance.State.TERMINATING;
    }
}
