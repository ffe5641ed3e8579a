import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One process of the broker, with one role and that role's rights. The property {@code ROLE.flags} has its JVM's. */
final class Role {
    private final String name;
    private final Programs programs;
    private final Map<String, String> environment;
    private final List<String> command;
    private final int port = Programs.freePort();
    private final int metricsPort = Programs.freePort();
    private Process process;

    Role(String name, List<String> broker, ApiServer api, Programs programs) throws Exception {
        this.name = name;
        this.programs = programs;
        this.environment = new HashMap<>(api.environmentOf(name));
        // A full collection would otherwise leave dead objects in a twentieth of the old generation, to be counted as
        // live.
        environment.put("JDK_JAVA_OPTIONS", System.getProperty(name + ".flags") + " -XX:MarkSweepDeadRatio=0");
        this.command = new ArrayList<>(broker);
        command.addAll(List.of(
                "serve",
                "--roles=" + name,
                "--auth=header",
                "--admin=" + Users.ADMIN,
                "--port=" + port,
                "--broker.metrics.port=" + metricsPort,
                "--broker.budgets[0].per-user=1000",
                "--broker.budgets[0].total=10000000"));
    }

    String name() {
        return name;
    }

    int port() {
        return port;
    }

    void start() throws IOException {
        process = programs.start(name, environment, command);
    }

    void awaitReady() throws Exception {
        programs.await(name + " to be ready", Duration.ofMillis(25), () -> get(port, "/readyz") != null);
    }

    void stop() throws Exception {
        process.destroy();
        programs.forget(name);
    }

    String metrics() throws IOException {
        String text = get(metricsPort, "/metrics");
        if (text == null) {
            throw new IOException(name + " refused to give its metrics");
        }
        return text;
    }

    /** The sum of the series whose name and labels match. */
    double metric(String pattern) throws IOException {
        return metrics()
                .lines()
                .filter(line -> line.matches("[a-z_]+_" + pattern + " \\S+"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    double residentMib() throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                        .filter(line -> line.startsWith("VmRSS:"))
                        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                        .sum()
                / 1024.0;
    }

    /** What is left after a full collection. */
    double liveHeapMib() throws Exception {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        String histogram = programs.run(
                        name + "-heap", Map.of(), List.of(jcmd, String.valueOf(process.pid()), "GC.class_histogram"))
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / 1048576.0;
    }

    /** Null unless the status is 200. */
    private static String get(int port, String path) throws IOException {
        var call = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
        call.setReadTimeout(30_000);
        try {
            return call.getResponseCode() == 200
                    ? new String(call.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                    : null;
        } finally {
            call.disconnect();
        }
    }
}
