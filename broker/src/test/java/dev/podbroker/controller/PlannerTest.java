package dev.podbroker.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Durations;
import dev.podbroker.controller.Plan.Step;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.session.Session;
import dev.podbroker.session.Stamp;
import dev.podbroker.settings.Addresses;
import dev.podbroker.store.Json;
import dev.podbroker.store.Stored;
import dev.podbroker.testing.Samples;
import dev.podbroker.usage.Funds;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.net.URI;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test plays a story: it changes the facts, plans, and stores the planned status as the controller would. */
class PlannerTest {
    private static final Instant BEGIN = Instant.parse("2030-01-01T00:00:00Z");

    private final ObjectMeta metadata = Samples.metadata("session");
    private final SessionSpec spec =
            Json.convert(Samples.yaml("{appName: web, user: ada@example.com, state: Running}"), SessionSpec.class);
    private SessionStatus status;
    private App app = Samples.app(Samples.WEB);
    private Caller owner = Samples.ada();
    private Instance instance;
    private boolean answering;
    private Instant watchingSince = BEGIN;
    private Instant now = BEGIN;

    @Test
    void aSessionIsStartedProbedAndThenLeftAloneWithoutWrites() {
        assertPlan("Starting Creating", Step.START);
        instance(State.PENDING, new Cause("NoNodeFits", ""));
        assertPlan("Starting NoNodeFits", Step.NONE);
        instance(State.STARTED, null);
        assertPlan("Starting WaitingForApp", Step.PROBE);
        answering = true;
        assertPlan("Running", Step.NONE);

        SessionStatus settled = status;
        answering = false; // As for a controller that has just taken over.
        pass("10m");
        assertPlan("Running", Step.NONE);
        assertThat(Json.tree(status)).isEqualTo(Json.tree(settled));
        assertThat(status.url).isEqualTo("http://localhost:8080/web/");
    }

    @Test
    void stoppingAndSettingTheStateAgainStartsWithoutRaisingTheRun() {
        run();
        spec.state = SessionSpec.State.STOPPED;
        assertPlan("Stopping", Step.STOP);
        instance = null;
        assertPlan("Stopped", Step.NONE);
        spec.state = SessionSpec.State.RUNNING;
        assertPlan("Starting Creating", Step.START);
    }

    @Test
    void aFailureHoldsWithItsCauseUntilTheRunIsRaised() {
        run();
        instance(State.FAILED, new Cause("OutOfMemory", "1Gi"));
        assertPlan("Failed OutOfMemory", Step.STOP);
        instance = null;
        assertPlan("Failed OutOfMemory", Step.NONE);
        assertThat(status.message).isEqualTo("1Gi");
        spec.run = 1L;
        assertPlan("Starting Creating", Step.START);
    }

    @Test
    void anAppThatIsClosedStopsButOneThatEndsBeforeAnsweringFails() {
        run();
        instance(State.EXITED, null);
        assertPlan("Stopping Exited", Step.STOP);
        instance = null;
        assertPlan("Stopped Exited", Step.NONE);

        spec.run = 1L;
        assertPlan("Starting Creating", Step.START);
        instance(State.EXITED, null);
        assertPlan("Failed Crashed", Step.STOP);
    }

    @Test
    void aLostInstanceIsReplacedButNotInAHotLoop() {
        run();
        instance(State.LOST, new Cause("Evicted", ""));
        assertPlan("Starting Evicted", Step.NONE);
        pass("5s");
        assertPlan("Starting Evicted", Step.STOP);
        instance = null;
        assertPlan("Starting Creating", Step.START);
    }

