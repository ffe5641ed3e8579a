package launch;

import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;

/** Many new users at once, beside as many bare pods at once. */
record Crowd(Broker broker, BarePods bare, Samples samples, int size, List<String> brokerPids) {
    /** The broker's first launches also load its classes and open its connections. */
    void measureFirst() throws Exception {
        timeUsers("crowd-first");
    }

    void measure(int rounds, Random random) throws Exception {
        List<Long> floorGaps = KubeletCycle.gaps(rounds, random);
        List<Long> userGaps = KubeletCycle.gaps(rounds, random);
        for (int turn = 0; turn < 2 * rounds; turn++) {
            int round = turn / 2;
            // They take turns to go first.
            if (turn % 2 == round % 2) {
                Thread.sleep(floorGaps.get(round));
                timeBarePods();
            } else {
                Thread.sleep(userGaps.get(round));
                timeUsers("crowd-new");
            }
        }
    }

    private void timeBarePods() throws Exception {
        time("crowd-floor", () -> bare.start(size));
        bare.stop();
    }

    private void timeUsers(String series) throws Exception {
        List<String> users = broker.newUsers(size);
        broker.stopCold(users, time(series, () -> broker.start(Manifests.APP, users)));
    }

    private Start time(String series, Callable<Start> crowd) throws Exception {
        Cpu before = Cpu.now(brokerPids);
        Start start = crowd.call();
        Cpu.now(brokerPids).addSince(before, series, samples);
        samples.add(series, start.millis());
        return start;
    }
}
