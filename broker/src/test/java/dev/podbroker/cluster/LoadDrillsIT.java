package dev.podbroker.cluster;

import dev.podbroker.catalog.Durations;
import dev.podbroker.settings.FairUse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * A flood and a soak, with Netty's leak detection on. The flood comes first, so that the soak finds its leaks too.
 * {@code -Ddrills=full} floods higher limits, and {@code -Dsoak=20m} sets the soak's length.
 */
@TestMethodOrder(MethodOrderer.MethodName.class)
class LoadDrillsIT {
    /** Even the long form stalls fewer than the default, as each takes megabytes of the kernel's buffers on loopback. */
    private static final FairUse LIMITS = DrillRig.FULL ? limits(2048, 32, 2048, 600) : limits(48, 4, 64, 60);

    private static DrillRig rig;

    @BeforeAll
    static void start() throws Exception {
        List<String> limits = List.of(
                "--broker.fair-use.connections=" + LIMITS.connections(),
                "--broker.fair-use.stalled-connections=" + LIMITS.stalledConnections(),
                "--broker.fair-use.anonymous-connections=" + LIMITS.anonymousConnections(),
                "--broker.fair-use.changes-per-minute=" + LIMITS.changesPerMinute());
        rig = new DrillRig(
                Stream.concat(limits.stream(), Vitals.JVM_OPTIONS.stream()).toArray(String[]::new));
    }

    @AfterAll
    static void stop() throws IOException {
        if (rig != null) {
            rig.close();
        }
    }

    @Test
    void oneUsersFloodMeetsEachLimitWhileEverybodyElseIsServed() throws Exception {
        rig.drill("a flood", () -> {
            DrillUser bystander = rig.crowd.residents.get(0);
            report("before the flood", bystander);
            try (Flooder flooder = new Flooder(rig, LIMITS, DrillRig.FULL ? 4 : 1)) {
                flooder.floodLaunches();
                flooder.stallStreams();
                flooder.openAnonymously();
                flooder.fillConnections();
                report("during the flood", bystander);
                rig.crowd.awaitRecovery();
                flooder.relent();
                System.out.println("Drill: " + flooder);
            }
        });
    }

    @Test
    void underASteadyLoadNoReplicaGrowsOrLeaksABuffer() throws IOException {
        String text = System.getProperty("soak", "1s");
        Duration length = Durations.parse(text)
                .orElseThrow(() -> new IllegalArgumentException("-Dsoak needs a time such as 20m, not " + text));
        new Soak(rig, length).run();
    }

    private static FairUse limits(int connections, int stalled, int anonymous, int changes) {
        FairUse usual = FairUse.DEFAULTS;
        return new FairUse(
                connections,
                stalled,
                anonymous,
                usual.streams(),
                usual.heldRequests(),
                usual.logs(),
                usual.backlog(),
                changes,
                usual.logReadsPerMinute());
    }

    /** For the reader. Times on a shared machine are no ground to fail on. */
    private static void report(String when, DrillUser user) {
        long[] millis = LongStream.generate(() -> {
                    long start = System.nanoTime();
                    user.visit();
                    return Duration.ofNanos(System.nanoTime() - start).toMillis();
                })
                .limit(DrillRig.FULL ? 100 : 10)
                .sorted()
                .toArray();
        System.out.printf(
                "Drill: another user's requests %s: median %d ms, slowest %d ms%n",
                when, millis[millis.length / 2], millis[millis.length - 1]);
    }
}
