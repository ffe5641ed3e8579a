package dev.podbroker.local;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Launch;
import dev.podbroker.session.StartException;
import dev.podbroker.session.Workloads;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each instance as a child process of the broker. */
final class Processes implements Instances, Workloads {
    private static final Logger log = LoggerFactory.getLogger(Processes.class);
    private static final String HOST = "127.0.0.1";
    private static final int PORT_ATTEMPTS = 100;

    private final DataFolder data;
    private final Function<String, Path> appDirs;
    private final Map<String, String> inherited;
    private final Duration grace;
    private final Clock clock;
    private final Executor threads;
    private final ProcessRecords records;
    private final Map<String, Running> running = new ConcurrentHashMap<>();
    private final Watchers<String> watchers = new Watchers<>();
    private volatile boolean synced;
    private volatile boolean closed;

    /** An instance, with a future that completes when the last of its processes has ended. */
    private record Running(Instance instance, Child child, CompletableFuture<Void> ended) {}

    /** {@code grace} is the time between SIGTERM and SIGKILL. */
    Processes(
            DataFolder data,
            Function<String, Path> appDirs,
            Map<String, String> environment,
            Duration grace,
            Clock clock,
            Executor threads) {
        this.data = data;
        this.appDirs = appDirs;
        this.inherited = Invocation.inheritable(environment);
        this.grace = grace;
        this.clock = clock;
        this.threads = threads;
        this.records = new ProcessRecords(data.processes());
    }

    @Override
    public Optional<Instance> find(String sessionId) {
        return Optional.ofNullable(running.get(sessionId)).map(Running::instance);
    }

    @Override
    public Collection<Instance> all() {
        return running.values().stream().map(Running::instance).toList();
    }

    @Override
    public Subscription watch(Consumer<String> changedSessionId) {
        return watchers.add(changedSessionId);
    }

    @Override
    public boolean synced() {
        return synced;
    }

    @Override
    public Optional<Cause> whyUnfit(App app) {
        return Program.whyUnfit(app, appDirs.apply(app.name()), inherited);
    }

    @Override
    public synchronized void start(Launch launch) {
        String id = launch.key().id();
        if (running.containsKey(id)) {
            return;
        }
        if (!synced || shuttingDown()) {
            throw StartException.forNow(new Cause("BrokerRestarting", "The broker is starting or shutting down."));
        }
        try {
            Path home = Files.createDirectories(data.home(id));
            Launch.Place place = new Launch.Place(
                    HOST,
                    freePort(),
                    home.toString(),
                    appDirs.apply(launch.app().name()).toString());
            Instant now = clock.instant();
            String uid = UUID.randomUUID().toString();
            InetSocketAddress address = new InetSocketAddress(loopback(), place.port());
            Instance instance =
                    new Instance(id, uid, launch.stamp(place), Instance.State.STARTED, null, address, now, now, false);
            Child child = Child.start(uid, Invocation.of(launch, place, inherited), data.log(id), records);
            running.put(
                    id, new Running(instance, child, child.supervise(exit -> exited(instance, exit), grace, threads)));
            watchers.announce(id);
        } catch (IOException e) {
            throw StartException.forGood(
                    new Cause("CannotStart", "The app could not be started: " + FileFaults.describe(e)));
        }
    }

    @Override
    public synchronized void stop(Instance instance) {
        Running current = current(instance);
        if (current != null && current.instance().state() != Instance.State.TERMINATING) {
            change(current, Instance.State.TERMINATING, null);
            current.child().stop();
            var unused = current.ended().whenComplete((nothing, failure) -> gone(instance, failure));
        }
    }

    /** Ends what a killed broker left, before which nothing may start. Blocks, and so holds up {@link #close}. */
    void endLeftovers() throws IOException {
        synchronized (records) {
            if (!closed) {
                records.endLeftovers(grace, threads);
                synced = true;
            }
        }
    }

    /** Ends every instance and tells nobody, so that the sessions stay as they are and start again next time. */
    void close() {
        synchronized (records) {
            closed = true;
        }
        List<Running> all;
        synchronized (this) {
            all = List.copyOf(running.values());
        }
        all.forEach(each -> each.child().stop());
        all.forEach(each -> each.ended().exceptionally(failure -> null).join());
    }

    private synchronized void exited(Instance instance, Child.Exit exit) {
        Running current = current(instance);
        if (current == null || !current.instance().alive() || shuttingDown()) {
            return;
        }
        if (exit.code() == 0) {
            change(current, Instance.State.EXITED, null);
        } else {
            String output =
                    exit.lastLines().isEmpty() ? " It printed nothing." : " Its last output:\n" + exit.lastLines();
            change(
                    current,
                    Instance.State.FAILED,
                    new Cause("Crashed", "The app ended with exit code " + exit.code() + "." + output));
        }
    }

    private synchronized void gone(Instance instance, @Nullable Throwable failure) {
        if (failure != null) {
            log.error("Lost track of the processes of {}", instance.sessionId(), failure);
        }
        if (current(instance) != null) {
            running.remove(instance.sessionId());
            watchers.announce(instance.sessionId());
        }
    }

    private @Nullable Running current(Instance instance) {
        Running current = running.get(instance.sessionId());
        return !closed && current != null && current.instance().uid().equals(instance.uid()) ? current : null;
    }

    private void change(Running current, Instance.State state, @Nullable Cause cause) {
        Instance was = current.instance();
        Instance now = new Instance(
                was.sessionId(),
                was.uid(),
                was.stamp(),
                state,
                cause,
                was.address(),
                was.createdAt(),
                was.startedAt(),
                false);
        running.put(was.sessionId(), new Running(now, current.child(), current.ended()));
        watchers.announce(was.sessionId());
    }

    /** After Ctrl-C, {@link #close} may be seconds away. The JVM tells at once, by refusing to touch its hooks. */
    private boolean shuttingDown() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return closed;
        } catch (IllegalStateException e) {
            return true;
        }
    }

    /** A program that is still starting has not bound its port yet, so the system may offer that one again. */
    private int freePort() throws IOException {
        for (int attempt = 0; attempt < PORT_ATTEMPTS; attempt++) {
            try (ServerSocket socket = new ServerSocket(0, 1, loopback())) {
                int port = socket.getLocalPort();
                if (all().stream().noneMatch(other -> other.stamp().serving().port() == port)) {
                    return port;
                }
            }
        }
        throw new IOException("no port is free");
    }

    /** The JVM's own choice of loopback address may be IPv6, which not every app can bind. */
    private static InetAddress loopback() throws IOException {
        return InetAddress.getAllByName(HOST)[0];
    }
}
