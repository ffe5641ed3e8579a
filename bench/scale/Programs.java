import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/** Starts programs, each with its output in {@code NAME.log}, and ends them when this one ends. */
final class Programs {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Path folder;
    private final Map<String, Process> running = new ConcurrentHashMap<>();

    Programs(Path folder) {
        this.folder = folder;
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> running.values()
                        .forEach(process -> process.destroyForcibly().onExit().join())));
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    Process start(String name, Map<String, String> environment, List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(logOf(name).toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        running.put(name, process);
        return process;
    }

    /** Returns what the program printed. */
    String run(String name, Map<String, String> environment, List<String> command) throws Exception {
        int status = start(name, environment, command).waitFor();
        running.remove(name);
        if (status != 0) {
            throw new IllegalStateException(name + " failed with status " + status + ":\n" + lastLines(name));
        }
        return Files.readString(logOf(name));
    }

    /** Waits for a program that has been told to end. */
    void forget(String name) throws Exception {
        Process process = running.get(name);
        process.waitFor();
        running.remove(name);
    }

    /** Fails as soon as any program has ended. A condition whose connection fails does not hold yet. */
    void await(String what, Duration pause, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!holds(condition)) {
            requireAllAlive();
            if (System.nanoTime() > deadline) {
                throw new IllegalStateException("Waited " + PATIENCE.toSeconds() + " s for " + what);
            }
            Thread.sleep(pause.toMillis());
        }
    }

    /** What each has used so far. */
    Map<String, Duration> cpu() throws IOException {
        requireAllAlive();
        Map<String, Duration> used = new HashMap<>();
        running.forEach((name, process) ->
                used.put(name, process.info().totalCpuDuration().orElseThrow()));
        return used;
    }

    void requireAllAlive() throws IOException {
        for (Map.Entry<String, Process> program : running.entrySet()) {
            if (!program.getValue().isAlive()) {
                throw new IllegalStateException(program.getKey() + " has ended:\n" + lastLines(program.getKey()));
            }
        }
    }

    private static boolean holds(Callable<Boolean> condition) throws Exception {
        try {
            return condition.call();
        } catch (IOException e) {
            return false;
        }
    }

    private String lastLines(String name) throws IOException {
        List<String> lines = Files.readAllLines(logOf(name));
        return String.join("\n", lines.subList(Math.max(0, lines.size() - 20), lines.size()));
    }

    private Path logOf(String name) {
        return folder.resolve(name + ".log");
    }
}
