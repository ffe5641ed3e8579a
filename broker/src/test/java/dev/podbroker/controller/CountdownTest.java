package dev.podbroker.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Durations;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Launch;
import dev.podbroker.session.Session;
import dev.podbroker.session.Stamp;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.store.Stored;
import dev.podbroker.testing.Samples;
import dev.podbroker.usage.Funds;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.net.URI;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The time rules of a running session. Each test moves the clock, and plans as the controller would. */
class CountdownTest {
    private static final Instant BEGIN = Instant.parse("2030-01-01T00:00:00Z");
    private static final String PROBED = "idle: {timeout: 1h, probe: {path: status, field: busy}}\n";

    private final ObjectMeta metadata = Samples.metadata("session");
    private final SessionSpec spec = Json.convert(
            Samples.yaml("{appName: web, user: ada@example.com, state: Running, run: 1}"), SessionSpec.class);
    private SessionStatus status;
    private App app;
    private Instance instance;
    private Reading reading;
    private Instant watchingSince = BEGIN;
    private Instant now = BEGIN;
    private Plan plan;
    private int writes;

    @Test
    void withNoTrafficAnAppThatSaysItIsBusyRunsUpToMaxAge() {
        start(PROBED + "maxAge: 5h");

        runWhile(() -> new Reading(now, now, null));

        assertEnded("MaxAge", "5h");
        assertThat(writes)
                .as("one for each quarter of the time-out, the start, the warning and the end")
                .isLessThanOrEqualTo(23);
    }

    @Test
    void theTimeOutRunsFromTheLastUseThatTheProbeToldOfAndTrafficDoesNotCount() {
        start(PROBED);
        metadata.getAnnotations().put(Session.ACTIVE_AT, at("50m").toString());

        runWhile(() -> new Reading(now, Collections.min(List.of(now, at("7m"))), null));

        assertEnded("Idle", "1h7m");
    }

    @Test
    void aProbeThatFailsFallsBackToTrafficAndTheStatusSaysWhy() {
        start(PROBED);
        metadata.getAnnotations().put(Session.ACTIVE_AT, at("50m").toString());
        reading = new Reading(now, null, "The app answered 404.");
        planAt("51m");
        assertThat(status.probeFailure).isEqualTo("The app answered 404.");

        runWhile(() -> new Reading(now, null, "The app answered 404."));

        assertEnded("Idle", "1h50m");
    }

    @Test
    void aPodsOwnWordCountsBesideItsProbe() {
        start(PROBED);
        metadata.getAnnotations().put(Session.IN_USE_AT, at("20m").toString());

        runWhile(() -> new Reading(now, null, null));

        assertEnded("Idle", "1h20m");
    }

    @Test
    void anAppIsAskedOnceMoreBeforeItSleeps() {
        start(PROBED);
        reading = new Reading(at("59m59s"), null, null);

        planAt("1h");
        assertThat(status.phase).isEqualTo(Phase.RUNNING);
        assertThat(countdown().needsReading()).isTrue();
        assertThat(plan.reviewAt()).isAfter(now);

        reading = new Reading(now, now, null);
        planAt("1h");
        assertStops("2h", "Idle");
    }

    @Test
    void aProbeThatNeverReturnsDoesNotPutOffMaxAge() {
        start(PROBED + "maxAge: 2h");

        planAt("2h");

        assertEnded("MaxAge", "2h");
    }

