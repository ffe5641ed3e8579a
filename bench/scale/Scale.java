import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Measures the broker at each number of sessions, and writes the samples to {@code DIR/SIZE.FIGURE}. */
final class Scale {
    private static final int LAUNCHES_AT_ONCE = 16;
    /** Longer than the second for which usage is held back. */
    private static final Duration QUIET = Duration.ofMillis(1500);

    private interface Step {
        void run() throws Exception;
    }

    private final long began = System.nanoTime();
    private final Path folder;
    private final int samples;
    private final Programs programs;
    private final ApiServer api;
    private final AuditLog audit;
    private final Kubelet kubelet;
    private final Role gateway;
    private final Role controller;
    private final Users users;
    private int size;

    private Scale(Path folder, Path checkout, int samples, List<String> broker) throws Exception {
        this.folder = folder;
        this.samples = samples;
        this.programs = new Programs(folder);
        this.api = new ApiServer(folder, programs);
        this.audit = api.auditLog();
        this.kubelet = new Kubelet(api);
        List<String> install = new ArrayList<>(broker);
        install.add("install");
        programs.run("install", api.environmentOf("admin"), install);
        api.create(checkout.resolve("infra/rbac.yaml"));
        String app = Files.readString(checkout.resolve("bench/scale/app.yaml"));
        api.create(Files.writeString(folder.resolve("app.yaml"), app.replace("POD_PORT", "" + kubelet.port())));
        this.gateway = new Role("gateway", broker, api, programs);
        this.controller = new Role("controller", broker, api, programs);
        this.users = new Users(gateway.port());
        controller.start();
        gateway.start();
        controller.awaitReady();
        gateway.awaitReady();
    }

