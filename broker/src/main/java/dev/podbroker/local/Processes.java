package dev.podbroker.local;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Launch;
import dev.podbroker.session.Spares;
import dev.podbroker.session.StartException;
import dev.podbroker.session.TurnCredentials;
import dev.podbroker.session.Workloads;
import dev.podbroker.settings.TurnSettings;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import java.io.IOException;
import java.net.InetSocketAddress;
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
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each instance as a child process of the broker. */
final class Processes implements Instances, Workloads {
    private static final Logger log = LoggerFactory.getLogger(Processes.class);

    private final DataFolder data;
    private final Function<String, Path> appDirs;
    private final Map<String, String> inherited;
    private final Duration grace;
    private final Clock clock;
    private final Executor threads;
    private final ProcessRecords records;
    private final Scratch scratch;
    private final TurnFiles turnFiles;
    private final Supplier<String> podApi;
    private final FolderHomes homes;
    /** By session id, which for a spare is its name. */
    private final Map<String, Running> running = new ConcurrentHashMap<>();

    private final Watchers<String> poolWatchers = new Watchers<>();
    private final Watchers<String> watchers = new Watchers<>();
    private volatile BiConsumer<Instance, OutputLog> lastWords = (instance, output) -> {};
    private volatile boolean synced;
    private volatile boolean closed;

    /** An instance, with a future that completes when the last of its processes has ended. */
    private record Running(Instance instance, Child child, CompletableFuture<Void> ended) {}

    /** {@code grace} is the time between SIGTERM and SIGKILL. */
    Processes(
            DataFolder data,
            Function<String, Path> appDirs,
            Map<String, String> environment,
            TurnSettings turn,
            Supplier<String> podApi,
            Duration grace,
            Clock clock,
            Executor threads) {
        this.data = data;
        this.appDirs = appDirs;
        this.inherited = Invocation.inheritable(environment, turn);
        this.turnFiles = new TurnFiles(data.turn(), new TurnCredentials(turn), clock);
        this.podApi = podApi;
        this.homes = new FolderHomes(data, running::containsKey, threads);
        this.grace = grace;
        this.clock = clock;
        this.threads = threads;
        this.records = new ProcessRecords(data.processes());
        this.scratch = new Scratch(data.scratch());
    }

    @Override
    public Optional<Instance> find(String sessionId) {
        return Optional.ofNullable(running.get(sessionId))
                .map(Running::instance)
                .filter(instance -> !instance.isSpare());
    }

    @Override
    public Collection<Instance> all() {
        return everyInstance().filter(instance -> !instance.isSpare()).toList();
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
        String id = launch.name();
        boolean warm = launch.key() == null;
        if (running.containsKey(id)) {
            return;
        }
        if (!synced || shuttingDown()) {
            throw StartException.forNow(new Cause("BrokerRestarting", "The broker is starting or shutting down."));
        }
        try {
            Path home = Files.createDirectories(warm ? scratch.home(id) : data.home(id));
            InetSocketAddress address = Loopback.freeAddress(this::hasPort);
            Launch.Place place = new Launch.Place(
                    Loopback.HOST,
                    address.getPort(),
                    home.toString(),
                    appDirs.apply(launch.app().name()).toString(),
                    podApi.get());
            Instant now = clock.instant();
            String uid = UUID.randomUUID().toString();
            Instance instance =
                    new Instance(id, uid, launch.stamp(place), Instance.State.STARTED, null, address, now, now, false);
            Path output = warm ? scratch.log(id) : data.log(id);
            Map<String, String> given = turnFiles.provide(instance, launch.app());
            ProcessBuilder program = Invocation.of(launch, place, given, inherited);
            Child child = Child.start(uid, program, output, records);
            HookRunner hooks = new HookRunner(id, launch.app().spec(), program);
            running.put(
                    id,
                    new Running(
                            instance,
                            child,
                            child.supervise(exit -> exited(instance, exit), hooks::run, grace, threads)));
            announce(instance);
        } catch (IOException e) {
            throw StartException.forGood(
                    new Cause("CannotStart", "The app could not be started: " + FileFaults.describe(e)));
        } finally {
            if (warm && !running.containsKey(id)) {
                scratch.remove(id);
            }
        }
    }

