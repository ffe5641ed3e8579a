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
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Measures the broker with few sessions and then many, and writes the samples to {@code DIR/SIZE.FIGURE}. */
final class Scale {
    private static final int VISITS_AT_ONCE = 8;
    private static final int STATUS_REQUESTS = 1000;
    private static final Duration PROBE_INTERVAL = Duration.ofSeconds(30);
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
    private final Copies copies;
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
        String first = users.launch();
        settle();
        this.copies = new Copies(api, first);
    }

    public static void main(String[] args) throws Exception {
        if (args.length < 7) {
            System.err.println("usage: Scale DIR CHECKOUT FEW MANY REST_SECONDS SAMPLES BROKER_COMMAND...");
            System.exit(2);
        }
        System.setProperty("http.maxConnections", String.valueOf(VISITS_AT_ONCE));
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            System.err.println("scale: " + failure);
            // From another thread, since the exit waits for the hook, which may be this one.
            new Thread(() -> System.exit(1)).start();
        });
        Scale scale = new Scale(
                Path.of(args[0]),
                Path.of(args[1]),
                Integer.parseInt(args[5]),
                List.of(args).subList(6, args.length));
        try {
            int few = Integer.parseInt(args[2]);
            int many = Integer.parseInt(args[3]);
            for (int sessions : List.of(few, (few + many) / 2, many)) {
                scale.measure(sessions);
            }
            scale.askStatus();
            scale.rest(Duration.ofSeconds(Long.parseLong(args[4])));
            scale.oneUser();
        } finally {
            scale.programs.requireAllAlive(); // A program that has ended is the better explanation.
        }
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {}); // The watch ends with its server.
        System.exit(0);
    }

    /** Both roles start anew at each size, so that their JVMs have had the same practice. */
    private void measure(int sessions) throws Exception {
        size = sessions;
        gateway.stop();
        controller.stop();
        grow();
        restart();
        Map<String, Duration> cpu = programs.cpu();
        time("launch", samples, users::launch);
        Map<String, Long> millis = new TreeMap<>();
        programs.cpu()
                .forEach((name, used) ->
                        millis.put(name, used.minus(cpu.get(name)).toMillis() / (2L * samples)));
        say("ms of CPU for each launch: " + millis);
        pages();
        visitAll();
        settle();
        for (Role role : List.of(gateway, controller)) {
            record(role.name() + "-resident", role.residentMib());
            record(role.name() + "-heap", role.liveHeapMib());
        }
    }

    private void grow() throws Exception {
        copies.make(users.count(), size);
        users.growTo(size);
        // From the API server's caches, whose catching up is no part of the broker's restart.
        String id = Users.idOf(Users.address(size - 1));
        for (String path : List.of(
                "/api/v1/namespaces/user-" + id + "/pods",
                "/apis/gcp.solutions/v1/namespaces/pod-broker-system/brokerappuserconfigs")) {
            programs.await(
                    "the last copy in " + path,
                    Duration.ofMillis(200),
                    () -> api.answers(path + "/notes-" + id + "?resourceVersion=0"));
        }
        say("copied");
    }

    /** Shows that each copy is a session that works, and has the gateway keep what it does for one. */
    private void visitAll() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(VISITS_AT_ONCE);
        List<Future<?>> visits = new ArrayList<>();
        for (int number = 0; number < users.count(); number++) {
            String user = Users.address(number);
            visits.add(threads.submit(() -> {
                users.visit(user);
                return null;
            }));
        }
        for (Future<?> visit : visits) {
            visit.get();
        }
        threads.shutdown();
        say("every user has reached their pod");
    }

    private void rest(Duration length) throws Exception {
        long mark = audit.mark();
        long probes = kubelet.probes();
        Map<String, Duration> cpu = programs.cpu();
        Thread.sleep(length.toMillis());
        double seconds = length.toMillis() / 1000.0;
        for (String role : List.of("gateway", "controller")) {
            record(role + "-cpu", programs.cpu().get(role).minus(cpu.get(role)).toMillis() / seconds);
        }
        List<AuditLog.Call> calls = audit.since(mark);
        require(calls.stream().anyMatch(AuditLog.Call::writesLease), "The audit log lacks even the Lease's renewals");
        recordCalls("rest-writes", calls.stream().filter(AuditLog.Call::writesOther));
        record("rest-reads", calls.stream().filter(AuditLog.Call::reads).count() * 60 / seconds);
        long probed = kubelet.probes() - probes;
        say("answered " + probed + " idle probes at rest");
        require(length.compareTo(PROBE_INTERVAL) <= 0 || probed >= 0.9 * size, "The pods were not probed at rest");
    }

    private void askStatus() throws Exception {
        long mark = audit.mark();
        for (int request = 0; request < STATUS_REQUESTS; request++) {
            users.call("GET", Users.address(request % size), "/api/v1/sessions/notes", "\"phase\":\"Running\"");
        }
        recordCalls("status-calls", audit.since(mark).stream().filter(AuditLog.Call::isWork));
    }

    private void restart() throws Exception {
        long mark = audit.mark();
        for (int extra = 0; extra < samples / 15; extra++) {
            for (Role role : List.of(gateway, controller)) {
                timeStart(role);
                role.stop();
            }
        }
        timeStart(gateway);
        users.visit(Users.address(0));

        long start = System.nanoTime();
        timeStart(controller);
        String id = Users.idOf(users.launch());
        record("controller-serving", secondsSince(start));
        settle();
        say("the controller had looked at everything after %.1f s".formatted(secondsSince(start)));

        List<AuditLog.Call> writes =
                audit.since(mark).stream().filter(AuditLog.Call::writesOther).toList();
        require(writes.stream().anyMatch(call -> call.resource().equals("pods")), "The audit log lacks the new pod");
        List<AuditLog.Call> others = new ArrayList<>(writes);
        others.removeIf(call -> call.name().contains(id) || call.namespace().contains(id));
        // The copies have no meters yet.
        others.removeIf(call -> call.name().startsWith("pod-broker-usage-open-"));
        recordCalls("restart-writes", others.stream());
    }

    private void timeStart(Role role) throws Exception {
        long start = System.nanoTime();
        role.start();
        role.awaitReady();
        record(role.name() + "-ready", secondsSince(start));
    }

    private void pages() throws Exception {
        String user = Users.address(0);
        int loads = Math.max(1, samples / 3);
        time("launcher", loads, () -> users.call("GET", user, "/", "Running"));
        time("progress", loads, () -> users.call("GET", user, "/_broker/launch/notes", "Running"));
        time("console", loads, () -> users.call("GET", Users.ADMIN, "/_broker/admin", "person0"));
        time("usage", loads, () -> users.call("GET", Users.ADMIN, "/_broker/admin/usage", "notes"));
        time(
                "metrics",
                loads,
                () -> require(controller.metrics().contains("app=\"notes\""), "The metrics lack the app"));
    }

    /** What one user costs the API server. */
    private void oneUser() throws Exception {
        String user = Users.address(users.count());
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
                .filter(AuditLog.Call::isWork)
                .map(call -> call.verb() + " " + call.resource())
                .toList();
        record(figure + "-calls", calls.size());
        say(String.join(", ", calls));
    }

    private void countStored(String figure, String user) throws Exception {
        Map<String, String> objects = api.etcd().objectsOf(Users.idOf(user));
        say(objects.keySet().toString());
        record(figure + "-objects", objects.size());
        record(
                figure + "-bytes",
                objects.values().stream().mapToInt(String::length).sum());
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

    private void time(String figure, int count, Step step) throws Exception {
        List<Double> millis = new ArrayList<>();
        for (int round = -count; round < count; round++) {
            long start = System.nanoTime();
            step.run();
            if (round >= 0) {
                millis.add(secondsSince(start) * 1000);
                write(figure, millis.get(round));
            }
        }
        Collections.sort(millis);
        say(String.format(Locale.ROOT, "%s %.1f (median)", figure, millis.get(count / 2)));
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