    public static void main(String[] args) throws Exception {
        if (args.length < 6) {
            System.err.println("usage: Scale DIR CHECKOUT SIZE,... REST_SECONDS SAMPLES BROKER_COMMAND...");
            System.exit(2);
        }
        System.setProperty("http.maxConnections", String.valueOf(LAUNCHES_AT_ONCE));
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            System.err.println("scale: " + failure);
            // From another thread, since the exit waits for the hook, which may be this one.
            new Thread(() -> System.exit(1)).start();
        });
        Scale scale = new Scale(
                Path.of(args[0]),
                Path.of(args[1]),
                Integer.parseInt(args[4]),
                List.of(args).subList(5, args.length));
        for (String size : args[2].split(",", -1)) {
            scale.measure(Integer.parseInt(size), Duration.ofSeconds(Long.parseLong(args[3])));
        }
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {}); // The watch ends with its server.
        System.exit(0);
    }

    private void measure(int sessions, Duration rest) throws Exception {
        size = sessions;
        try {
            fill();
            for (Role role : List.of(gateway, controller)) {
                record(role.name() + "-resident", role.residentMib());
                record(role.name() + "-heap", role.liveHeapMib());
            }
            rest(rest);
            restart();
            // After the restarts, so that the JVMs have had the same practice at either size.
            time("launch", users::launch);
            pages();
            oneUser();
        } finally {
            programs.requireAllAlive(); // A program that has ended is the better explanation.
        }
    }

    private void fill() throws Exception {
        int missing = size - users.count();
        say("launching " + missing + " sessions");
        long mark = audit.mark();
        Duration gatewayCpu = gateway.cpu();
        Duration controllerCpu = controller.cpu();
        ExecutorService threads = Executors.newFixedThreadPool(LAUNCHES_AT_ONCE);
        Callable<String> launch = users::launch;
        for (Future<String> launched : Collections.nCopies(missing, launch).stream()
                .map(threads::submit)
                .toList()) {
            launched.get();
        }
        threads.shutdown();
        settle();
        List<AuditLog.Call> calls = audit.since(mark);
        say("each took %.1f writes, %.1f reads, and %.1f ms of the gateway's CPU and %.1f ms of the controller's"
                .formatted(
                        calls.stream().filter(AuditLog.Call::writesOther).count() / (double) missing,
                        calls.stream().filter(AuditLog.Call::reads).count() / (double) missing,
                        gateway.cpu().minus(gatewayCpu).toMillis() / (double) missing,
                        controller.cpu().minus(controllerCpu).toMillis() / (double) missing));
    }

    private void rest(Duration length) throws Exception {
        long mark = audit.mark();
        long probes = kubelet.probes();
        Duration gatewayCpu = gateway.cpu();
        Duration controllerCpu = controller.cpu();
        Thread.sleep(length.toMillis());
        double seconds = length.toMillis() / 1000.0;
        record("gateway-cpu", gateway.cpu().minus(gatewayCpu).toMillis() / seconds);
        record("controller-cpu", controller.cpu().minus(controllerCpu).toMillis() / seconds);
        List<AuditLog.Call> calls = audit.since(mark);
        require(calls.stream().anyMatch(AuditLog.Call::writesLease), "The audit log lacks even the Lease's renewals");
        recordCalls("rest-writes", calls.stream().filter(AuditLog.Call::writesOther));
        record("rest-reads", calls.stream().filter(AuditLog.Call::reads).count() * 60 / seconds);
        say("answered " + (kubelet.probes() - probes) + " idle probes at rest");
    }

    private void restart() throws Exception {
        long mark = audit.mark();
        // Given time, it would record each visit that it has held back, and those writes are owed to the visits.
        gateway.kill();
        long start = System.nanoTime();
        gateway.start();
        gateway.awaitReady();
        record("gateway-ready", secondsSince(start));
        users.visit(Users.address(0));

        controller.stop();
        start = System.nanoTime();
        controller.start();
        controller.awaitReady();
        record("controller-ready", secondsSince(start));
        String id = Users.idOf(users.launch());
        record("controller-serving", secondsSince(start));
        settle();
        say("the controller had looked at everything after %.1f s".formatted(secondsSince(start)));

        List<AuditLog.Call> writes =
                audit.since(mark).stream().filter(AuditLog.Call::writesOther).toList();
        require(writes.stream().anyMatch(call -> call.resource().equals("pods")), "The audit log lacks the new pod");
        List<AuditLog.Call> others = new ArrayList<>(writes);
        others.removeIf(call -> call.name().contains(id) || call.namespace().contains(id));
        others.stream() // The launch's own meter.
                .filter(call -> call.name().startsWith("pod-broker-usage-open-"))
                .findFirst()
                .ifPresent(others::remove);
        recordCalls("restart-writes", others.stream());
        recordCalls(
                "restart-pods", others.stream().filter(call -> call.resource().equals("pods")));
    }

    private void pages() throws Exception {
        String user = Users.address(0);
        time("launcher", () -> users.call("GET", user, "/", "Running"));
        time("progress", () -> users.call("GET", user, "/_broker/launch/notes", "Running"));
        time("console", () -> users.call("GET", Users.ADMIN, "/_broker/admin", user));
        time("usage", () -> users.call("GET", Users.ADMIN, "/_broker/admin/usage", "notes"));
        time("metrics", () -> require(controller.metrics().contains("app=\"notes\""), "The metrics lack the app"));
    }

    /** What one user costs the API server. */
    private void oneUser() throws Exception {
        String user = Users.address(users.count());
        settle();
        countCalls("first-launch", users::launch, 0);
        countStored("running", user);
        countCalls("stop", () -> users.stop(user), 1);
        countStored("stopped", user);
        countCalls("later-launch", () -> users.launch(user), 0);
    }

    private void countCalls(String figure, Step step, int leftStopped) throws Exception {
        long mark = audit.mark();
        step.run();
        settle(users.count() - leftStopped);
        List<String> calls = audit.since(mark).stream()
                .filter(call -> !call.verb().equals("watch") && !call.resource().equals("leases"))
                .map(call -> call.verb() + " " + call.resource())
                .toList();
        record(figure + "-calls", calls.size());
        say(String.join(", ", calls));
    }

    /** Events are left out of the sum, since they expire. */
    private void countStored(String figure, String user) throws Exception {
        Map<String, Integer> sizes = api.stored(Users.idOf(user));
        say(sizes.toString());
        sizes.keySet().removeIf(key -> key.startsWith("/registry/events/"));
        require(!sizes.isEmpty(), "etcd holds nothing of " + user);
        record(figure + "-objects", sizes.size());
        record(figure + "-bytes", sizes.values().stream().mapToInt(size -> size).sum());
    }

    private void settle() throws Exception {
        settle(users.count());
    }

    /** Waits until so many sessions run, the controller has nothing queued, and the writes have ceased. */
    private void settle(int running) throws Exception {
        programs.await("the broker to settle", Duration.ofMillis(250), () -> {
            if (controller.metric("work_queue_depth\\{.*}") > 0
                    || controller.metric("sessions\\{.*phase=\"Running\".*}") != running) {
                return false;
            }
            long mark = audit.mark();
            Thread.sleep(QUIET.toMillis());
            return audit.since(mark).stream().noneMatch(AuditLog.Call::writesOther);
        });
    }

    private void time(String figure, Step step) throws Exception {
        List<Double> millis = new ArrayList<>();
        for (int round = -samples; round < samples; round++) {
            long start = System.nanoTime();
            step.run();
            if (round >= 0) {
                millis.add(secondsSince(start) * 1000);
                write(figure, millis.get(round));
            }
        }
        Collections.sort(millis);
        say(String.format(Locale.ROOT, "%s %.1f (median)", figure, millis.get(samples / 2)));
    }

    private void recordCalls(String figure, Stream<AuditLog.Call> found) throws IOException {
        List<AuditLog.Call> calls = found.toList();
        record(figure, calls.size());
        calls.stream().limit(10).forEach(call -> say(call.toString()));
    }

    private void record(String figure, double value) throws IOException {
        write(figure, value);
        say(String.format(Locale.ROOT, "%s %.1f", figure, value));
    }

    private void write(String figure, double value) throws IOException {
        Files.writeString(folder.resolve(size + "." + figure), value + "\n", CREATE, APPEND);
    }

    private void say(String news) {
        System.err.printf(Locale.ROOT, "scale: %3.0f s, %d sessions: %s%n", secondsSince(began), size, news);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}
