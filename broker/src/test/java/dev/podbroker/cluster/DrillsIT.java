package dev.podbroker.cluster;

import static dev.podbroker.cluster.DrillRig.FULL;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The drills of docs/failures.md. Each runs while users are at work, and ends with a check of the invariants. */
class DrillsIT {
    private static final List<List<DrillStep>> STEPS = FULL
            ? List.of(DrillStep.CHIEF, DrillStep.BEFORE_THE_POD, DrillStep.AFTER_THE_POD)
            : List.of(DrillStep.CHIEF);

    private static DrillRig rig;
    private static DrillsOfLeaders leaders;
    private static DrillsOfTheApi api;

    @BeforeAll
    static void start() throws Exception {
        rig = new DrillRig("--broker.shutdown.delay=3s", "--broker.shutdown.stream-grace=1s");
        leaders = new DrillsOfLeaders(rig);
        api = new DrillsOfTheApi(rig);
    }

    @AfterAll
    static void stop() throws Exception {
        if (rig != null) {
            rig.close();
        }
    }

    @Test
    void killingTheLeaderLosesNoLaunchClaimOrStop() throws Exception {
        for (List<DrillStep> steps : STEPS) {
            rig.drill("kill at " + steps, () -> leaders.kill(steps));
        }
    }

    @Test
    void pausingTheLeaderMakesLateWritesThatDoNoHarm() throws Exception {
        for (List<DrillStep> steps : STEPS) {
            rig.drill("pause at " + steps, () -> leaders.pause(steps, true));
        }
        if (FULL) {
            rig.drill("pause, with less late writes", () -> leaders.pause(DrillStep.CHIEF, false));
        }
    }

    @Test
    void handingOverToAControllerThatIsBehindDisturbsNoSession() throws Exception {
        rig.drill("handover", leaders::handOverToOneThatIsBehind);
    }

    @Test
    void stoppingTheApiServerStopsNoSession() throws Exception {
        if (FULL) {
            rig.drill("API server killed", () -> api.stopTheServer(Duration.ofMinutes(1)));
        } else {
            // Longer than a leader acts on one renewal.
            rig.drill("503", () -> api.answer503(Duration.ofSeconds(11)));
        }
    }

    @Test
    void throttlingIsWaitedOut() throws Exception {
        rig.drill("429", () -> api.answer429(Duration.ofSeconds(FULL ? 30 : 3)));
    }

    @Test
    void watchesThatAreCutExpiredOrStalledMissNothing() throws Exception {
        rig.drill("watches", () -> {
            api.cutWatches(FULL ? 3 : 1);
            api.expireWatches();
            api.stallWatches();
        });
    }

    @Test
    void rollingTheGatewaysFailsNoRequestAndClosesEveryStreamCleanly() throws Exception {
        rig.drill("roll", () -> new DrillsOfGateways(rig).roll(FULL ? 4 : 1));
    }

    @Test
    void usersNoticeALostFileAndAStrangerInTheirPod() {
        DrillUser user = rig.coldUser();
        user.launch();
        String pod = user.save();
        try {
            inPod(user, pod, "rm $HOME/notes/*");
            assertThatThrownBy(user::visit).hasMessageContaining("the home of");
            inPod(user, pod, "touch /tmp/callers/eve@example.com");
            assertThatThrownBy(user::visit).hasMessageContaining("who has been in the pod");
        } finally {
            user.stop();
        }
    }

    private static void inPod(DrillUser user, String pod, String script) {
        rig.installation
                .cluster
                .kubectl("", "exec", "-n", user.person.namespace(), pod, "--", "sh", "-c", script)
                .orFail();
    }
}
