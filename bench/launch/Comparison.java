package launch;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;

/** Two series of times, by their medians. */
record Comparison(List<Double> ours, List<Double> floor) {
    private static final int RESAMPLES = 10_000;

    record Interval(double low, double high) {}

    /** What each of ours took beyond the floor's median. */
    List<Double> excess() {
        double base = median(floor.stream().mapToDouble(time -> time));
        return ours.stream().map(time -> time - base).toList();
    }

    /** The 95% confidence interval of the ratio, by the percentile bootstrap. */
    Interval ratio(Random random) {
        double[] ratios = new double[RESAMPLES];
        Arrays.setAll(ratios, each -> resampledMedian(ours, random) / resampledMedian(floor, random));
        Arrays.sort(ratios);
        int tail = RESAMPLES / 40;
        return new Interval(ratios[tail], ratios[RESAMPLES - 1 - tail]);
    }

    private static double resampledMedian(List<Double> times, Random random) {
        return median(random.ints(times.size(), 0, times.size()).mapToDouble(times::get));
    }

    private static double median(DoubleStream times) {
        double[] sorted = times.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
