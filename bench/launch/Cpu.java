package launch;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** CPU time so far, in milliseconds: the machine's, Kubernetes', the broker's, and that of each of its compiler threads. */
record Cpu(long machine, long kubernetes, long broker, Map<Path, Long> compilers) {
    /** The control plane and the kubelet. The runtime and the pods are not among them. */
    private static final Pattern KUBERNETES = Pattern.compile("\\d+ \\((kube-.*|kubelet|etcd)\\) ");

    /** Linux counts in hundredths of a second. */
    private static final int TICK_MILLIS = 10;

    static Cpu now(List<String> brokerPids) throws IOException {
        long broker = 0;
        Map<Path, Long> compilers = new HashMap<>();
        for (String pid : brokerPids) {
            Path process = Path.of("/proc", pid);
            broker += millisOf(Files.readString(process.resolve("stat")));
            compilers.putAll(compilersOf(process));
        }
        // User, nice, system, and both kinds of interrupt.
        long machine = millisIn(Files.readAllLines(Path.of("/proc/stat")).get(0), 1, 2, 3, 6, 7);
        return new Cpu(machine, ofKubernetes(), broker, compilers);
    }

    private static long ofKubernetes() throws IOException {
        long millis = 0;
        try (DirectoryStream<Path> processes = Files.newDirectoryStream(Path.of("/proc"), "[0-9]*")) {
            for (Path process : processes) {
                try {
                    String stat = Files.readString(process.resolve("stat"));
                    millis += KUBERNETES.matcher(stat).lookingAt() ? millisOf(stat) : 0;
                } catch (IOException ended) {
                    // It was none of those, which outlast the run.
                }
            }
        }
        return millis;
    }

    private static Map<Path, Long> compilersOf(Path process) throws IOException {
        Map<Path, Long> compilers = new HashMap<>();
        try (Stream<Path> threads = Files.list(process.resolve("task"))) {
            for (Path thread : threads.toList()) {
                try {
                    String stat = Files.readString(thread.resolve("stat"));
                    if (stat.contains(" CompilerThre")) {
                        compilers.put(thread, millisOf(stat));
                    }
                } catch (IOException ended) {
                    // Its time stays in the process's.
                }
            }
        }
        return compilers;
    }

    /** Adds what was spent since then to four series. */
    void addSince(Cpu then, String series, Samples samples) throws IOException {
        long compiling = compilers.entrySet().stream()
                .mapToLong(thread -> thread.getValue() - then.compilers.getOrDefault(thread.getKey(), 0L))
                .sum();
        samples.add(series + "-cpu", (double) (machine - then.machine));
        samples.add(series + "-cpu-kubernetes", (double) (kubernetes - then.kubernetes));
        samples.add(series + "-cpu-broker", (double) (broker - then.broker));
        samples.add(series + "-cpu-compiler", (double) compiling);
    }

    /** User and system time. The fields are counted from the end of the name, which may hold spaces. */
    private static long millisOf(String stat) {
        return millisIn(stat.substring(stat.lastIndexOf(')') + 2), 11, 12);
    }

    private static long millisIn(String line, int... places) {
        String[] fields = line.split(" +", -1);
        return TICK_MILLIS
                * IntStream.of(places)
                        .mapToLong(place -> Long.parseLong(fields[place]))
                        .sum();
    }
}
