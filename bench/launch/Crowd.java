package launch;

import java.util.List;
import java.util.Random;

/** Many new users at once, beside as many bare pods at once. */
record Crowd(Broker broker, BarePods bare, Samples samples, int size) {
    /** The broker's first launches also load its classes and open its connections. */
    void measureFirst() throws Exception {
        samples.add("crowd-first", timeUsers());
    }

    void measure(int rounds, Random random) throws Exception {
        List<Long> floorGaps = KubeletCycle.gaps(rounds, random);
        List<Long> userGaps = KubeletCycle.gaps(rounds, random);
        for (int turn = 0; turn < 2 * rounds; turn++) {
            int round = turn / 2;
            // They take turns to go first.
            if (turn % 2 == round % 2) {
                Thread.sleep(floorGaps.get(round));
                samples.add("crowd-floor", timeBarePods());
            } else {
                Thread.sleep(userGaps.get(round));
                samples.add("crowd-new", timeUsers());
            }
        }
    }

    private double timeBarePods() throws Exception {
        Start start = bare.start(size);
        bare.stop();
        return start.millis();
    }

    private double timeUsers() throws Exception {
        List<String> users = broker.newUsers(size);
        Start start = broker.start(Manifests.APP, users);
        broker.stopCold(users, start);
        return start.millis();
    }
}
