package dev.podbroker.controller;

import static dev.podbroker.controller.World.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.podbroker.catalog.Choices;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.metrics.Census;
import dev.podbroker.metrics.LaunchMetrics;
import dev.podbroker.metrics.Meters;
import dev.podbroker.session.Instance;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Limits;
import dev.podbroker.store.Subscription;
import dev.podbroker.testing.Scrape;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SessionMetricsTest {
    private static final SessionKey ADA = key("ada", "web");
    private static final SessionKey BOB = key("bob", "web");
    private static final String TIERS = "nodeTiers: [{name: small}, {name: large}]\n";

    private final World world = new World(Limits.DEFAULTS, 1);
    private final Meters meters = new Meters();
    private final Census census = new Census(meters, world.catalog, world.index, world.pods, world.clock);
    private final LaunchMetrics launches =
            new LaunchMetrics(meters, world.catalog, world.index, world.pods, world.clock);
    private Subscription term = census.lead().and(launches.lead());

    @AfterEach
    void close() {
        world.close();
    }

    @Test
    void aLaunchIsTimedByStage() {
        world.putApp("web", "1", "maxSessions: 1\n");
        launch(BOB);
        launch(ADA);
        world.pass("40s");
        assertThat(above0("").get("queue_wait_seconds{app='web'}")).isBetween(39.9, 40.0);

        world.stop(BOB);
        world.think();
        world.pods.advance(world.pod(BOB));
        world.think();
        world.pass("7s");
        world.pods.advance(world.pod(ADA));
        world.pass("2s");
        world.think();

        assertThat(above0("launch_stage_seconds_sum"))
                .containsOnly(
                        entry("launch_stage_seconds_sum{app='web',stage='queue'}", 40.0),
                        entry("launch_stage_seconds_sum{app='web',stage='start'}", 7.0),
                        entry("launch_stage_seconds_sum{app='web',stage='answer'}", 2.0));
        assertThat(above0("launch_duration_seconds_sum"))
                .containsOnly(entry("launch_duration_seconds_sum{app='web',source='cold'}", 49.0));
        assertThat(above0("launches")).containsOnly(entry("launches_total{app='web',result='running'}", 2.0));
    }

    @Test
    void aPoolHitAndAMissAreToldApart() {
        world.putApp("web", "1", "warmPool: {size: 1}\n");
        world.settle();
        world.pass("5s");
        world.settle();
        assertThat(above0("pool_pods"))
                .containsOnlyKeys("pool_pods{app='web',state='ready'}", "pool_pods{app='web',state='wanted'}");

        world.launch(ADA, Choices.NONE);
        world.think();
        launch(BOB);

        assertThat(above0("pool_claims"))
                .containsOnly(
                        entry("pool_claims_total{app='web',result='hit'}", 1.0),
                        entry("pool_claims_total{app='web',result='miss'}", 1.0));
        assertThat(above0("launch_duration_seconds_count")).hasSize(2);
    }

    @Test
    void aFailedStartAndARestartCountButALaterCrashAndARefusalDoNot() {
        world.putApp("web", "1", "");
        world.launch(ADA, Choices.NONE);
        world.think();
        world.pods.end(world.pod(ADA), Instance.State.FAILED);
        world.settle();
        launch(BOB);
        world.apply(BOB, spec -> spec.run++);
        world.settle();
        world.pods.end(world.pod(BOB), Instance.State.FAILED);
        world.apply(key("eve", "web"), spec -> {
            spec.state = SessionSpec.State.RUNNING;
            spec.nodeTier = "none-such";
        });
        world.settle();

        assertThat(above0("launches"))
                .containsOnly(
                        entry("launches_total{app='web',result='failed'}", 1.0),
                        entry("launches_total{app='web',result='running'}", 2.0));
    }

    @Test
    void sessionsAreCountedByAppTierAndPhaseAndMadeUpNamesAddNoLabels() {
        world.putApp("web", "1", TIERS);
        launch(ADA);
        world.launch(BOB, new Choices("large", null, null, Map.of()));
        for (int i = 0; i < 3; i++) {
            String name = "made-up-" + i;
            world.apply(key("eve", name), spec -> {});
            world.apply(key("eve" + i, "web"), spec -> spec.nodeTier = name);
        }
        world.think();

        assertThat(above0("sessions"))
                .containsOnly(
                        entry("sessions{app='web',phase='Running',tier='small'}", 1.0),
                        entry("sessions{app='web',phase='Starting',tier='large'}", 1.0),
                        entry("sessions{app='web',phase='Stopped',tier='(unknown)'}", 3.0),
                        entry("sessions{app='(unknown)',phase='Stopped',tier=''}", 3.0));
        assertThat(Scrape.of(meters).text())
                .doesNotContain("made-up", "example.com", ADA.user().id());
    }

    @Test
    void onlyTheLeaderCountsAndALaunchThatItInheritsIsNotTimed() {
        world.putApp("web", "1", "");
        term.close();
        launch(BOB);
        world.launch(ADA, Choices.NONE);
        world.think();
        assertThat(above0("")).isEmpty();

        term = census.lead().and(launches.lead());
        world.settle();

        assertThat(above0(""))
                .containsOnly(
                        entry("leader", 1.0),
                        entry("sessions{app='web',phase='Running',tier=''}", 2.0),
                        entry("launches_total{app='web',result='running'}", 1.0));
    }

    @Test
    void theSeriesOfADeletedAppGo() {
        world.putApp("web", "1", "");
        launch(ADA);

        world.store.apps().delete(world.store.apps().get("web").orElseThrow());
        world.settle();

        assertThat(Scrape.of(meters).text()).doesNotContain("\"web\"");
    }

    private void launch(SessionKey key) {
        world.launch(key, Choices.NONE);
        world.settle();
    }

    private Map<String, Double> above0(String start) {
        return Scrape.of(meters).above0(start);
    }
}