    @Test
    void aRestartThatCouldNotStartAgainLeavesTheOldRunGoing() {
        run();
        app = Samples.app(Samples.WEB + "disabled: true");
        spec.run = 1L;
        assertPlan("Running", Step.NONE);
        app = Samples.app(Samples.WEB);
        assertPlan("Starting WaitingForOldPod", Step.STOP);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "disabled: true",
                "authorizedUsers: []",
                "authorizedUsers: ['']",
                "authorizedGroups: [' ']",
                "nodeTiers: [{name: small, authorizedGroups: ['']}]",
                "authorizedUsers: ['(']",
                "nodeTiers: oops",
                "idle: {timeout: soon}",
                "nodeTiers: [{name: small, authorizedGroups: []}]"
            })
    void aMistakeInTheAppStopsNoPod(String mistake) {
        app = Samples.app(Samples.WEB + "nodeTiers: [{name: small}]");
        run();
        app = Samples.app(Samples.WEB + mistake);
        assertPlan("Running", Step.NONE);
    }

    @Test
    void leavingTheGroupOfTheTierInUseStopsTheSessionAfterALiveRead() {
        app = Samples.app(Samples.WEB + "nodeTiers: [{name: small, authorizedGroups: [ml]}]");
        owner = Samples.ada("ml");
        run();
        owner = Samples.ada();
        assertThat(assertPlan("Stopping AccessLost", Step.STOP).restsOnRefusal())
                .isTrue();
    }

    @Test
    void aSessionCreatedAnewAdoptsItsPodAndCountsOnFromItsRun() {
        spec.run = 7L;
        run();
        spec.run = null;
        status = null;
        assertPlan("Running", Step.NONE);
        assertThat(status.run).isEqualTo(7);
    }

    @Test
    void aWaitEndsAfterAnHourWithItsCause() {
        assertPlan("Starting Creating", Step.START);
        instance(State.PENDING, new Cause("NoNodeFits", "No node."));
        pass("59m");
        assertPlan("Starting NoNodeFits", Step.NONE);
        pass("1m");
        assertPlan("Failed NoNodeFits", Step.STOP);
        assertThat(status.message).isEqualTo("Gave up after 1h. No node.");
    }

    @Test
    void useDefersSleepAndSleepHoldsUntilAWake() {
        run();
        assertThat(status.stopsAt + " " + status.stopReason).isEqualTo("2030-01-01T01:00:00Z Idle");
        metadata.setAnnotations(Map.of(Session.ACTIVE_AT, "2030-01-01T00:30:00Z"));
        pass("1h29m");
        assertThat(assertPlan("Running", Step.NONE).reviewAt()).isEqualTo("2030-01-01T01:30:00Z");
        pass("1m");
        assertPlan("Stopping Idle", Step.STOP);
        instance = null;
        assertPlan("Sleeping Idle", Step.NONE);
        assertPlan("Sleeping Idle", Step.NONE);

        spec.run = 1L;
        run();
        assertThat(status.stopsAt).isEqualTo("2030-01-01T02:30:00Z");
    }

    @Test
    void replacingAPodIsNoUse() {
        run();
        pass("50m");
        instance = null;
        run();
        assertThat(status.stopsAt).isEqualTo("2030-01-01T01:00:00Z");
    }

    @Test
    void aNewControllerGivesGatewaysTimeToReportUseBeforeAnythingSleeps() {
        run();
        pass("3h");
        watchingSince = now;
        assertPlan("Running", Step.NONE);
        pass("1m");
        assertPlan("Stopping Idle", Step.STOP);
    }

    @Test
    void maxAgeEndsARunThoughItsPodWasReplaced() {
        app = Samples.app(Samples.WEB + "maxAge: 2h\nidle: {timeout: 0}");
        run();
        pass("90m");
        instance = null;
        run();
        assertThat(status.stopsAt + " " + status.stopReason).isEqualTo("2030-01-01T02:00:00Z MaxAge");
        pass("30m");
        assertPlan("Stopping MaxAge", Step.STOP);
    }

    @Test
    void aSilentNodeIsNamedWhileRunningAndWhileStopping() {
        run();
        Cause silent = new Cause("NodeUnreachable", "");
        instance(State.STARTED, silent);
        assertPlan("Running NodeUnreachable", Step.NONE);
        instance(State.TERMINATING, silent);
        assertPlan("Starting NodeUnreachable", Step.NONE);
        spec.state = SessionSpec.State.STOPPED;
        assertPlan("Stopping NodeUnreachable", Step.NONE);
    }

    @Test
    void aShortenedTimeoutGivesGatewaysTimeToReportUse() {
        IdleRules rules = new IdleRules();
        watchingSince = rules.knownSince(app, now);
        run();
        pass("14m");
        app = Samples.app(Samples.WEB + "idle: {timeout: 10m}");
        watchingSince = rules.knownSince(app, now);
        assertPlan("Running", Step.NONE);
        pass("1m");
        watchingSince = rules.knownSince(app, now);
        assertPlan("Stopping Idle", Step.STOP);
    }

    @Test
    void newOptionsWaitForTheNextStartAndSaySo() {
        run();
        spec.imageTag = "2";
        assertPlan("Running OptionsChanged", Step.NONE);
    }

    private void run() {
        assertPlan("Starting Creating", Step.START);
        instance(State.STARTED, null);
        answering = true;
        assertPlan("Running", Step.NONE);
    }

    private void pass(String time) {
        now = now.plus(Durations.parse(time).orElseThrow());
    }

    /** Changes the state of the instance, first creating it for the admitted run if there is none. */
    private void instance(State state, Cause cause) {
        Stamp stamp = instance != null
                ? instance.stamp()
                : new Stamp(
                        "ada@example.com",
                        "web",
                        "session",
                        status.run,
                        app.revision(),
                        Json.digest(Choices.of(spec)),
                        "small",
                        "n",
                        new Stamp.Serving(80, "/", null, "", Map.of(), 300, null),
                        null,
                        null);
        instance = new Instance(
                "id",
                instance == null ? UUID.randomUUID().toString() : instance.uid(),
                stamp,
                state,
                cause,
                null,
                now,
                now,
                false);
    }

    private Plan assertPlan(String phaseAndReason, Step step) {
        Session session = Session.of(new Stored<>(metadata, spec, status, null)).orElseThrow();
        Addresses addresses = new Addresses(URI.create("http://localhost:8080"), null);
        Plan plan = Planner.plan(
                new Facts(session, app, owner, instance, answering, null, Funds.ENOUGH, addresses, watchingSince, now));
        status = plan.status();
        assertThat(status.phase.label() + (status.reason == null ? "" : " " + status.reason) + ", " + plan.step())
                .isEqualTo(phaseAndReason + ", " + step);
        return plan;
    }
}
