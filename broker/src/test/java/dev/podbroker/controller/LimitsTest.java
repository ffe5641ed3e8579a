package dev.podbroker.controller;

import static dev.podbroker.controller.World.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.session.Instance;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    private static final String TIERS =
            "nodeTiers: [{name: small}, {name: gpu, nodeLabel: a100, maxSessions: 2}]\nidle: {timeout: 0}\n";
    private static final Choices GPU = new Choices("gpu", null, null, Map.of());
    private static final SessionKey ADA = key("ada", "web");
    private static final SessionKey BOB = key("bob", "web");
    private static final SessionKey CY = key("cy", "web");
    private static final SessionKey ADAS_OTHER = key("ada", "other");

    private World world;

    @AfterEach
    void close() {
        world.close();
    }

    @Test
    void pastTheirOwnLimitAUserIsRefusedAndToldWhatToStop() {
        open(World.limits(1, null, Map.of()), "");
        run(ADA, BOB);

        assertThatThrownBy(() -> world.launch(ADAS_OTHER, Choices.NONE))
                .isInstanceOf(RefusedException.class)
                .hasMessage("You may have 1 session running at once. To start this one, first stop another: web.");
        assertThat(world.index.find(ADAS_OTHER)).isEmpty();

        run(ADA);
        assertThat(world.state(ADA)).as("a repeated launch").isEqualTo("Running");
    }

    @Test
    void kubectlMeetsTheSameRefusalWhichHoldsUntilTheUserTriesAgain() {
        open(World.limits(1, null, Map.of()), "");
        run(ADA);

        world.apply(ADAS_OTHER, spec -> spec.state = SessionSpec.State.RUNNING);
        world.settle();
        assertThat(world.state(ADAS_OTHER)).isEqualTo("Failed UserLimitReached");

        world.stop(ADA);
        world.settle();
        assertThat(world.pods.all()).isEmpty();

        run(ADAS_OTHER);
        assertThat(world.state(ADAS_OTHER)).isEqualTo("Running");
    }

    @Test
    void aUserWhoSwapsOneSessionForAnotherWaitsForTheOldPodAndIsNotRefused() {
        open(World.limits(1, null, Map.of()), "");
        run(ADA);

        world.stop(ADA);
        world.launch(ADAS_OTHER, Choices.NONE);
        world.think();
        assertThat(world.state(ADAS_OTHER)).isEqualTo("Queued UserLimitReached");

        world.settle();
        assertThat(world.state(ADAS_OTHER)).isEqualTo("Running");
    }

    @Test
    void aLaunchThatOvertakesAnotherBeforeAnythingIsWrittenFindsTheSeatTaken() {
        open(Limits.DEFAULTS, "maxSessions: 1");
        world.launch(ADA, Choices.NONE);
        world.gate = write -> {
            world.gate = Runnable::run;
            world.launch(BOB, Choices.NONE);
            world.think();
            write.run();
        };

        world.settle();

        assertThat(List.of(world.state(ADA), world.state(BOB))).containsExactly("Running", "Queued AppFull");
    }

    @Test
    void theQueueIsServedInOrderAndKeepsItThroughRestartsOfTheController() {
        open(World.limits(null, 1, Map.of()), "");
        List<SessionKey> line = IntStream.range(0, 15)
                .mapToObj(i -> key("user" + i, i % 2 == 0 ? "web" : "other"))
                .toList();
        line.forEach(this::run);

        for (int served = 0; served < line.size(); served++) {
            assertThat(world.pods.all())
                    .map(Instance::sessionId)
                    .containsExactly(line.get(served).id());
            for (int behind = served + 1; behind < line.size(); behind++) {
                assertThat(world.views.of(line.get(behind)).queuePosition()).isEqualTo(behind - served);
            }
            world.stop(line.get(served));
            if (served % 3 == 0) {
                world.restartController();
            }
            world.settle();
            world.pass("6s");
            world.settle();
        }
    }

    @Test
    void theNextInLineStartsOnlyOnceTheOldPodHasGoneAndWithNoTimer() {
        open(Limits.DEFAULTS, "maxSessions: 1");
        run(ADA, BOB, CY);
        assertThat(world.views.of(CY).message()).isEqualTo("This app is full. You are number 2 in the queue.");

        world.stop(ADA);
        world.think();
        assertThat(world.state(BOB)).isEqualTo("Queued AppFull");

        world.launch(ADA, Choices.NONE);
        world.settle();
        assertThat(world.state(BOB)).isEqualTo("Running");
        assertThat(world.views.of(CY).message()).isEqualTo("This app is full. You are next in the queue.");
        assertThat(world.views.of(ADA).queuePosition())
                .as("who left and came back")
                .isEqualTo(2);
    }

    @Test
    void aSessionKeepsItsSeatThroughAnEvictionAndARestart() {
        open(Limits.DEFAULTS, "maxSessions: 1");
        run(ADA, BOB);

        world.pods.end(world.pod(ADA), Instance.State.TERMINATING);
        world.settle();
        world.apply(ADA, spec -> spec.run = 9L);
        world.settle();

        assertThat(world.pod(ADA).stamp().run()).isEqualTo(9);
        assertThat(world.state(BOB)).isEqualTo("Queued AppFull");
    }

    @Test
    void aFullTierHoldsUpNobodyWhoWantsAnotherAndItsNodesAreCountedAcrossApps() {
        open(World.limits(null, null, Map.of("a100", 3)), TIERS);
        world.putApp("other", "1", TIERS);
        SessionKey bobsOther = key("bob", "other");
        for (SessionKey key : List.of(ADA, BOB, CY, ADAS_OTHER, bobsOther)) {
            world.launch(key, GPU);
            world.settle();
        }
        run(key("dee", "web"));

        assertThat(Stream.of(ADA, BOB, CY, ADAS_OTHER, bobsOther, key("dee", "web"))
                        .map(world::state))
                .containsExactly("Running", "Running", "Queued TierFull", "Running", "Queued TierFull", "Running");

        world.putApp("web", "1", TIERS.replace("a100", "h100"));
        world.settle();
        assertThat(world.state(bobsOther))
                .as("while pods stay on their old nodes")
                .isEqualTo("Queued TierFull");
    }

    @Test
    void raisingALimitLetsTheQueueInAndLoweringItStopsNobody() {
        open(Limits.DEFAULTS, "maxSessions: 0");
        run(ADA, BOB, CY);

        world.putApp("web", "1", "maxSessions: 2");
        world.settle();
        world.putApp("web", "1", "maxSessions: 1");
        world.restartController();
        world.settle();

        assertThat(Stream.of(ADA, BOB, CY).map(world::state)).containsExactly("Running", "Running", "Queued AppFull");
    }

    @ParameterizedTest
    @ValueSource(strings = {"maxSessions: %d", "nodeTiers: [{name: small, maxSessions: %d}]"})
    void theRoomThatAnEditMakesGoesToTheFirstInLineThoughTheLastIsLookedAtFirst(String limit) {
        open(Limits.DEFAULTS, limit.replace("%d", "0"));
        run(ADA, BOB, CY);

        world.putApp("web", "1", limit.replace("%d", "1"));
        world.lookAt(CY);
        world.lookAt(BOB);
        world.settle();

        assertThat(world.state(ADA)).isEqualTo("Running");
        assertThat(Stream.of(BOB, CY).map(key -> world.views.of(key).queuePosition()))
                .containsExactly(1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"maxAge: soon", "authorizedUsers: ['(']"})
    void aMistakeInTheAppCostsNobodyTheirPlaceAndHoldsUpNoOtherApp(String mistake) {
        open(World.limits(null, 1, Map.of()), "");
        run(ADA, BOB, CY, ADAS_OTHER);

        world.putApp("web", "1", mistake);
        world.settle();
        world.restartController();
        world.stop(ADA);
        world.settle();
        assertThat(Stream.of(BOB, CY, ADAS_OTHER).map(world::state))
                .containsExactly("Queued InvalidApp", "Queued InvalidApp", "Running");

        world.stop(ADAS_OTHER);
        world.settle();
        world.putApp("web", "1", "");
        world.lookAt(CY);
        world.settle();
        assertThat(Stream.of(BOB, CY).map(world::state)).containsExactly("Running", "Queued BrokerFull");
    }

    @ParameterizedTest
    @CsvSource({"maxAge: soon, TERMINATING", "maxAge: soon, LOST", "authorizedUsers: ['('], TERMINATING"})
    void aSessionThatLosesItsPodWhileTheAppHasAMistakeRunsAgainOnceThatIsMended(String mistake, Instance.State end) {
        open(Limits.DEFAULTS, "");
        run(ADA);
        world.putApp("web", "1", mistake);
        world.settle();
        world.pass("1m");

        world.pods.end(world.pod(ADA), end);
        world.settle();
        assertThat(world.state(ADA)).isEqualTo("Queued InvalidApp");
        assertThat(world.pods.everyPod()).isEmpty();

        world.putApp("web", "1", "");
        world.settle();
        assertThat(world.state(ADA)).isEqualTo("Running");
    }

    @Test
    void aMistakeThatLastsEndsTheWaitAtTheQueuesTimeLimit() {
        open(Limits.DEFAULTS, "maxSessions: 0");
        run(ADA);
        world.putApp("web", "1", "maxAge: soon");
        world.settle();

        world.pass("1h1s");
        world.settle();

        assertThat(world.state(ADA)).isEqualTo("Failed QueueTimeout");
        assertThat(world.views.of(ADA).message()).contains("mistake");
    }

    @Test
    void placesFarBackAreRewrittenSeldomAndTheirTimeLimitStillHolds() {
        open(new Limits(null, 0, Map.of(), 1000, Duration.ofMinutes(1)), "");
        List<SessionKey> line =
                IntStream.range(0, 60).mapToObj(i -> key("user" + i, "web")).toList();
        line.forEach(this::run);
        SessionKey last = line.get(59);

        world.stop(line.get(0));
        world.settle();
        world.pass("16s");
        world.settle();
        assertThat(world.views.of(line.get(19)).queuePosition()).isEqualTo(19);
        assertThat(world.views.of(last).queuePosition()).as("one place further").isEqualTo(60);

        line.subList(1, 6).forEach(world::stop);
        world.settle();
        world.pass("6s");
        world.settle();
        assertThat(world.views.of(line.get(19)).queuePosition()).isEqualTo(14);
        assertThat(world.views.of(last).queuePosition()).as("before its review").isEqualTo(60);

        world.pass("33s");
        world.settle();
        assertThat(world.views.of(last).queuePosition()).isEqualTo(54);

        world.pass("6s");
        world.settle();
        assertThat(world.state(last)).isEqualTo("Failed QueueTimeout");
    }

    @Test
    void aQueueHasALengthAndATimeLimitAndSaysSoAtEach() {
        open(new Limits(null, 1, Map.of(), 1, Duration.ofMinutes(10)), "");
        run(ADA, BOB, CY);
        assertThat(world.state(CY)).isEqualTo("Failed QueueFull");

        world.pass("9m");
        world.restartController();
        world.settle();
        assertThat(world.state(BOB)).isEqualTo("Queued BrokerFull");

        world.pass("1m1s");
        world.settle();
        assertThat(world.state(BOB)).isEqualTo("Failed QueueTimeout");
        assertThat(world.views.of(BOB).message()).startsWith("Gave up after 10m in the queue.");
    }

    private void open(Limits limits, String spec) {
        world = new World(limits, 1);
        world.putApp("web", "1", spec);
        world.putApp("other", "1", "");
        world.settle();
    }

    private void run(SessionKey... keys) {
        for (SessionKey key : keys) {
            world.launch(key, Choices.NONE);
            world.settle();
        }
    }
}
