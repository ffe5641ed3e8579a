package launch;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kubelet looks at its containers once a second, and reports a new pod's address only after such a look. */
final class KubeletCycle {
    private static final int SETTLE_MILLIS = 300;
    private static final int CYCLE_MILLIS = 1000;
    /** A cycle is a second, and the time that the look itself takes. */
    private static final int LONGEST_CYCLE_MILLIS = 1100;

    /** The sum of all intervals between looks is the time of the last one. */
    private static final Pattern LAST_LOOK = Pattern.compile("(?m)^kubelet_pleg_relist_interval_seconds_sum (\\S+)$");

    private KubeletCycle() {}

    /**
     * A pod goes in step with the cycle, so the gap decides where in it the next one starts. Drawing one gap from each
     * equal part of the cycle keeps any kind from being lucky.
     */
    static List<Long> gaps(int count, Random random) {
        List<Long> gaps = new ArrayList<>();
        for (int part = 0; part < count; part++) {
            gaps.add(SETTLE_MILLIS + Math.round((part + random.nextDouble()) * CYCLE_MILLIS / count));
        }
        Collections.shuffle(gaps, random);
        return gaps;
    }

    /**
     * How long the container of a page that has just come had waited for its look. The two clocks began at different
     * times, so only the difference between two waits means anything.
     */
    static double waitOf(Page page, Cluster cluster) throws IOException, InterruptedException {
        Matcher look = LAST_LOOK.matcher(cluster.get("/api/v1/nodes/sandbox/proxy/metrics"));
        Checks.require(look.find(), "the kubelet's metrics do not have " + LAST_LOOK);
        return Double.parseDouble(look.group(1)) * 1000 - page.containerBegan();
    }

    /** By how much each wait exceeded the mean. A whole cycle that was missed is not luck, and does not count. */
    static List<Double> badLuck(List<Double> waits) {
        double longest = Collections.min(waits) + LONGEST_CYCLE_MILLIS;
        List<Double> counted = waits.stream()
                .map(wait -> wait - CYCLE_MILLIS * Math.ceil(Math.max(0, wait - longest) / CYCLE_MILLIS))
                .toList();
        double mean = counted.stream().mapToDouble(wait -> wait).average().orElseThrow();
        return counted.stream().map(wait -> wait - mean).toList();
    }
}