    @Override
    public synchronized void stop(Instance instance) {
        Running current = current(instance);
        if (current != null && current.instance().state() != Instance.State.TERMINATING) {
            change(current, Instance.State.TERMINATING, null);
            current.child().stop();
            var unused = current.ended().whenComplete((nothing, failure) -> {
                try {
                    if (!current.instance().isSpare()) {
                        lastWords.accept(current.instance(), current.child().output());
                    }
                } finally {
                    gone(current.instance(), failure);
                }
            });
        }
    }

    @Override
    public Spares spares() {
        return new Pool();
    }

    @Override
    public FolderHomes homes() {
        return homes;
    }

    Optional<OutputLog> outputOf(Instance instance) {
        return Optional.ofNullable(current(instance)).map(found -> found.child().output());
    }

    /** Names who gets the output of each session's instance that has been stopped, just before that goes. */
    void beforeGone(BiConsumer<Instance, OutputLog> keeper) {
        lastWords = keeper;
    }

    /** Under the lock, so that the file of an instance that is starting is not taken for a leftover. */
    synchronized void renewTurnFiles() {
        if (!closed) {
            turnFiles.keepFor(everyInstance().toList());
        }
    }

    /** Ends what a killed broker left, before which nothing may start. Blocks, and so holds up {@link #close}. */
    void endLeftovers() throws IOException {
        synchronized (records) {
            if (!closed) {
                records.endLeftovers(grace, threads);
                scratch.removeAll();
                homes.purgeLeftovers();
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
        turnFiles.keepFor(List.of());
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
            if (instance.stamp().warmName() != null) {
                scratch.remove(instance.name());
            }
            running.remove(instance.sessionId());
            announce(instance);
        }
    }

    /** By UID, since a claim changes the session. */
    private @Nullable Running current(Instance instance) {
        return running.values().stream()
                .filter(each -> !closed && each.instance().uid().equals(instance.uid()))
                .findFirst()
                .orElse(null);
    }

    private Stream<Instance> everyInstance() {
        return running.values().stream().map(Running::instance);
    }

    private boolean hasPort(int port) {
        return everyInstance().anyMatch(instance -> instance.stamp().serving().port() == port);
    }

    private void announce(Instance instance) {
        if (instance.isSpare()) {
            poolWatchers.announce(instance.stamp().app());
        } else {
            watchers.announce(instance.sessionId());
        }
    }

    private void change(Running current, Instance.State state, @Nullable Cause cause) {
        Instance now = current.instance().with(state, cause);
        running.put(now.sessionId(), new Running(now, current.child(), current.ended()));
        announce(now);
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

    /** The lock on the processes makes each look and the change that rests on it one step. */
    private final class Pool implements Spares {
        @Override
        public List<Instance> all() {
            return everyInstance().filter(Instance::isSpare).toList();
        }

        @Override
        public Subscription watch(Consumer<String> changedApp) {
            return poolWatchers.add(changedApp);
        }

        @Override
        public boolean claim(Instance claimed) {
            synchronized (Processes.this) {
                Running spare = current(claimed);
                if (spare == null
                        || !spare.instance().isSpare()
                        || spare.instance().state() != Instance.State.STARTED
                        || running.containsKey(claimed.sessionId())) {
                    return false;
                }
                running.put(claimed.sessionId(), new Running(claimed, spare.child(), spare.ended()));
                running.remove(claimed.name());
                announce(claimed);
                announce(spare.instance());
                return true;
            }
        }

        @Override
        public void discard(Instance spare) {
            synchronized (Processes.this) {
                Running current = current(spare);
                if (current != null && current.instance().isSpare()) {
                    stop(spare);
                }
            }
        }
    }
}