    @Test
    void whatTheProbeToldOutlivesTheControllerAndThePod() {
        start(PROBED);
        reading = new Reading(at("40m"), at("40m"), null);
        planAt("40m");

        reading = null;
        watchingSince = at("45m");
        Instance replacement = instance;
        instance = null;
        planAt("45m");
        assertThat(status.phase).isEqualTo(Phase.STARTING);
        instance = replacement;
        planAt("46m");

        assertStops("1h40m", "Idle");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReplacementThatAnswersAfterTheTimeOutGetsAMinuteToBeUsed(boolean cold) {
        start("");

        replacePod("58m", cold ? "1h20m" : null);
        planAt("1h20m");

        assertStops("1h21m", "Idle");
        runWhile(() -> null);
        assertEnded("Idle", "1h21m");
    }

    @Test
    void aPodThatIsEvictedAgainAndAgainStillSleeps() {
        start("");

        for (int minute = 59; status.phase == Phase.RUNNING && minute < 600; minute++) {
            replacePod(minute + "m", minute + "m30s");
        }

        assertEnded("Idle", "2h30s");
    }

    @Test
    void theProbeIsThatOfTheRevisionThatThePodRuns() {
        start("");
        app = Samples.app(Samples.WEB + PROBED);
        assertThat(countdown().needsReading()).isFalse();
        assertThat(app.revision()).isNotEqualTo(instance.stamp().revision());

        start(PROBED);
        app = Samples.app(Samples.WEB);
        assertThat(countdown().needsReading()).isTrue();
    }

    @Test
    void anAppThatNeverSleepsIsNotAsked() {
        start(PROBED.replace("1h", "'0'"));

        assertThat(countdown().needsReading()).isFalse();
        assertThat(plan.reviewAt()).isNull();
        assertThat(status.extendableUntil).isNull();
    }

    @Test
    void ofSeveralLimitsTheFirstIsShownWithItsReasonAndTheSessionStopsThen() {
        start("idle: {timeout: 1h}\nmaxAge: 3h");
        assertStops("1h", "Idle");
        assertThat(status.extendableUntil).isEqualTo(at("3h").toString());

        spec.keepUntil = at("2h").toString();
        planAt("30m");
        assertStops("2h", "Idle");

        spec.keepUntil = at("9h").toString();
        planAt("31m");
        assertStops("3h", "MaxAge");
        assertThat(status.extendableUntil).isNull();

        runWhile(() -> null);
        assertEnded("MaxAge", "3h");
    }

    @ParameterizedTest
    @CsvSource({"1h, 0, 50m", "8m, 0, 6m", "0, 2h, 1h50m"})
    void theWarningComesBeforeTheStop(String timeout, String maxAge, String warnAt) {
        start("idle: {timeout: '" + timeout + "'}\nmaxAge: '" + maxAge + "'");
        assertThat(status.stopsSoon).isNull();
        assertThat(plan.reviewAt()).isEqualTo(at(warnAt));

        planAt(warnAt);

        assertThat(status.stopsSoon).isTrue();
        assertThat(plan.reviewAt()).isEqualTo(status.stopsAt);
    }

    @Test
    void anExtensionEndsTheWarningAndNeverBringsSleepForward() {
        start("");
        spec.keepUntil = at("10m").toString();
        planAt("55m");
        assertStops("1h", "Idle");

        spec.keepUntil = "2030-01-01T03:00:00+01:00";
        planAt("56m");

        assertStops("2h", "Idle");
        assertThat(status.stopsSoon).isNull();
    }

    @ParameterizedTest
    @CsvSource({"'', 13h", "'idle: {maxExtension: 2h}', 3h", "'idle: {maxExtension: \"0\"}', 1h"})
    void anExtensionIsBoundedHoweverItWasWritten(String idle, String end) {
        start(idle);
        spec.keepUntil = "2999-01-01T00:00:00Z";

        runWhile(() -> null);

        assertEnded("Idle", end);
    }

    private void start(String more) {
        Launch launch = Samples.launch(Samples.WEB + more, Choices.NONE, Routing.PATH);
        app = launch.app();
        Stamp stamp = launch.stamp(new Launch.Place("0.0.0.0", 80, null, "/app", "http://broker"));
        instance = new Instance(launch.name(), "uid", stamp, Instance.State.STARTED, null, null, now, now, true);
        planAt("0");
        assertThat(status.phase).isEqualTo(Phase.RUNNING);
    }

    /** With no time for its answer, the new pod is there at once, as a spare is. */
    private void replacePod(String lost, String answers) {
        Stamp stamp = instance.stamp();
        instance = new Instance(
                instance.sessionId(),
                "uid-" + lost,
                stamp,
                Instance.State.STARTED,
                null,
                null,
                at(lost),
                at(lost),
                true);
        if (answers != null) {
            Instance replacement = instance;
            instance = null;
            planAt(lost);
            instance = replacement;
            planAt(answers);
        }
    }

    /** Goes from one review to the next until the run ends, with a probe that answers at once whenever it is asked. */
    private void runWhile(Supplier<Reading> probe) {
        while (status.phase == Phase.RUNNING) {
            if (countdown().needsReading()) {
                reading = probe.get();
            } else {
                assertThat(plan.reviewAt()).isAfter(now);
                now = plan.reviewAt();
            }
            replan();
        }
    }

    private void planAt(String time) {
        now = at(time);
        replan();
    }

    private void replan() {
        plan = Planner.plan(facts());
        writes += Json.same(status, plan.status()) ? 0 : 1;
        status = plan.status();
    }

    private Countdown countdown() {
        return new Countdown(facts(), instance, status);
    }

    private Facts facts() {
        Session session = Session.of(new Stored<>(metadata, spec, status, null)).orElseThrow();
        Addresses addresses = new Addresses(URI.create("http://localhost:8080"), null);
        return new Facts(
                session, app, Samples.ada(), instance, true, reading, Funds.ENOUGH, addresses, watchingSince, now);
    }

    private void assertStops(String time, String reason) {
        assertThat(status.stopsAt + " " + status.stopReason).isEqualTo(at(time) + " " + reason);
    }

    private void assertEnded(String reason, String time) {
        assertThat(plan.step() + " " + status.reason + " " + now).isEqualTo("STOP " + reason + " " + at(time));
    }

    private static Instant at(String time) {
        return BEGIN.plus(Durations.parse(time).orElseThrow());
    }
}
