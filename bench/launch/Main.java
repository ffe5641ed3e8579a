package launch;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** Runs the launch benchmarks against one broker. bench/run starts it; methods/launch.md has the method. */
public final class Main {
    private static final int FIXED_ARGUMENTS = 8;

    private Main() {}

    public static void main(String[] args) throws Exception {
        if (args.length <= FIXED_ARGUMENTS) {
            System.err.println(
                    "usage: launch.Main DIR API_URL NAMESPACE BROKER_PORT SEED CROWD WARM_UP PID,PID BENCHMARK=SAMPLES...");
            System.exit(2);
        }
        Path files = Path.of(args[0]);
        Cluster cluster = new Cluster(files, args[1], args[2]);
        Broker broker = new Broker(cluster, Integer.parseInt(args[3]));
        Random random = new Random(Long.parseLong(args[4]));
        Samples samples = new Samples(files);
        BarePods bare = new BarePods(cluster);
        int crowdSize = Integer.parseInt(args[5]);
        List<String> brokerPids = List.of(args[7].split(",", -1));
        Crowd crowd = new Crowd(broker, bare, samples, crowdSize, brokerPids);

        cluster.applyApp(Manifests.APP, 0);
        Checks.await("the app to be listed", () -> broker.lists(Manifests.APP));
        crowd.measureFirst();
        new WarmUp(cluster, broker).run(Integer.parseInt(args[6]));
        for (String benchmark : List.of(args).subList(FIXED_ARGUMENTS, args.length)) {
            int split = benchmark.indexOf('=');
            int count = Integer.parseInt(benchmark.substring(split + 1));
            switch (benchmark.substring(0, split)) {
                case "crowd" -> crowd.measure(count, random);
                case "warm" -> new Warm(cluster, broker, samples).measure(count);
                case "launch" -> new Cold(cluster, broker, bare, samples).measure(count, random);
                case "apply" -> new Apply(files, cluster, broker, samples).measure(count);
                case "profile" -> new Profile(files, broker, samples, crowdSize, brokerPids).measure(count);
                default -> throw new IllegalArgumentException("unknown benchmark " + benchmark);
            }
        }
    }
}
